/** Judges the files that lie in no host's folder and in no plugin, by what they hold and what lies beside them. */
import { basename } from "node:path";
import { Report } from "../diagnostics/report.ts";
import { readUtf8 } from "../load/files.ts";
import { hasFrontMatter } from "../load/front-matter.ts";
import { type Imported, readDocument } from "./documents.ts";
import * as evidence from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { graphIn } from "./node-graph.ts";
import { ORGANISATION_KIND } from "./organisation.ts";
import { MARKDOWN, partNamed } from "./places.ts";
import { type Entry, type Found, foldersIn, type Kind, type Source } from "./source.ts";

interface Surroundings {
  root: string;
  base: string;
  ledger: Ledger;
  report: Report;
  /** The files whose place said what they are. */
  placed: Source[];
  /** The source is a plain folder that the user named as one of agents, and no repository of other things. */
  isPool: boolean;
  isOneFile: boolean;
  /** The source is a program's own repository. */
  isProgram: boolean;
}

const BY_ENDING: [Kind, RegExp][] = [
  ["agent", /\.(?:agent|chatmode)\.md$/i],
  ["command", /\.prompt\.md$/i],
  ["rule", /\.mdc$|\.instructions\.md$/i],
];
/** Only YAML and TOML with one of these is parsed, since most of it is nobody's agent or workflow. */
const TELLING_TEXT = new RegExp(
  `${ORGANISATION_KIND}|^\\s*(?:nodes|reports_to):|^(?:developer_instructions|prompt)\\s*=|^\\[developer_instructions`,
  "m",
);

class Loose {
  readonly entry: Entry;
  readonly problems = new Report();
  readonly document?: Imported;
  readonly text: string;
  /** The folders that lead to it, starting with the source's own. */
  readonly folders: string[];

  constructor(entry: Entry, text: string, { root, base }: Surroundings) {
    this.entry = entry;
    this.text = text;
    this.document = readDocument(root, entry.path, this.problems);
    this.folders = [basename(base), ...foldersIn(entry.name)];
  }

  get folder(): string {
    return this.folders.slice(1).join("/");
  }

  /** The first folder on its path that is named for a kind. Those under it are only categories. */
  get partAt(): number {
    return this.folders.findIndex(
      (name) => evidence.AGENT_FOLDER.test(name) || (partNamed(name) ?? "skill") !== "skill",
    );
  }

  get part(): Kind | undefined {
    return this.partAt < 0 ? undefined : (partNamed(this.folders[this.partAt]) ?? "agent");
  }

  /** The folder that holds the one that is named for a kind. */
  get bundle(): string {
    return this.folders.slice(1, this.partAt).join("/");
  }
}

/** The kind that the file shows by itself. */
function plainKind({ entry: { name }, document, part, text }: Loose): Kind | undefined {
  const [byEnding] = BY_ENDING.find(([, pattern]) => pattern.test(name)) ?? [];
  if (byEnding) return byEnding;
  if (/\.toml$/i.test(name))
    return text.includes("developer_instructions") ? "agent" : part === "command" ? part : undefined;
  if (!document) return undefined;
  if (/\.ya?ml$/i.test(name)) {
    if (graphIn(document.fields)) return "workflow";
    return document.fields.kind === ORGANISATION_KIND ? "organisation" : undefined;
  }
  if (part === "command") return evidence.isPlainlyCommand(document) ? part : undefined;
  if (part === "rule") return evidence.isPlainlyRule(document) ? part : undefined;
  if (evidence.isPlainlyAgent(document)) return "agent";
  const takesArguments = "argument-hint" in document.fields || document.body.includes("$ARGUMENTS");
  return takesArguments && document.hasFields && !("name" in document.fields) && !evidence.isPage(document)
    ? "command"
    : undefined;
}

