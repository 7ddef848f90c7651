/** Finds what there is to import, and says what kind of thing each file is. */
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { ancestors, relativeInside } from "../../core/paths.ts";
import { findCheckout } from "../../runtime-shim/index.ts";
import { nameFrom } from "../load/files.ts";
import type { Target } from "../target.ts";
import { type Imported, readDocument } from "./documents.ts";
import { DOCUMENTATION, isAmongSamples } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { type Listed, listSource } from "./listing.ts";
import { judgeLooseFiles } from "./loose-files.ts";
import {
  foldersOf,
  type HostPlace,
  hostPlaceOf,
  hostWithFolder,
  isInstructions,
  MARKDOWN,
  PERSONAL,
  partNamed,
  readerFor,
} from "./places.ts";
import { findPlugins, isManifest, type Plugin } from "./plugins.ts";
import { type Entry, type Found, foldersIn, type ImportContext, type Kind, type Source } from "./source.ts";
import { isRoster, isWorkspaceFile, workspaceFolders } from "./workspaces.ts";

export interface Survey {
  /** The folder that the source's own paths start from. */
  base: string;
  found: Found[];
  /** Hosts' and plugins' settings. */
  settings: Source[];
  /** The files of workspaces, and those that describe a team of them. */
  workspaces: Source[];
  /** The other files in each skill's folder, by the path of its `SKILL.md`. */
  assets: Map<string, Entry[]>;
}

export interface SurveyContext extends ImportContext {
  /** The project's own pack, which is no source. */
  excluded?: string[];
  /** Why a file needs no import, if it needs none. */
  settled?(file: Listed): "built" | "known" | undefined;
}

const SKILL_FILE = /(?:^|\/)skill\.md$/i;
const PROGRAM_MARKS = ["src", "package.json", "pyproject.toml", "go.mod", "Cargo.toml", "pom.xml"];

/** A host's folder, or its `agents/`, stands for all of that host's set-up in the project around it. */
function scopeOf(source: string, hosts: Target[]): { base: string; starts: string[] } {
  const segments = source.split(sep);
  const at = segments.findLastIndex((name, index) => {
    const host = hostWithFolder(name, hosts);
    return host && (index === segments.length - 1 || partNamed(segments[index + 1], host));
  });
  const host = hostWithFolder(segments[at] ?? "", hosts);
  const isFile = unlessMissing(() => statSync(source))?.isFile();
  if (!host) return { base: isFile ? dirname(source) : source, starts: [source] };
  const base = segments.slice(0, at).join(sep) || sep;
  if (!/^(?:agents?)?$/.test(segments.slice(at + 1).join("/")) || !existsSync(source))
    return { base, starts: [source] };
  const folder = segments[at] as string;
  const { settings = [], instructions = [] } = host.importer ?? {};
  const beside = [
    ...settings.flatMap(({ path }) => (typeof path === "string" ? path : [])),
    ...instructions,
    "AGENTS.md",
  ];
  return {
    base,
    starts: [folder, ...beside.filter((name) => !name.startsWith(`${folder}/`))].map((name) => join(base, name)),
  };
}

function entriesOf(
  source: string,
  { root, targets, excluded = [] }: SurveyContext,
): { base: string; entries: Entry[] } {
  const { base, starts } = scopeOf(source, targets);
  const top = findCheckout(base)?.top;
  const project = [...ancestors(base)].find((folder) => folder === root || folder === top) ?? base;
  const within = [project, source].flatMap((path) => unlessMissing(() => realpathSync(path)) ?? []);
  const bounds = { within, excluded, hostFolders: targets.flatMap(foldersOf) };
  const entries = starts
    .flatMap((start) => listSource(start, bounds).files)
    .map((file) => ({ ...file, name: nameFrom(base, file.path), shown: nameFrom(root, file.path) }));
  return { base, entries };
}

/** In a folder of skills, a skill owns all that is under it. Any other may be a whole repository with a `SKILL.md`. */
function ownsItsFolder(skill: string, base: string, plugins: Plugin[]): boolean {
  const folder = skill.replace(/[^/]+$/, "");
  const above = [basename(base), ...foldersIn(skill)].slice(0, -1);
  return above.some((name) => partNamed(name) === "skill") && !plugins.some((plugin) => plugin.folder === folder);
}

function nearestOf(name: string, folders: Map<string, Entry>): Entry | undefined {
  const segments = foldersIn(name);
  for (let depth = segments.length; depth >= 0; depth--) {
    const found = folders.get(segments.slice(0, depth).join("/"));
    if (found) return found;
  }
  return undefined;
}

