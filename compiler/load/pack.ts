/** Reads a pack's folder. Loading runs nothing, and reads nothing outside that folder. */

import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import type * as z from "zod/mini";
import { ancestors, relativeInside } from "../../core/paths.ts";
import { nearest, type Report, type Where } from "../diagnostics/report.ts";
import type { Skill } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import { COMMAND_SCHEMA, type RawCommand } from "../schema/command.ts";
import type { RawGovernance } from "../schema/governance.ts";
import { GOVERNANCE_SCHEMA } from "../schema/governance.ts";
import type { RawPack } from "../schema/pack.ts";
import { PACK_SCHEMA } from "../schema/pack.ts";
import type { RawRole } from "../schema/role.ts";
import { ROLE_SCHEMA } from "../schema/role.ts";
import type { RawRule } from "../schema/rule.ts";
import { RULE_SCHEMA } from "../schema/rule.ts";
import type { RawSkill } from "../schema/skill.ts";
import { SKILL_SCHEMA } from "../schema/skill.ts";
import type { Validated } from "../schema/values.ts";
import type { RawWorkflow } from "../schema/workflow.ts";
import { WORKFLOW_SCHEMA } from "../schema/workflow.ts";
import { nameFrom, readBytes, readSource } from "./files.ts";
import { hasFrontMatter, readFrontMatter } from "./front-matter.ts";
import { listFiles } from "./listing.ts";
import { type Located, parseYaml, type SourceFile } from "./source.ts";
import { keysOf, validate } from "./validate.ts";

/** A file that could not be read still holds its name, so that what refers to it is not reported too. */
export interface Document<Shape> extends Located<Shape> {
  /** The file's name without its ending, a skill's folder, or a command's path. */
  stem: string;
  body: string;
  unreadable?: boolean;
}

export interface LoadedPack {
  folder: string;
  manifest: Document<RawPack>;
  governance?: Document<RawGovernance>;
  roles: Document<RawRole>[];
  workflows: Document<RawWorkflow>[];
  rules: Document<RawRule>[];
  commands: Document<RawCommand>[];
  skills: (Document<RawSkill> & Pick<Skill, "files">)[];
}

/** Texts to read in place of files, by absolute path. Null hides the file. */
export type Overlay = Map<string, string | null>;

export interface PackContext {
  root: string;
  /** The folder of the packs that ship with rolepack. */
  bundled: string;
  overlay?: Overlay;
  report: Report;
}

const MANIFEST = /^pack\.ya?ml$/i;
const GOVERNANCE = /^governance\.ya?ml$/i;

/** A folder is a pack if it holds one of these. */
const PACK_MARKS = ["pack.yaml", "pack.yml", "governance.yaml", "governance.yml"];

function findPack(name: string, from: string, { bundled, overlay }: PackContext): string | undefined {
  const installed = [...ancestors(from)].map((folder) => join(folder, "node_modules", name));
  const candidates = [
    resolve(from, name.replaceAll("\\", "/")),
    ...(name.startsWith(".") ? [] : [join(bundled, name), ...installed]),
  ];
  const isThere = (path: string): boolean => existsSync(path) || typeof overlay?.get(path) === "string";
  const found = candidates.find((folder) => PACK_MARKS.some((file) => isThere(join(folder, file))));
  return found && (existsSync(found) ? realpathSync(found) : found);
}

/** A limit in a file that is never read would fail in silence, so near misses are errors. */
function checkMisplacedFiles(folder: string, paths: string[], { root, report }: PackContext): void {
  const [first, second] = paths.filter((path) => GOVERNANCE.test(path));
  const reportMisplaced = (path: string, expected: string): void =>
    report.add("file-misplaced", nameFrom(root, join(folder, path)), { expected });
  if (second) reportMisplaced(second, `${first}, and merge the two`);
  for (const path of paths) {
    const stem = path.split(".")[0] as string;
    if (!path.includes("/") && !GOVERNANCE.test(path) && !path.endsWith(".md") && nearest(stem, ["governance"]))
      reportMisplaced(path, "governance.yaml");
    if (/^workflows\/.*\.(?:json|ya?ml\.txt)$/i.test(path)) reportMisplaced(path, `${stem}.yaml`);
    if (/^(?:roles|rules)\/.*\.(?:mdc|ya?ml|md\.txt)$/i.test(path)) reportMisplaced(path, `${stem}.md`);
    if (/^commands\/.*\.(?:toml|md\.txt)$/i.test(path)) reportMisplaced(path, `${stem}.md`);
    if (/^skills\/(?!readme)[^/]+\.md$/i.test(path)) reportMisplaced(path, `${stem}/SKILL.md`);
  }
}

/** Past a limit only the manifest is read, so that the refusal is quick. */
function withinLimits(folder: string, paths: string[], { root, report }: PackContext): string[] {
  const sizeOf = (path: string): number =>
    Math.min(LIMITS.fileBytes, statSync(join(folder, path), { throwIfNoEntry: false })?.size ?? 0);
  const limit =
    (paths.filter((path) => path.startsWith("roles/")).length > LIMITS.roles && `${LIMITS.roles} roles`) ||
    (paths.length > LIMITS.packFiles && `${LIMITS.packFiles} files`) ||
    (paths.length * LIMITS.fileBytes > LIMITS.packBytes &&
      paths.reduce((sum, path) => sum + sizeOf(path), 0) > LIMITS.packBytes &&
      `${LIMITS.packBytes} bytes`);
  if (limit) report.add("limit-exceeded", nameFrom(root, join(folder, "pack.yaml")), { what: "The pack", limit });
  return limit ? [] : paths;
}

