/** Turns one agent file into a role. */
import { dirname, join } from "node:path";
import { readText } from "../../core/disk.ts";
import { type JsonObject, own } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { ancestors } from "../../core/paths.ts";
import type { Policy } from "../../core/policy.ts";
import { isExclusion } from "../../core/wildcards.ts";
import { Report } from "../diagnostics/report.ts";
import type { Role } from "../ir.ts";
import { commandsOf, globsOf, itemsOf } from "../lower/values.ts";
import type { Target } from "../target.ts";
import { firstSentenceOf, type Imported } from "./documents.ts";
import { textIn } from "./fields.ts";
import { type Drop, type Limits, namesIn, narrowest } from "./limits.ts";
import type { Found, Source } from "./source.ts";

export interface Agent extends Limits {
  document: Imported;
  /** The files that it was made of. */
  sources: Source[];
  name: string;
  title?: string;
  description: string;
  doNotUseWhen?: string;
  aliases: string[];
  isMain: boolean;
  manager?: string;
  skills: string[];
  targets?: Record<string, JsonObject>;
  body: string;
}

/** Other spellings of keys. They are honoured even where the host would ignore them, since the author meant a limit. */
const SPELLINGS: [string, RegExp][] = [
  ["tools", /^(?:allowed[-_]?)?tools?$/i],
  ["disallowedTools", /^(?:disallowed|denied)[-_]?tools?$/i],
  ["readonly", /^read[-_]?only$/i],
  ["name", /^name$/i],
  ["description", /^description$/i],
];
/** The keys of OPC Team's roles, which no host has. */
const OPC_KEYS = ["agent_id", "role", "sort_order", "agent_type", "parent_agent_id", "capabilities", "aliases"];
const PREAMBLE =
  /^You are `[^`]+` in a team that rolepack runs\. Your limits: (.*)\nIf your prompt .*\n.*\n(?:Your skills: (.*)\n)?\n/;
const PREAMBLE_LABELS = {
  tools: "Tools",
  writes: "Write only to",
  commands: "Commands that change anything",
  delegates: "Agents you may start",
};

function isRecord(value: unknown): boolean {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

function withStandardKeys(fields: JsonObject): JsonObject {
  const entries = Object.entries(fields).map(
    ([key, value]) => [SPELLINGS.find(([, like]) => like.test(key))?.[0] ?? key, value] as const,
  );
  // Of two lists of tools, the shorter is kept.
  return Object.fromEntries(
    entries.toSorted(([key, a], [other, b]) =>
      key === "tools" && other === "tools" ? namesIn(b).length - namesIn(a).length : 0,
    ),
  );
}

function quotedIn(text: string | undefined): string[] {
  return [...(text ?? "").matchAll(/`([^`]+)`/g)].map(([, item]) => item as string);
}

/** Most hosts' files cannot hold all of a role's limits. A build states them in the prompt, and in its policy. */
function builtLimits(path: string, name: string, stated: string): Limits[] {
  const inPrompt = Object.entries(PREAMBLE_LABELS).flatMap(([key, label]) => {
    const list = new RegExp(`(?:^| )${label}: (none|(?:\`[^\`]+\`(?:, )?)+)\\.`).exec(stated)?.[1];
    return list ? [[key, quotedIn(list)]] : [];
  });
  const text = [...ancestors(dirname(path))].reduce<string | undefined>(
    (found, folder) => found ?? readText(join(folder, ROLEPACK_DIR, "policy.json")),
    undefined,
  );
  const policy = text === undefined ? undefined : (JSON.parse(text) as Policy);
  const role = policy && own(policy.roles, name.slice(policy.prefix.length));
  return [
    Object.fromEntries(inPrompt),
    role ? { ...role, delegates: role.delegates.map((each) => policy.prefix + each) } : {},
  ];
}

/** Leaves out each glob and prefix that a pack would not accept. */
function withValidPatterns(limits: Limits, drop: Drop): Limits {
  const accepted = (items: string[] | undefined, check: typeof globsOf): string[] | undefined =>
    items?.filter((item) => {
      const report = new Report();
      check([item], { at: () => "" }, report);
      if (report.failed) drop("tools", `The pattern \`${item}\``);
      return !report.failed;
    });
  // In a pack, a list of nothing but exceptions would mean everything else.
  const orNothing = (items: string[] | undefined): string[] | undefined => (items?.every(isExclusion) ? [] : items);
  return {
    ...limits,
    tools: orNothing(limits.tools),
    writes: orNothing(accepted(limits.writes, globsOf)),
    commands: orNothing(accepted(limits.commands, commandsOf)),
  };
}

