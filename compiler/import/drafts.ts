/** Gives skills, rules and commands their places in the pack. What several files say alike is imported once. */
import { digest } from "../../core/hash.ts";
import type { JsonObject } from "../../core/json.ts";
import { frontMatter } from "../emit/formats.ts";
import { hasFrontMatter } from "../load/front-matter.ts";
import { toId } from "../lower/names.ts";
import type { FileOutput } from "../target.ts";
import { contentHash } from "../write/content.ts";
import { mapIn, textIn } from "./fields.ts";
import type { Names } from "./names.ts";
import { type Entry, type Found, foldersIn, type Source } from "./source.ts";

export interface Draft {
  kind: "skill" | "rule" | "command";
  source: Found;
  /** As its source has it. */
  name: string;
  /** Its id, unless that is taken. */
  wanted: string;
  fields: JsonObject;
  body: string;
  /** With paths from the skill's folder. */
  assets: (FileOutput & { entry: Entry })[];
}

/** Hosts' copies of one text differ in their line ends and blank lines. */
export function essenceOf(body: string): string {
  return body.replace(/\s+/g, "");
}

/** Each group starts with the item that came first. */
export function groupAlike<Item>(items: Item[], keyOf: (item: Item) => unknown[]): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = digest(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

export function draftKey({ kind, wanted, fields, body, assets, source }: Draft): unknown[] {
  const files = assets.map(({ path, content }) => [path, contentHash(content)]);
  return [kind, toId(wanted), source.document.isGenerated || [essenceOf(body), fields.globs ?? null, files]];
}

/** Ids that tell a thing from another of its name, by where it came from. */
export function idsByOrigin(id: string, { plugin, within, inner = "", host, kind }: Source): string[] {
  const origins = [plugin?.name, foldersIn(within ?? "").at(-1), (host || kind === "rule") && foldersIn(inner).at(-1)];
  return [
    ...origins.flatMap((origin) => (origin && !id.includes("/") ? `${toId(origin)}-${id}` : [])),
    ...(host ? [`${id}-${host.name}`] : []),
  ];
}

export function claimDraft(draft: Draft, names: Names, isBesideSkill: boolean): string {
  const { kind, name, wanted, source } = draft;
  const isCommand = kind === "command";
  const otherwise = [...(isBesideSkill ? [`${wanted}-command`] : []), ...idsByOrigin(wanted, source)];
  const id = names.claim(name, source.document, { wanted, otherwise, isHidden: isCommand });
  if (kind === "skill") names.alias(textIn(source.document.fields.name) ?? id, id);
  return id;
}

/** The pack's files, the main one first. */
export function filesOf(id: string, alike: [Draft, ...Draft[]]): FileOutput[] {
  const [{ kind, body, assets }] = alike;
  const all = alike.map(({ fields }) => fields).toReversed();
  const targets = Object.assign({}, ...all.map((fields) => mapIn(fields.targets)));
  const fields = Object.assign({}, ...all, Object.keys(targets).length > 0 && { targets });
  if (kind === "skill")
    return [
      { path: `skills/${id}/SKILL.md`, content: frontMatter({ name: id, ...fields }) + body },
      ...assets.map(({ path, content, executable }) => ({ path: `skills/${id}/${path}`, content, executable })),
    ];
  const needsFence = Object.keys(fields).length > 0 || hasFrontMatter(body);
  return [{ path: `${kind}s/${id}.md`, content: (needsFence ? frontMatter(fields) : "") + body }];
}
