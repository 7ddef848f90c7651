/** Finds the files that may differ from an index. */
import { lstatSync } from "node:fs";
import { join, resolve } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Version } from "../kernel/files.ts";
import { findCheckout } from "../project.ts";
import { emptyTree, parseRawDiff, removeFromIndex, setVersions } from "./compare.ts";
import { git, records, type Store } from "./git.ts";
import { sandboxMounts } from "./sandbox-mounts.ts";

/** Rolepack writes these itself, at any time. */
export const OWN_FOLDERS = ["state", "open", "backups", "receipts"].map((name) => `${ROLEPACK_DIR}/${name}/`);

/** A file that may differ from the index, with the version that the index has. */
export type Suspect = { path: string; before: Version; after?: Version };

export function isRolepacksOwn(path: string): boolean {
  return OWN_FOLDERS.some((folder) => path.startsWith(folder));
}

function isOtherWorktree({ root, commonDir }: Store, path: string): boolean {
  const folder = resolve(root, path);
  return findCheckout(folder, commonDir)?.top === folder;
}

/**
 * Git lists a repository inside the project as one name that ends in a slash, but it looks into any folder of which the
 * index has an entry. Another worktree of the project is left closed, because it has snapshots of its own.
 */
function untrackedFiles(store: Store, index: string, only: string[], tried: string[] = []): string[] {
  const args = ["ls-files", "--others", "--exclude-standard", "-z", "--", ...only];
  const listed = records(git(store, args, { index, cwd: store.root })).filter((path) => !isRolepacksOwn(path));
  const closed = listed.filter((path) => path.endsWith("/") && !tried.includes(path) && !isOtherWorktree(store, path));
  if (closed.length === 0) return listed.filter((path) => !path.endsWith("/"));
  const openers = closed.map((path) => `${path}.rolepack-opener`);
  const version = `100644 ${emptyTree(store)}`;
  setVersions(
    store,
    index,
    openers.map((path) => [store.prefix + path, version]),
  );
  const files = untrackedFiles(store, index, only, [...tried, ...closed]);
  removeFromIndex(store, index, openers);
  return files;
}

/** Inside a sandbox, a file that it hides is a device. Git cannot store one. */
function isDevice(store: Store, { path }: Suspect): boolean {
  return unlessMissing(() => lstatSync(join(store.root, path)))?.isCharacterDevice() ?? false;
}

/** With the pathspecs in `only`, no other file is looked at. */
export function findSuspects(store: Store, index: string, only: string[] = []): Suspect[] {
  const args = ["diff-files", "--raw", "-z", "--relative", "--no-renames", "--ignore-submodules=none", "--", ...only];
  const tracked = parseRawDiff(git(store, args, { index, cwd: store.root })).filter(
    ({ path }) => !isRolepacksOwn(path),
  );
  const untracked = untrackedFiles(store, index, only);
  const mounts = new Set(sandboxMounts(store.root, untracked));
  const added = untracked.flatMap((path) => (mounts.has(path) ? [] : { path, before: null }));
  return [...tracked, ...added].filter((each) => !isDevice(store, each));
}