function byFolder(entries: Entry[]): Map<string, Entry> {
  return new Map(entries.map((entry) => [foldersIn(entry.name).join("/"), entry]));
}

function settingsHost({ name }: Entry, hosts: Target[]): Target | undefined {
  return hosts.find((host) => readerFor(name, host));
}

function partOfPlugin({ name }: Entry, plugins: Plugin[]): Pick<Source, "kind" | "plugin" | "inner"> | undefined {
  for (const plugin of plugins) {
    if (plugin.settings.includes(name)) return { kind: "settings", plugin };
    const [kind, path = ""] = plugin.parts.find(([, each]) => `${name}/`.startsWith(`${each}/`)) ?? [];
    if (kind && /\.(?:md|mdc|toml)$/i.test(name)) return { kind, plugin, inner: name.slice(path.length + 1) };
  }
  return undefined;
}

/** The kind of a file in one of a host's own folders. Any other file there is the host's alone. */
function kindInHost({ part, inner }: HostPlace): Kind | undefined {
  if (part === "skill") return undefined;
  return MARKDOWN.test(inner) || (part !== "rule" && /\.toml$/i.test(inner)) ? part : undefined;
}

/** Sorts the files whose place says what they are. Returns those, and the rest. */
function sortByPlace(entries: Entry[], base: string, context: SurveyContext): [Source[], Entry[], Survey["assets"]] {
  const { targets: hosts, ledger, report } = context;
  const readable = entries.filter(({ problem }) => !problem);
  const isSample = ({ name }: Entry): boolean => {
    const place = hostPlaceOf(name, hosts);
    return isAmongSamples(foldersIn(place ? place.within : name.replace(".github/plugin/", "")));
  };
  const inEarnest = readable.filter((entry) => !isSample(entry));
  const plugins = findPlugins(new Map(inEarnest.map(({ name, path }) => [name, path])));
  const skills = inEarnest.filter(({ name }) => SKILL_FILE.test(name));
  const owners = byFolder(skills.filter(({ name }) => ownsItsFolder(name, base, plugins)));
  const workspaces = workspaceFolders(inEarnest.filter(({ name }) => !nearestOf(name, owners)));
  const assets: Survey["assets"] = new Map(skills.map(({ path }) => [path, []]));
  const [placed, rest]: [Source[], Entry[]] = [[], []];

  for (const entry of entries) {
    const { name, shown, problem } = entry;
    const place = hostPlaceOf(name, hosts);
    const { host, within } = place ?? {};
    const owner = nearestOf(name, owners);
    const plugin = plugins.find(({ folder }) => name.startsWith(folder));
    const inPlugin = place ? undefined : partOfPlugin(entry, plugins);
    const withSettings = settingsHost(entry, hosts);
    const kind = place && kindInHost(place);
    if (assets.has(entry.path)) placed.push({ ...entry, kind: "skill", host, within, plugin });
    else if (owner) assets.get(owner.path)?.push(entry);
    else if (problem) {
      if (place || inPlugin || MARKDOWN.test(name) || foldersIn(`${name}/`).some((each) => partNamed(each)))
        report.add("import-skipped", shown, { reason: problem });
    } else if (isSample(entry) && (place || SKILL_FILE.test(name))) ledger.left(shown, "sample");
    else if (isRoster(name) || (workspaces.has(foldersIn(name).join("/")) && isWorkspaceFile(name)))
      placed.push({ ...entry, kind: "workspace" });
    else if (withSettings) placed.push({ ...entry, kind: "settings", host: withSettings, plugin });
    else if (inPlugin?.kind === "settings" || (plugins.length > 0 && isManifest(name)))
      placed.push({ ...entry, kind: "settings", plugin });
    else if (kind && !isInstructions(basename(entry.real).replace(/^agent\.md$/i, ""), hosts))
      placed.push({ ...entry, kind, host, within, inner: place.inner });
    else if (kind || isInstructions(name, hosts)) ledger.left(shown, PERSONAL.test(name) ? "personal" : "instructions");
    else if (place) ledger.left(shown, PERSONAL.test(name) ? "personal" : within ? "subproject" : "hostsOwn");
    else if (inPlugin) placed.push({ ...entry, ...inPlugin });
    else if (plugin && name === `${plugin.folder}hooks/hooks.json`)
      report.add("import-skipped", shown, { reason: "it holds a plugin's hooks, which a pack cannot run" });
    else if (basename(name) === ".mcp.json") ledger.left(shown, "subproject");
    else rest.push(entry);
  }
  return [placed, rest, assets];
}

