/** Finds what there is to import, and says what kind of thing each file is. */
import { statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { glob } from "../../core/find-files.ts";
import type { Target } from "../target.ts";

export interface Source {
  path: string;
  kind: "agent" | "skill" | "rule" | "workflow" | "command";
  /** The host in whose own folder it lies. */
  host?: Target;
}

const KINDS: [Source["kind"], RegExp][] = [
  ["skill", /\/skill\.md$/i],
  ["rule", /\.mdc$|\.instructions\.md$|\/(?:rules|instructions)\/.*\.(?:md|markdown)$/i],
  ["command", /\.prompt\.md$|\/(?:commands?|prompts)\/.*\.(?:md|toml)$/i],
  ["agent", /\.(?:md|markdown|toml)$/i],
  ["workflow", /\.ya?ml$/i],
];
const HOST_PARTS = "{agent,agents,chatmodes,skill,skills,rules,instructions,command,commands,prompts}";

function slashed(path: string): string {
  return path.replaceAll(sep, "/");
}

function filesUnder(folder: string, patterns: string[]): string[] {
  const ignore = ["**/{node_modules,.git,.rolepack,worktrees}/**", "**/._*"];
  const options = {
    cwd: folder,
    dot: true,
    onlyFiles: false,
    markDirectories: true,
    followSymbolicLinks: false,
    ignore,
  };
  return glob(patterns, options).flatMap((path) => (path.endsWith("/") ? [] : join(folder, path)));
}

/** A host's folder stands for all its parts, and a project for its hosts' folders. Any other folder is a collection. */
function candidates(source: string, hosts: Target[]): { from: string; paths: string[] } {
  const entry = statSync(source, { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return { from: dirname(source), paths: entry ? [source] : [] };
  const folders = hosts.map(({ importer }) => importer?.folder);
  const home = [source, ...(/^agents?$/.test(basename(source)) ? [dirname(source)] : [])].find((each) =>
    folders.includes(basename(each)),
  );
  if (home) return { from: home, paths: filesUnder(home, [`${HOST_PARTS}/**`]) };
  const inHosts = filesUnder(
    source,
    folders.map((folder) => `${folder}/${HOST_PARTS}/**`),
  );
  // A collection may keep a host's folder for its own upkeep, beside a folder of agents.
  const isCollection =
    inHosts.length === 0 || filesUnder(source, ["{agents,subagents,categories,plugins}/**/*.md"]).length > 0;
  return { from: source, paths: isCollection ? filesUnder(source, ["**"]) : inHosts };
}

export function findSources(source: string, targets: Target[]): Source[] {
  const hosts = targets.filter(({ importer }) => importer);
  const { from, paths } = candidates(source, hosts);
  const skills = paths.filter((path) => /^skill\.md$/i.test(basename(path))).map((path) => dirname(path) + sep);
  return paths.flatMap((path) => {
    const inner = slashed(path.slice(dirname(from).length));
    // Under `agents/`, a folder named `rules` or `prompts` is only a category.
    const [kind] = KINDS.find(([, pattern]) => pattern.test(inner.replace(/(\/agents?)\/.*\//, "$1/"))) ?? [];
    if (!kind || (kind !== "skill" && skills.some((folder) => path.startsWith(folder)))) return [];
    return { path, kind, host: hosts.find(({ importer }) => slashed(path).includes(`/${importer?.folder}/`)) };
  });
}

export function assetsOf(skill: string): string[] {
  return filesUnder(dirname(skill), ["**"]).filter((path) => path !== skill);
}