function readFolder(folder: string, context: PackContext): LoadedPack {
  const { root, report, overlay = new Map() as Overlay } = context;
  const overlaid = (path: string): string | null | undefined =>
    overlay.size > 0 ? overlay.get(join(folder, path)) : undefined;
  const added = [...overlay.keys()].flatMap((path) => relativeInside(folder, path) ?? []);
  const listed = [...new Set([...(existsSync(folder) ? listFiles(folder, context) : []), ...added])]
    .filter((path) => overlaid(path) !== null)
    .sort();
  const paths = withinLimits(folder, listed, context);
  checkMisplacedFiles(folder, paths, context);
  const matching = (pattern: RegExp): string[] => paths.filter((path) => pattern.test(path));

  type Parse = (file: SourceFile, schema: z.ZodMiniType) => (Located<unknown> & { body?: string }) | undefined;
  const yaml: Parse = (file) => parseYaml(file, report);
  const markdown: Parse = (file, schema) => readFrontMatter(file, keysOf(schema), report);
  const emptyDocument = (file: SourceFile): Located<unknown> => parseYaml(file, report, "") as Located<unknown>;
  const optionalFrontMatter: Parse = (file, schema) =>
    hasFrontMatter(file.text) ? markdown(file, schema) : { ...emptyDocument(file), body: file.text };

  function read<Schema extends z.ZodMiniType>(
    path: string,
    schema: Schema,
    parse: Parse,
    stem = basename(path, extname(path)),
  ): Document<Validated<Schema>> {
    const file = readSource(root, join(folder, path), report, overlaid(path));
    const parsed = file && parse(file, schema);
    if (parsed) return { ...validate(schema, parsed, report), stem, body: parsed.body ?? "" };
    return {
      ...emptyDocument(file ?? { name: nameFrom(root, join(folder, path)), text: "" }),
      value: {} as Validated<Schema>,
      stem,
      body: "",
      unreadable: true,
    };
  }

  function assetsOf(main: string): Skill["files"] {
    const prefix = `${dirname(main)}/`;
    return paths.flatMap((path) => {
      if (path === main || !path.startsWith(prefix)) return [];
      const text = overlaid(path);
      const bytes = typeof text === "string" ? Buffer.from(text) : readBytes(join(folder, path));
      if ("problem" in bytes) {
        report.add("file-unreadable", nameFrom(root, join(folder, path)), { reason: bytes.problem });
        return [];
      }
      return {
        path: path.slice(prefix.length),
        base64: bytes.toString("base64"),
        executable: ((statSync(join(folder, path), { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0,
      };
    });
  }

  const markdownIn = (kind: string): string[] =>
    matching(new RegExp(`^${kind}/.*\\.(?:md|markdown)$`, "i")).filter((path) => !/\/readme\.md$/i.test(path));
  const [governance] = matching(GOVERNANCE).map((path) => read(path, GOVERNANCE_SCHEMA, yaml));
  const isGovernanceAlone = matching(/^pack\.ya?ml$|^(?:roles|workflows|skills|rules|commands)\//i).length === 0;
  return {
    folder,
    manifest:
      governance && isGovernanceAlone
        ? { ...governance, value: { name: basename(folder), version: "0", description: "" } }
        : read(matching(MANIFEST)[0] ?? "pack.yaml", PACK_SCHEMA, yaml),
    governance,
    roles: markdownIn("roles").map((path) => read(path, ROLE_SCHEMA, markdown)),
    rules: markdownIn("rules").map((path) => read(path, RULE_SCHEMA, optionalFrontMatter)),
    commands: markdownIn("commands").map((path) =>
      read(path, COMMAND_SCHEMA, optionalFrontMatter, path.slice("commands/".length, -extname(path).length)),
    ),
    workflows: matching(/^workflows\/.*\.ya?ml$/i).map((path) => read(path, WORKFLOW_SCHEMA, yaml)),
    skills: matching(/^skills\/[^/]+\/skill\.md$/i).map((path) => ({
      ...read(path, SKILL_SCHEMA, markdown, basename(dirname(path))),
      files: assetsOf(path),
    })),
  };
}

/** Returns the pack and those that it extends, the most basic first. Returns none if one of them is missing. */
export function loadPacks(
  name: string,
  where: Where,
  context: PackContext,
  from = context.root,
  trail: string[] = [],
): LoadedPack[] {
  const folder = findPack(name, from, context);
  if (folder === undefined || trail.includes(folder)) {
    context.report.add(folder === undefined ? "pack-missing" : "pack-cycle", where, { name });
    return [];
  }
  const pack = readFolder(folder, context);
  const { value, ref } = pack.manifest;
  const lines = [value.extends ?? []]
    .flat()
    .map((base, index) => loadPacks(base.trim(), ref.at("extends", index), context, folder, [...trail, folder]));
  // A pack that two others extend counts once, at its first place.
  const bases = lines
    .flat()
    .filter((base, index, all) => all.findIndex((each) => each.folder === base.folder) === index);
  return lines.every((line) => line.length > 0) ? [...bases, pack] : [];
}
