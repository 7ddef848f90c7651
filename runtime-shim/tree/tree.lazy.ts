/** The part of the shim that runs git. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { own } from "../../core/json.ts";
import { hookSettingsFiles } from "../../core/policy.ts";
import type { FileChange, Files, Position, Snapshot, SnapshotResult, Version } from "../kernel/files.ts";
import type { Project } from "../project.ts";
import { hashFiles, matchFiles, touchedSince } from "../workspace.lazy.ts";
import { diffTrees, treeOfCommit, versionsIn, withChanges } from "./compare.ts";
import { fingerprintsOf } from "./fingerprint.ts";
import { isGitError, type Store, tryGit } from "./git.ts";
import { incomingSince } from "./history.ts";
import { versionOfSettings } from "./hook-settings.ts";
import { versionsOnDisk } from "./ignored-files.ts";
import { havePassed, notePassed } from "./passed-checks.ts";
import { joinPatches, type Patch, patchOf } from "./patch.ts";
import { takeSnapshot } from "./snapshot.ts";
import { openStore } from "./store.ts";
import { withEditsInside } from "./submodules.ts";
import { isRolepacksOwn } from "./suspects.ts";
import { byWorktree } from "./undo.ts";

function unlessPruned<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isGitError(error)) return undefined;
    throw error;
  }
}

/** One worktree's files at one moment: however often it is asked, it takes one snapshot. */
export function filesAt(project: Project, worktree: string): Files {
  const root = join(project.mainRoot, worktree);
  const diffs = new Map<string, FileChange[] | undefined>();
  /** A tree never changes, so git is not asked about a file that a diff or an earlier question has shown. */
  const shown = new Map<string, Version>();
  let opened: Store | undefined;
  let snapshot: SnapshotResult | undefined;
  const store = (): Store => (opened ??= openStore(project, existsSync(root) ? root : project.root));
  const diff = (from: string, to: string): FileChange[] => {
    const changes = diffTrees(store(), from, to);
    for (const { path, before, after } of changes) shown.set(`${from} ${path}`, before).set(`${to} ${path}`, after);
    return changes;
  };
  return {
    match: (globs) => (globs.length > 0 ? matchFiles(root, globs) : []),
    hash: (paths) => (paths.length > 0 ? hashFiles(root, paths) : {}),
    touchedSince: (paths, time) => touchedSince(root, paths, time),
    snapshot: (since) => (snapshot ??= existsSync(root) ? takeSnapshot(store(), { since }) : { kind: "gone" }),
    committedTree: () => treeOfCommit(store(), store().isRepository ? "HEAD" : undefined),
    pushedTree: () => tryGit(store(), ["rev-parse", "--verify", "-q", `@{upstream}:${store().prefix}`]),
    diff(from, to) {
      const key = `${from} ${to}`;
      if (!diffs.has(key))
        diffs.set(
          key,
          unlessPruned(() => diff(from, to)),
        );
      return diffs
        .get(key)
        ?.filter(({ path }) => !isRolepacksOwn(path))
        .map((change) => (worktree ? { ...change, worktree } : change));
    },
    versionsIn(tree, paths) {
      const unknown = paths.filter((path) => !shown.has(`${tree} ${path}`));
      for (const [path, version] of Object.entries(versionsIn(store(), tree, unknown)))
        shown.set(`${tree} ${path}`, version);
      return Object.fromEntries(paths.map((path) => [path, shown.get(`${tree} ${path}`) ?? null]));
    },
    ignoredVersion: (path) =>
      hookSettingsFiles(project.policy).includes(path)
        ? versionOfSettings(store(), path)
        : (own(versionsOnDisk(store(), [path], false), path) ?? null),
    withChanges: (tree, changes) => withChanges(store(), tree, changes),
    incoming: (from, to) => incomingSince(store(), from, to).whole,
    fingerprints: (changes) => fingerprintsOf(store(), changes),
  };
}

/** The patch of some changes, in whichever worktrees they were made. */
export function patchFor(project: Project, changes: FileChange[], isWithheld: (path: string) => boolean): Patch {
  const patches = byWorktree(project, changes).map(([root, files]) =>
    patchOf(openStore(project, existsSync(root) ? root : project.root), files, isWithheld),
  );
  return joinPatches(patches);
}

/** The changes, with a submodule's edits in its place. */
export function fileByFile(project: Project, root: string, changes: FileChange[]): FileChange[] {
  return withEditsInside(openStore(project, root), changes);
}

export function noteChecksPassed(project: Project, commands: string[], tree: string): void {
  notePassed(openStore(project, project.root), commands, tree);
}

export function haveChecksPassed(project: Project, tree: string): boolean {
  return havePassed(openStore(project, project.root), Object.values(project.policy.checks), tree);
}

export {
  checkedOutVersions,
  compareBranch,
  fingerprintsInBranch,
  hashesInBranch,
  versionsInHistory,
} from "./branch.ts";
export { pruneSnapshots } from "./store.ts";
export { undoChanges } from "./undo.ts";

/** The files that git itself has changed since `from`, by a pull, a merge or a checkout. */
export function broughtIn(project: Project, root: string, from: Position, to: Snapshot): string[] {
  const { whole, merging } = incomingSince(openStore(project, root), from, to);
  return [...whole, ...merging];
}