/** Leaves out documentation, and what a build makes anew from any pack. */
function causeToLeave({ stem, body, hasFields, isGenerated }: Imported): "built" | "sample" | undefined {
  if (isGenerated && (stem === "rolepack" || /^The user (?:typed|wants the workflow) /.test(body))) return "built";
  return !hasFields && DOCUMENTATION.test(stem) ? "sample" : undefined;
}

/** A skill that shares its folder with other things takes only the usual folders, and those that its text names. */
function shareOutRest(skills: Found[], rest: Entry[], others: Source[], { assets }: Survey, ledger: Ledger): void {
  const homes = byFolder(skills);
  const crowded = new Set(
    others.flatMap(({ name }) => {
      const above = SKILL_FILE.test(name) ? name.replace(/(?:^|[^/]+\/)[^/]+$/, "_") : name;
      return (name.includes("/") || !SKILL_FILE.test(name) ? nearestOf(above, homes) : undefined) ?? [];
    }),
  );
  for (const entry of rest) {
    const skill = nearestOf(entry.name, homes) as Found | undefined;
    if (!skill) continue;
    const [top = ""] = (relativeInside(dirname(skill.path), entry.path) as string).split(/(?<=\/)/);
    const isNamed = /^(?:scripts|references|assets)\/$/.test(top) || skill.document.body.includes(top);
    if (top.startsWith(".")) continue;
    if (isNamed || !crowded.has(skill)) assets.get(skill.path)?.push(entry);
    else ledger.left(entry.shown, "besideSkill");
  }
}

export function surveySource(source: string, context: SurveyContext): Survey {
  const { root, ledger, report, settled } = context;
  const { base, entries: all } = entriesOf(source, context);
  const isInHost = ({ name }: Entry): boolean => hostPlaceOf(name, context.targets)?.part !== undefined;
  const linked = new Map(all.filter(isInHost).map((entry) => [entry.real, entry]));
  const entries = all.filter((entry) => {
    const cause = settled?.(entry);
    // A file that a link from a host's folder leads to is imported by that link's name.
    const twin = isInHost(entry) ? undefined : linked.get(entry.real);
    if (cause) ledger.left(entry.shown, cause);
    else if (twin) ledger.sameAs(entry.shown, twin.shown);
    return !cause && !twin;
  });
  const isOneFile = all.length === 1 && all[0]?.path === source;
  // Named by itself, a file of instructions is wanted as a rule.
  const [placed, rest, assets] =
    isOneFile && isInstructions(basename(source), context.targets)
      ? [entries.map((entry): Source => ({ ...entry, kind: "rule" })), [], new Map()]
      : sortByPlace(entries, base, context);
  const ofKind = (kind: Kind): Source[] => placed.filter((each) => each.kind === kind);
  const read = placed.flatMap((each): Found | [] => {
    const isDocument = each.kind !== "settings" && each.kind !== "workspace";
    const document = isDocument ? readDocument(root, each.path, report) : undefined;
    const cause = document && !isOneFile ? causeToLeave(document) : undefined;
    if (cause) for (const { shown } of [each, ...(assets.get(each.path) ?? [])]) ledger.left(shown, cause);
    for (const { shown } of (!document && assets.get(each.path)) || [])
      report.add("import-skipped", shown, { reason: "its skill was not imported" });
    return document && !cause ? { ...each, document } : [];
  });

  const isProgram = PROGRAM_MARKS.some((name) => existsSync(join(base, name)));
  const isProject = isProgram || placed.length > 0 || findCheckout(base)?.top === base;
  const loose = judgeLooseFiles(rest, {
    root,
    ledger,
    report,
    base,
    placed,
    isPool: isOneFile || !isProject,
    isOneFile,
    isProgram,
  });
  // Where two files want one name, the first keeps it: the project's own before a subfolder's, and the first host's.
  const rankOf = ({ host, within }: Found): number =>
    host && !within ? context.targets.indexOf(host) : context.targets.length + Number(Boolean(within));
  const found = [...read, ...loose].sort((a, b) => rankOf(a) - rankOf(b));
  const survey = { base, found, settings: ofKind("settings"), workspaces: ofKind("workspace"), assets };
  const taken = new Set(found.map(({ path }) => path));
  const skills = read.filter(({ kind }) => kind === "skill");
  const unclaimed = rest.filter(({ path }) => !taken.has(path));
  shareOutRest(skills, unclaimed, [...placed, ...loose], survey, ledger);
  return survey;
}
