/** Where the branch stands, and what its moves have brought in. */
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Position, Snapshot } from "../kernel/files.ts";
import { diffTrees, treeOfCommit, versionsIn } from "./compare.ts";
import { git, records, type Store, tryGit } from "./git.ts";

/** The entries of a reflog for which the commit was made here, and was not fetched or there before. */
const MADE_HERE = /^(?:commit|revert|am)\b/;

/** For each way in which git can stop at a conflict: what is in the git folder meanwhile, and the commit being applied. */
const UNFINISHED = {
  MERGE_HEAD: "MERGE_HEAD",
  "rebase-merge": "REBASE_HEAD",
  "rebase-apply": "REBASE_HEAD",
  CHERRY_PICK_HEAD: "CHERRY_PICK_HEAD",
};

/** Changes whenever one of the files does. */
export function stampOf(paths: string[]): string {
  return paths
    .map((path) => statSync(path, { bigint: true, throwIfNoEntry: false }))
    .map((entry) => entry && `${entry.ino}.${entry.size}.${entry.mtimeNs}`)
    .join();
}

/** While this stays the same, so does the position. */
export function positionStamp({ gitDir }: Store): string {
  const names = ["HEAD", "logs/HEAD", "reftable/tables.list", ...Object.keys(UNFINISHED)];
  return stampOf(names.map((name) => join(gitDir, name)));
}

export function positionOf(store: Store): Position {
  const head = store.isRepository ? tryGit(store, ["rev-parse", "--verify", "-q", "HEAD"]) : undefined;
  if (!head) return { moves: 0 };
  const [, applied] = Object.entries(UNFINISHED).find(([sign]) => existsSync(join(store.gitDir, sign))) ?? [];
  const merging = applied && tryGit(store, ["rev-parse", "--verify", "-q", applied]);
  return { head, merging, moves: Number(tryGit(store, ["rev-list", "--walk-reflogs", "--count", "HEAD", "--"]) ?? 0) };
}

export function isSamePosition(a: Position, b: Position): boolean {
  return a.head === b.head && a.merging === b.merging && a.moves === b.moves;
}

/** The files in the commits that were made here between two positions. Returns undefined if the reflog cannot say. */
function committedHere(store: Store, from: Position, to: Position): Set<string> | undefined {
  const count = to.moves - from.moves;
  if (count <= 0) return from.head === to.head ? new Set() : undefined;
  const entries = git(store, [
    "log",
    "--walk-reflogs",
    "--no-show-signature",
    `-${count}`,
    "--format=%H %gs",
    "HEAD",
    "--",
  ]).split("\n");
  const commits = entries.flatMap((line) =>
    MADE_HERE.test(line.slice(line.indexOf(" ") + 1)) ? `${line.split(" ")[0]}\n` : [],
  );
  if (commits.length === 0) return new Set();
  // For a merge, `-c` gives the files that differ from every parent, which is what was done by hand.
  const args = ["diff-tree", "--stdin", "-r", "-c", "--root", "--no-commit-id", "--name-only", "--no-renames", "-z"];
  const paths = records(git(store, args, { input: commits.join("") }));
  return new Set(paths.flatMap((path) => (path.startsWith(store.prefix) ? path.slice(store.prefix.length) : [])));
}

function changedByMerge(store: Store, { head, merging }: Position): string[] {
  if (!head || !merging) return [];
  const base = treeOfCommit(store, tryGit(store, ["merge-base", head, merging]));
  return diffTrees(store, base, treeOfCommit(store, merging)).map(({ path }) => path);
}

export interface Incoming {
  /** Files that are now exactly as another commit has them. */
  whole: string[];
  /** Files that git itself has written for a merge that is not yet committed, conflicts included. */
  merging: string[];
}

/** What a pull, a merge, a rebase or a checkout has brought in since `from`. */
export function incomingSince(store: Store, from: Position, { tree, position: to }: Snapshot): Incoming {
  const own = isSamePosition(from, to) ? undefined : committedHere(store, from, to);
  if (!own) return { whole: [], merging: [] };
  const [before, after] = [treeOfCommit(store, from.head), treeOfCommit(store, to.head)];
  const merging = from.merging === to.merging ? [] : changedByMerge(store, to);
  const moved = diffTrees(store, before, after).map(({ path }) => path);
  const paths = [...new Set([...moved, ...merging, ...changedByMerge(store, from)])].filter((path) => !own.has(path));
  const present = versionsIn(store, tree, paths);
  const committed = versionsIn(store, after, paths);
  const theirs = versionsIn(store, to.merging ? treeOfCommit(store, to.merging) : after, merging);
  return { whole: paths.filter((path) => [committed[path], theirs[path]].includes(present[path])), merging };
}