function describe(fields: JsonObject, aliases: string[]): string | undefined {
  const description = textIn(fields.description);
  return description && aliases.length > 0 ? `${description} (${aliases.join(", ")})` : description;
}

export function readAgent(source: Found, targets: Target[], report: Report): Agent | undefined {
  const { document, path } = source;
  const host = source.host?.importer?.keys.length ? source.host : undefined;
  const fields = withStandardKeys(document.fields);
  const drop: Drop = (key, what) => report.add("import-dropped", document.at(key), { what });
  const recognising = targets.filter(({ importer }) => importer?.recognises(fields, path));
  const format = host ?? recognising.at(-1) ?? (targets[0] as Target);
  // A list of tools that no format claims is still meant as a limit.
  const hasUnrecognisedTools =
    "tools" in fields &&
    !isRecord(fields.tools) &&
    ![format, ...recognising].some(({ importer }) => importer?.listsTools);
  const readers = [...new Set([format, ...recognising, ...(hasUnrecognisedTools ? targets.slice(0, 1) : [])])].flatMap(
    ({ importer }) => importer ?? [],
  );
  const name = textIn(fields.agent_id) ?? textIn(fields.name) ?? document.stem;
  const title = fields.agent_id ? textIn(fields.name) : name;
  const aliases = [fields.aliases ?? [], fields.agent_id ? (fields.role ?? []) : []]
    .flat()
    .flatMap((each) => textIn(each) ?? []);
  const description =
    describe(fields, fields.agent_id ? aliases.filter((each) => each.toLowerCase() !== name) : []) ??
    (document.body.trim() ? (firstSentenceOf(document.body) ?? `The agent ${name}.`) : undefined);
  if (!description)
    return void report.add("import-skipped", document.at("description"), {
      reason: "it has neither a `description` nor a body",
    });

  const text = format.importer?.unescape?.(document.body) ?? document.body;
  const [preamble = "", stated = "", skills] = (document.isGenerated && PREAMBLE.exec(text)) || [];
  const converted = readers.map((reader) => reader.convert(fields, drop));
  const built = document.isGenerated ? builtLimits(path, name, stated) : [];
  const limits = withValidPatterns(narrowest([...converted, ...built]), drop);
  // A build lists the shell for every reader, so without its own word on the role, that shell may have been a narrow one.
  const isUnexplained = document.isGenerated && built.every((each) => Object.keys(each).length === 0);
  if (isUnexplained && limits.tools?.includes("read") && limits.tools.includes("shell")) {
    drop("tools", "The shell, which the build may have narrowed to reading,");
    Object.assign(limits, { tools: limits.tools.filter((tool) => tool !== "shell"), commands: undefined });
  }

  const consumed = [
    "name",
    "description",
    "skills",
    ...(fields.agent_id ? OPC_KEYS : []),
    ...readers.flatMap(({ keys }) => keys),
  ];
  const extra = Object.entries({ ...fields, ...converted[0]?.fields }).filter(([key, value]) => {
    if (consumed.includes(key) && !converted[0]?.fields?.[key]) return false;
    const isKept = format.vetField(key, value, limits as Role) === "passed";
    if (!isKept) drop(key, `\`${key}\``);
    return isKept;
  });
  if (extra.some(([key]) => key === "hooks"))
    report.add("import-host-only", document.at("hooks"), { what: "The agent's own `hooks`", target: format.name });
  if (fields.capabilities && fields.agent_id)
    drop("capabilities", "`capabilities`, which names commands of another program,");
  return {
    ...limits,
    document,
    sources: [source],
    name,
    title,
    description,
    aliases,
    isMain: fields.agent_type === "main",
    manager: textIn(fields.parent_agent_id),
    skills: [...itemsOf([fields.skills ?? []].flat().join()), ...quotedIn(skills)],
    targets: extra.length > 0 ? { [format.name]: Object.fromEntries(extra) } : undefined,
    body: text.slice(preamble.length),
  };
}
