/**
 * A snapshot leaves out ignored files, since builds and tests write them all the time. Those that a gate names one by
 * one, as it may `.env`, and those that a review has frozen are compared on their own.
 */
import { lstatSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { rulesOf } from "../../core/gates.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import type { Policy } from "../../core/policy.ts";
import { followLinks } from "../../core/real-paths.ts";
import { isExclusion } from "../../core/wildcards.ts";
import type { FileChange } from "../kernel/files.ts";
import type { Task } from "../kernel/state.ts";
import { matchFiles } from "../workspace.lazy.ts";
import { absentFrom } from "./compare.ts";
import { asInput, git, records, type Store, withTemporaryIndex } from "./git.ts";
import { isUnstored, versionsOfUnstored } from "./large-files.ts";

export interface WatchedFiles {
  frozen: string[];
  /** The version of each gated or frozen file that exists, by its path. */
  versions: Record<string, string>;
}

/** A glob for all of a folder would also match the caches in it. */
function namesFiles(glob: string): boolean {
  return !/^(?:[!~/]|\.\.)|(?:^|\/)\**$/.test(glob);
}

function gatedFiles({ gates }: Policy, store: Store): string[] {
  // The presets name files that matter only once they are committed.
  const lists = rulesOf(gates).flatMap(({ writes, preset }) => (!preset && writes?.some(namesFiles) ? [writes] : []));
  if (lists.length === 0) return [];
  const globs = lists.flat().filter(namesFiles);
  const atFixedDepth = globs.filter((glob) => !glob.includes("**"));
  // Git does not walk through an ignored folder, which holds a dependency's files or a build's copies.
  const listIgnored = ["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"];
  const found = [
    ...(atFixedDepth.length > 0 ? matchFiles(store.root, atFixedDepth) : []),
    ...(atFixedDepth.length < globs.length ? records(git(store, listIgnored, { cwd: store.root })) : []),
  ];
  const exact = lists.map((writes) => writes.filter((glob) => namesFiles(glob) || isExclusion(glob)));
  return found.filter((path) => !path.endsWith("/") && exact.some((each) => matchesGlobs(each, path, true)));
}

/** Unless `isStored`, only the id of each file's content is worked out. */
export function versionsOnDisk(store: Store, paths: string[], isStored: boolean): Record<string, string> {
  const entries = [...new Set(paths)].flatMap((path) => {
    const folder = dirname(join(store.root, path));
    // Git will not look at a path that leads through a link.
    const entry =
      followLinks(folder) === folder && unlessMissing(() => lstatSync(join(store.root, path), { bigint: true }));
    return entry && (entry.isFile() || entry.isSymbolicLink()) ? [{ path, entry }] : [];
  });
  const large = entries.filter(({ path, entry }) => isUnstored(store, path, entry));
  const small = entries.flatMap((each) => (large.includes(each) ? [] : each.path));
  const named = versionsOfUnstored(
    store,
    large.map(({ path, entry }) => [path, entry]),
  );
  const versions = Object.fromEntries(large.map(({ path }, at) => [path, named[at] as string]));
  if (small.length === 0) return versions;
  const listing = withTemporaryIndex(store, (index) => {
    const options = { index, cwd: store.root, isolated: true };
    const update = ["update-index", "--add", "--remove", ...(isStored ? [] : ["--info-only"]), "-z", "--stdin"];
    git(store, update, { ...options, input: asInput(small) });
    return records(git(store, ["ls-files", "--stage", "-z"], options));
  });
  for (const line of listing) versions[line.slice(line.indexOf("\t") + 1)] = line.split(" ", 2).join(" ");
  return versions;
}

/** The frozen files that are not among the task's changes, so that git may be ignoring them. */
export function frozenBesideChanges(task: Task | undefined): string[] {
  return (task?.steps ?? []).flatMap(({ frozen }) => {
    const changed = new Set(frozen?.changes?.map(({ path }) => path));
    return Object.keys(frozen?.hashes ?? {}).filter((path) => !changed.has(path));
  });
}

/** A gated file that is ignored often holds secrets, so no copy of it is made. */
export function readWatched(policy: Policy, store: Store, frozen: string[]): WatchedFiles {
  const gated = versionsOnDisk(store, gatedFiles(policy, store), false);
  return { frozen, versions: { ...gated, ...versionsOnDisk(store, frozen, true) } };
}

/** The changes since `before`, in the files that none of `trees` holds. */
export function watchedChanges(policy: Policy, store: Store, before: WatchedFiles, trees: string[]): FileChange[] {
  const [was, is] = [before, readWatched(policy, store, before.frozen)].map(
    ({ versions }) => new Map(Object.entries(versions)),
  ) as [Map<string, string>, Map<string, string>];
  const paths = [...new Set([...was.keys(), ...is.keys()])].filter((path) => was.get(path) !== is.get(path));
  return absentFrom(store, trees, paths).map((path) => ({
    path,
    before: was.get(path) ?? null,
    after: is.get(path) ?? null,
  }));
}
