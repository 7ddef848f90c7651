/**
 * In a snapshot a submodule is one entry. That holds its commit or, while it has uncommitted changes, the tree of a
 * snapshot of its own. Either way two entries can be compared file by file.
 */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../core/hash.ts";
import type { FileChange, Version } from "../kernel/files.ts";
import { findCheckout } from "../project.ts";
import { idOf, tryDiffTrees } from "./compare.ts";
import { git, type Store, tryGit } from "./git.ts";

export const SUBMODULE_MODE = "160000";

export function isSubmodule(version: Version | undefined): version is string {
  return version?.startsWith(SUBMODULE_MODE) ?? false;
}

/** Returns undefined if the submodule is not checked out. */
export function storeOfSubmodule(store: Store, path: string): Store | undefined {
  const root = join(store.root, path);
  const checkout = findCheckout(root);
  if (checkout?.top !== root) return undefined;
  const folder = join(store.folder, sha256(path).slice(0, 16));
  mkdirSync(folder, { recursive: true });
  const { gitDir, common: commonDir } = checkout;
  const borrowed = [...store.borrowed, join(commonDir, "objects")];
  return { ...store, root, top: root, prefix: "", gitDir, commonDir, folder, borrowed };
}

/** Whether the user has told git to overlook what is uncommitted in it, as they do for one that a build writes into. */
export function isOverlooked(store: Store, path: string): boolean {
  const lookUp = ["config", "--file", ".gitmodules", "--name-only", "--fixed-value", "--get-regexp", "\\.path$"];
  const key = tryGit(store, [...lookUp, store.prefix + path])?.replace(/path$/, "ignore");
  const setting = key && (tryGit(store, ["config", key]) ?? tryGit(store, ["config", "--file", ".gitmodules", key]));
  return !!setting && setting !== "none";
}

export interface Inside {
  store: Store;
  /** Their paths are from the project's root. */
  changes: FileChange[];
}

/** Returns undefined for any other change, and if the submodule no longer has both versions. */
export function changesInside(outer: Store, { path, before, after }: FileChange): Inside | undefined {
  if (!isSubmodule(before) || !isSubmodule(after)) return undefined;
  const store = storeOfSubmodule(outer, path);
  const changes = store && tryDiffTrees(store, idOf(before), idOf(after));
  return changes && { store, changes: changes.map((change) => ({ ...change, path: `${path}/${change.path}` })) };
}

function isCommit(store: Store, version: Version): boolean {
  return git(store, ["cat-file", "-t", idOf(version ?? "")]).trim() === "commit";
}

/** Puts the files that were edited in a submodule in its place. A move from one commit to another stays one change. */
export function withEditsInside(store: Store, changes: FileChange[]): FileChange[] {
  return changes.flatMap((change) => {
    const inside = changesInside(store, change);
    if (!inside || [change.before, change.after].every((version) => isCommit(inside.store, version))) return change;
    return inside.changes.map((each): FileChange => ({ ...change, ...each, ignored: true }));
  });
}