/** The kind that the file has by the company that it keeps. `plain` are the files that showed their kind. */
function likelyKind(file: Loose, plain: Map<Loose, Kind>, bundles: Set<string>, isPool: boolean): Kind | undefined {
  const { document, part, entry } = file;
  if (!document || !MARKDOWN.test(entry.name) || evidence.isPage(document)) return undefined;
  if (!document.hasFields && evidence.DOCUMENTATION.test(document.stem)) return undefined;
  const hasSibling = (kind: Kind): boolean =>
    [...plain].some(([other, its]) => its === kind && other.folder === file.folder);
  if (part === "command" || part === "rule")
    return (isPool && file.partAt === 0) || bundles.has(file.bundle) || hasSibling(part) ? part : undefined;
  if (!evidence.isNamed(document))
    return (part ? file.partAt <= 1 : isPool) && evidence.addressesAModel(document) ? "agent" : undefined;
  return part || isPool || ("name" in document.fields && hasSibling("agent")) ? "agent" : undefined;
}

function readLoose(entries: Entry[], surroundings: Surroundings): Loose[] {
  const { ledger, isPool } = surroundings;
  return entries.flatMap((entry) => {
    const isMarkdown = MARKDOWN.test(entry.name);
    if (!isMarkdown && !/\.(?:toml|ya?ml)$/i.test(entry.name)) return [];
    const read = readUtf8(entry.path);
    const text = typeof read === "string" ? read : "";
    if (!isMarkdown && !TELLING_TEXT.test(text)) return [];
    const folders = foldersIn(entry.name);
    if (evidence.isAmongSamples(folders)) {
      if (!isMarkdown || hasFrontMatter(text)) ledger.left(entry.shown, "sample");
      return [];
    }
    const isInPart = [basename(surroundings.base), ...folders].some((name) => partNamed(name));
    const mayMatter = !isMarkdown || isPool || isInPart || hasFrontMatter(text) || /\.\w+\.md$|c$/.test(entry.name);
    return mayMatter ? new Loose(entry, text, surroundings) : [];
  });
}

export function judgeLooseFiles(entries: Entry[], surroundings: Surroundings): Found[] {
  const { ledger, report, placed, isOneFile, isProgram } = surroundings;
  const files = readLoose(entries, surroundings);
  const plain = new Map(files.flatMap((file) => [plainKind(file) ?? []].flat().map((kind) => [file, kind] as const)));
  // Beside a folder that is named for agents, the rest of a source is not a pool of them.
  const isPool = surroundings.isPool && !files.some(({ part, partAt }) => part === "agent" && partAt > 0);
  // `commands/` and `rules/` are usual names in any program, so there they count only beside agents or skills.
  const bundles = new Set(
    [
      ...(isProgram ? [] : [""]),
      ...[...plain].flatMap(([file, kind]) => (kind === "agent" && file.part === kind ? file.bundle : [])),
      ...placed.flatMap(({ name, host }) => (host ? [] : (/^(?:(.*)\/)?skills\//.exec(name)?.slice(1) ?? []))),
    ].map((folder) => folder ?? ""),
  );

  return files.flatMap((file): Found | [] => {
    const { entry, document, part, partAt, problems, text } = file;
    const isMarkdown = MARKDOWN.test(entry.name);
    const kind =
      plain.get(file) ??
      likelyKind(file, plain, bundles, isPool) ??
      (isOneFile && isMarkdown ? (part ?? "agent") : undefined);
    const inner = part ? entry.name.split("/").slice(partAt).join("/") : undefined;
    if (kind && document) return { ...entry, kind, inner, document };
    if (!document && (kind || isPool || part || !isMarkdown || /^(?:name|tools):/m.test(text)))
      report.include(problems);
    else if (document && isMarkdown && !document.hasFields && evidence.DOCUMENTATION.test(document.stem)) return [];
    else if (document && isMarkdown && isPool && !evidence.isPage(document))
      report.add("import-skipped", entry.shown, { reason: "nothing in it shows that it is an agent" });
    else if (isMarkdown) ledger.left(entry.shown, "page");
    return [];
  });
}
