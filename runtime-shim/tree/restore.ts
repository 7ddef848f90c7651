/** Puts files back. Whatever stands in their place is moved aside, never deleted. */
import { constants, cpSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { errorCode, listFolder, unlessMissing } from "../../core/disk.ts";
import type { FileChange } from "../kernel/files.ts";
import { setVersions } from "./compare.ts";
import { sizesOf } from "./contents.ts";
import { git, type Store, withTemporaryIndex } from "./git.ts";
import { isSubmodule } from "./submodules.ts";

/** The files whose earlier content is not at hand. */
export function unrestorable(store: Store, changes: FileChange[]): string[] {
  const sizes = sizesOf(
    store,
    changes.map(({ before }) => before),
  );
  return changes.flatMap(({ path, before, after }) =>
    (before && !sizes.has(before)) || isSubmodule(after) ? path : [],
  );
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    // A worktree may be on another disk than the state folder.
    if (errorCode(error) !== "EXDEV") throw error;
    cpSync(from, to, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_EXCL,
    });
    rmSync(from, { recursive: true });
  }
}

function removeEmptyFolders(root: string, path: string): void {
  for (
    let folder = posix.dirname(path);
    folder !== "." && listFolder(join(root, folder)).length === 0;
    folder = posix.dirname(folder)
  )
    if (!unlessMissing(() => rmdirSync(join(root, folder)) ?? true)) return;
}

/** The path itself or, if a file or a link stands where one of its folders belongs, that one. */
function obstacleTo(root: string, path: string): string | undefined {
  const names = path.split("/");
  for (let depth = 1; depth <= names.length; depth++) {
    const part = names.slice(0, depth).join("/");
    const entry = lstatSync(join(root, part), { throwIfNoEntry: false });
    if (!entry) return undefined;
    if (depth === names.length || !entry.isDirectory()) return part;
  }
  return undefined;
}

/** Gives each file its `before`. Returns the paths that were moved into `aside`. */
export function restoreFiles(store: Store, changes: FileChange[], aside: string): string[] {
  const { root, prefix } = store;
  const moved: string[] = [];
  // New files go first, since a folder of them may stand where an old file belongs.
  for (const { path, before } of changes.toSorted((a, b) => Number(!!a.before) - Number(!!b.before))) {
    const obstacle = obstacleTo(root, path);
    if (obstacle === undefined || (before === null && obstacle !== path)) continue;
    move(join(root, obstacle), join(aside, obstacle));
    moved.push(obstacle);
    if (before === null) removeEmptyFolders(root, path);
  }
  const versions = changes.flatMap(({ path, before }): [string, string][] => (before ? [[prefix + path, before]] : []));
  if (versions.length === 0) return moved;
  withTemporaryIndex(store, (index) => {
    setVersions(store, index, versions);
    git(store, ["checkout-index", "--all"], { index });
  });
  return moved;
}
