/**
 * Takes a snapshot: the project's tracked files, and the untracked ones that git does not ignore.
 *
 * It starts from a copy of the user's index, so git reads only the files whose size or time differs. That copy is kept
 * for the next snapshot until the user's index or an ignore rule changes.
 */
import {
  type BigIntStats,
  copyFileSync,
  existsSync,
  lstatSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { listFolder, readText, unlessMissing, writeAtomically } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import type { Snapshot, SnapshotResult } from "../kernel/files.ts";
import { removeFromIndex, setVersions, treeOfCommit, writeTree } from "./compare.ts";
import { asInput, git, isGitError, records, type Store, withTemporaryIndex } from "./git.ts";
import { positionOf, positionStamp, stampOf } from "./history.ts";
import { isUnstored, versionsOfUnstored } from "./large-files.ts";
import { isOverlooked, isSubmodule, SUBMODULE_MODE, storeOfSubmodule } from "./submodules.ts";
import { findSuspects, OWN_FOLDERS, type Suspect } from "./suspects.ts";

const RULE_FILE = /(?:^|\/)\.git(?:ignore|attributes)$/;
/** After git has run out of time, it is not tried again for this long, or every call would stall. */
const REST_MS = 10 * 60_000;

export interface SnapshotOptions {
  /** A very large file is hashed only if it changed after this time. */
  since?: number;
  /** With these pathspecs, only the files that match are brought up to date. */
  only?: string[];
}

/** The last snapshot. Its index is in the file that `indexName` gives. */
interface Kept extends Snapshot {
  /** The state of what the index was made from. */
  source: string;
  positionStamp: string;
}

/** Git trusts a file's time only if it is older than the index, so the copy must not look newer. */
function copyIndex(from: string, to: string): boolean {
  const entry = statSync(from, { throwIfNoEntry: false });
  if (!entry || !unlessMissing(() => copyFileSync(from, to) ?? true)) return false;
  const seconds = Math.floor(entry.mtimeMs / 1000);
  utimesSync(to, seconds, seconds);
  return true;
}

/** A split or sparse index needs the repository's own files, and the copy has to stand alone. */
function mayLeanOnRepository({ gitDir }: Store): boolean {
  const isSplit = listFolder(gitDir).some((name) => name.startsWith("sharedindex."));
  return isSplit || existsSync(join(gitDir, "info/sparse-checkout"));
}

function startFromUsersIndex(store: Store, index: string): void {
  rmSync(index, { force: true });
  if (!store.isRepository || !copyIndex(join(store.gitDir, "index"), index)) return;
  const standAlone = [
    "update-index",
    "--no-split-index",
    "--no-untracked-cache",
    "--no-fsmonitor",
    "--force-write-index",
  ];
  if (mayLeanOnRepository(store)) git(store, standAlone, { index });
  // Committing a receipt must not change the tree that the receipt is about.
  removeFromIndex(
    store,
    index,
    records(git(store, ["ls-files", "-z", "--", ...OWN_FOLDERS], { index, cwd: store.root })),
  );
}

/** Returns whether the index had to be changed. */
function update(store: Store, index: string, suspects: Suspect[], since: number | undefined): boolean {
  // A name that is not UTF-8 cannot be handed back to git as text, so git has to find that file by a pattern.
  const misread = suspects.flatMap(({ path }) =>
    path.includes("\uFFFD") ? path.replace(/[\\*?[]/g, "?").replace(/\uFFFD+/g, "*") : [],
  );
  if (misread.length > 0) git(store, ["add", "--all", "--", ...misread], { index, cwd: store.root, isolated: true });
  const unstored: [Suspect, BigIntStats][] = [];
  const stored: string[] = [];
  let hasCarriageReturn = false;
  const deleted = suspects.flatMap(({ path, before, after }) => (before && after === null ? path : []));
  removeFromIndex(store, index, deleted);
  for (const suspect of suspects.filter(({ before, after }) => !before || after !== null)) {
    const path = join(store.root, suspect.path);
    const entry = unlessMissing(() => lstatSync(path, { bigint: true }));
    if (entry && isUnstored(store, suspect.path, entry)) {
      unstored.push([suspect, entry]);
      continue;
    }
    stored.push(suspect.path);
    if (suspect.before && entry?.isFile() && entry.size < 2 ** 20)
      hasCarriageReturn ||= !!unlessMissing(() => readFileSync(path).includes("\r\n"));
  }
  if (stored.length > 0) {
    // Git leaves a file's line ends alone if the version in the index has carriage returns, so it must see that one.
    const options = { index, cwd: store.root, input: asInput(stored), isolated: !hasCarriageReturn };
    git(store, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], options);
  }
  const versions = versionsOfUnstored(
    store,
    unstored.map(([{ path }, entry]) => [path, entry]),
    since,
  );
  const renamed = unstored.flatMap(([{ path, before }], at): [string, string][] =>
    before === versions[at] ? [] : [[store.prefix + path, versions[at] as string]],
  );
  if (renamed.length > 0) setVersions(store, index, renamed);
  return deleted.length + stored.length + renamed.length > 0;
}

/** Gives each submodule that has uncommitted changes the tree of its own snapshot. */
function updateSubmodules(store: Store, index: string, suspects: Suspect[], since: number | undefined): void {
  const versions = suspects.flatMap(({ path, after }): [string, string][] => {
    const inner = isSubmodule(after) && !isOverlooked(store, path) && storeOfSubmodule(store, path);
    if (!inner) return [];
    const { tree } = withTemporaryIndex(inner, (own) => take(inner, own, { since }));
    return tree === treeOfCommit(inner, "HEAD") ? [] : [[store.prefix + path, `${SUBMODULE_MODE} ${tree}`]];
  });
  if (versions.length > 0) setVersions(store, index, versions);
}

function take(store: Store, index: string, { since, only }: SnapshotOptions): Snapshot {
  const name = only ? "watched" : "whole";
  const indexName = (tree: string): string => `${name}-${tree}.index`;
  const notePath = join(store.folder, `${name}.json`);
  const source = [stampOf([join(store.gitDir, "index"), join(store.commonDir, "info/exclude")]), only].join();
  const stamp = positionStamp(store);
  const last = tryParseJson<Kept>(readText(notePath));

  let isFresh = last?.source !== source || !copyIndex(join(store.folder, indexName(last.tree)), index);
  if (isFresh) startFromUsersIndex(store, index);
  let suspects = findSuspects(store, index, only);
  // The kept index holds untracked files too, and would go on holding one that is now ignored.
  if (!isFresh && suspects.some(({ path }) => RULE_FILE.test(path))) {
    isFresh = true;
    startFromUsersIndex(store, index);
    suspects = findSuspects(store, index, only);
  }
  const isChanged = update(store, index, suspects, since) || isFresh;
  updateSubmodules(store, index, suspects, since);
  const tree = last && !isChanged ? last.tree : writeTree(store, index, store.prefix);
  const position = last?.positionStamp === stamp && last.source === source ? last.position : positionOf(store);

  if (isChanged && existsSync(index)) {
    for (const old of listFolder(store.folder).filter((each) => each.startsWith(`${name}-`)))
      rmSync(join(store.folder, old), { force: true });
    renameSync(index, join(store.folder, indexName(tree)));
  }
  if (isChanged || last?.positionStamp !== stamp)
    writeAtomically(notePath, JSON.stringify({ tree, position, source, positionStamp: stamp } satisfies Kept));
  return { tree, position };
}

export function takeSnapshot(store: Store, options: SnapshotOptions = {}): SnapshotResult {
  const restPath = join(store.folder, "rest.json");
  const rest = tryParseJson<{ until: number; problem: string }>(readText(restPath));
  if (rest && rest.until > Date.now()) return { kind: "failed", problem: rest.problem };
  // A file that goes away between the listing and the reading fails one try.
  for (let tries = 3; ; tries--) {
    try {
      return { kind: "taken", ...withTemporaryIndex(store, (index) => take(store, index, options)) };
    } catch (error) {
      if (!isGitError(error)) throw error;
      if (error.cause)
        writeAtomically(restPath, JSON.stringify({ until: Date.now() + REST_MS, problem: error.message }));
      if (error.cause || tries === 1) return { kind: "failed", problem: error.message };
    }
  }
}
