/** Questions about trees that have been stored. Their paths are from the project's root. */
import type { FileChange, Version } from "../kernel/files.ts";
import { asInput, git, records, type Store, tryGit, withTemporaryIndex } from "./git.ts";

/** With more paths than this, listing the whole tree is cheaper than a long command line. */
const PATHS_NAMED = 200;
/** Git knows these without storing them, under SHA-1 and under SHA-256. */
const EMPTY_TREES = [
  "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
];
const DIFF_TREE = ["diff-tree", "-r", "--raw", "-z", "--no-renames", "--ignore-submodules=none"];

function versionOf(mode: string, id: string): Version {
  return /^0+$/.test(mode) ? null : `${mode} ${id}`;
}

export function idOf(version: string): string {
  return version.slice(version.indexOf(" ") + 1);
}

/** Reads the output of a diff that was given `--raw -z`. */
export function parseRawDiff(output: string): FileChange[] {
  const fields = records(output);
  return Array.from({ length: fields.length / 2 }, (_each, index) => {
    const [oldMode = "", newMode = "", oldId = "", newId = ""] = (fields[2 * index] as string).slice(1).split(" ");
    return {
      path: fields[2 * index + 1] as string,
      before: versionOf(oldMode, oldId),
      after: versionOf(newMode, newId),
    };
  });
}

export function emptyTree(store: Store | string): string {
  return git(store, ["hash-object", "-t", "tree", "--stdin"], { input: "" }).trim();
}

export function diffTrees(store: Store | string, from: string, to: string): FileChange[] {
  return from === to ? [] : parseRawDiff(git(store, [...DIFF_TREE, from, to]));
}

/** Returns undefined if one of the trees is not stored. */
export function tryDiffTrees(store: Store, from: string, to: string): FileChange[] | undefined {
  const output = tryGit(store, [...DIFF_TREE, from, to]);
  return output === undefined ? undefined : parseRawDiff(output);
}

/** The project's folder in a commit. It is empty if there is no such commit, or if the commit lacks the folder. */
export function treeOfCommit(store: Store, commit: string | undefined): string {
  return (commit && tryGit(store, ["rev-parse", "--verify", "-q", `${commit}:${store.prefix}`])) || emptyTree(store);
}

export function versionsIn(store: Store, tree: string, paths: string[]): Record<string, Version> {
  if (paths.length === 0) return {};
  // A name that is not UTF-8 cannot be handed back to git, so it is looked for among them all.
  const named = paths.length > PATHS_NAMED || paths.some((path) => path.includes("\uFFFD")) ? [] : paths;
  const output = git(store, ["ls-tree", "-r", "-z", tree, "--", ...named], { env: { GIT_LITERAL_PATHSPECS: "1" } });
  const found = new Map(
    records(output).map((line) => {
      const [mode = "", , id = ""] = line.slice(0, line.indexOf("\t")).split(" ");
      return [line.slice(line.indexOf("\t") + 1), versionOf(mode, id)];
    }),
  );
  return Object.fromEntries(paths.map((path) => [path, found.get(path) ?? null]));
}

/** Those of the paths that none of the trees holds. */
export function absentFrom(store: Store, trees: string[], paths: string[]): string[] {
  const held = trees.map((tree) => versionsIn(store, tree, paths));
  return paths.filter((path) => held.every((versions) => !versions[path]));
}

/** Puts versions into an index without looking at any file. Its paths are from the top of the worktree. */
export function setVersions(store: Store, index: string, versions: [path: string, version: string][]): void {
  const input = asInput(versions.map(([path, version]) => `${version}\t${path}`));
  git(store, ["update-index", "--add", "--replace", "-z", "--index-info"], { index, input, isolated: true });
}

/** It goes by name alone, since git will not look at a path whose folder has become a link. */
export function removeFromIndex(store: Store, index: string, paths: string[]): void {
  if (paths.length > 0)
    git(store, ["update-index", "--force-remove", "-z", "--stdin"], { index, cwd: store.root, input: asInput(paths) });
}

export function writeTree(store: Store, index: string, prefix = ""): string {
  const args = ["write-tree", "--missing-ok", ...(prefix ? [`--prefix=${prefix}`] : [])];
  return git(store, args, { index, isolated: true }).trim();
}

export function withChanges(store: Store, tree: string, changes: Pick<FileChange, "path" | "after">[]): string {
  const removal = `0 ${"0".repeat(tree.length)}`;
  return withTemporaryIndex(store, (index) => {
    git(store, ["read-tree", "--no-sparse-checkout", tree], { index });
    setVersions(
      store,
      index,
      changes.map(({ path, after }) => [path, after ?? removal]),
    );
    return writeTree(store, index);
  });
}

/** Names two trees that hold only the changed files, as they were before and after. One tree holds both, to start git less often. */
export function treesOfSides(store: Store, changes: FileChange[]): [before: string, after: string] {
  const versionsOn = (side: "before" | "after"): [string, string][] =>
    changes.flatMap(({ path, [side]: version }): [string, string][] => (version ? [[`${side}/${path}`, version]] : []));
  const [before, after] = [versionsOn("before"), versionsOn("after")];
  const both = withTemporaryIndex(store, (index) => {
    setVersions(store, index, [...before, ...after]);
    return writeTree(store, index);
  });
  const empty = EMPTY_TREES.find(({ length }) => length === both.length) as string;
  return [before.length > 0 ? `${both}:before` : empty, after.length > 0 ? `${both}:after` : empty];
}
