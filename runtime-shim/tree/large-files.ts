/** Files that a snapshot names without storing them: very large ones, and those that cannot be read. */
import { accessSync, type BigIntStats, constants } from "node:fs";
import { join } from "node:path";
import { readText, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { tryParseJson } from "../../core/json.ts";
import { emptyTree } from "./compare.ts";
import { git, type Store } from "./git.ts";

const LARGE_BYTES = 32 * 2 ** 20;
/** Hashing more than this could outlast a hook. */
const HASHED_BYTES = 2 ** 30;

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

export function isUnstored(store: Store, path: string, entry: BigIntStats): boolean {
  return entry.isFile() && (entry.size > LARGE_BYTES || !isReadable(join(store.root, path)));
}

/** Git streams a file through a filter such as LFS, but reads it whole to convert line ends, so that is left out. */
function contentId(store: Store, path: string): string {
  const inRoot = { cwd: store.root };
  const hasFilter = !git(store, ["check-attr", "filter", "--", path], inRoot).endsWith(": unspecified\n");
  return git(store, ["hash-object", ...(hasFilter ? [] : ["--no-filters"]), "--", path], inRoot).trim();
}

/**
 * The version of each such file. One that changed after `since` gets git's id for its content. Any other gets an id
 * made of its size and time, so that a file which is merely there costs nothing.
 */
export function versionsOfUnstored(
  store: Store,
  files: [path: string, entry: BigIntStats][],
  since = Number.POSITIVE_INFINITY,
): string[] {
  if (files.length === 0) return [];
  const path = join(store.folder, "../../large-files.json");
  const known = tryParseJson<Record<string, string>>(readText(path)) ?? {};
  const size = Object.keys(known).length;
  const versions = files.map(([name, entry]) => {
    const key = `${entry.size} ${entry.mtimeNs} ${entry.ino}`;
    const isHashed = entry.ctimeMs >= since && entry.size <= HASHED_BYTES && isReadable(join(store.root, name));
    known[key] ??= isHashed ? contentId(store, name) : sha256(key).slice(0, emptyTree(store).length);
    return `${entry.mode & 0o100n ? "100755" : "100644"} ${known[key]}`;
  });
  if (Object.keys(known).length > size) writeAtomically(path, JSON.stringify(known));
  return versions;
}
