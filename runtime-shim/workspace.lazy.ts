/** Finds and hashes files as they are on disk, whatever git makes of them. */

import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { isAbsolute, join, posix } from "node:path";
import { unlessMissing } from "../core/disk.ts";
import { glob } from "../core/find-files.ts";
import { sha256 } from "../core/hash.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import type { Hashes } from "./kernel/files.ts";

const NEVER_WORK = ["**/.git/**", "**/node_modules/**", `**/${ROLEPACK_DIR}/**`];
const CHUNK_BYTES = 2 ** 20;
/** Reading more than this could outlast a hook, so a larger file is known by its size and time. */
const HASHED_BYTES = 2 ** 28;

function hashFile(path: string): string | null {
  const entry = unlessMissing(() => statSync(path));
  if (!entry?.isFile()) return null;
  if (entry.size > HASHED_BYTES) return sha256(`${entry.size} ${entry.mtimeMs}`);
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, entry.size + 1));
  const file = openSync(path, "r");
  try {
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) hash.update(chunk.subarray(0, size));
  } finally {
    closeSync(file);
  }
  return hash.digest("hex");
}

export function hashFiles(root: string, paths: string[]): Hashes {
  return Object.fromEntries([...new Set(paths)].sort().map((path) => [path, hashFile(join(root, path))]));
}

/** A file's time lags a little behind the clock. */
const CLOCK_LAG_MS = 10;

export function touchedSince(root: string, paths: string[], time: number): string[] {
  return paths.filter((path) => (unlessMissing(() => statSync(join(root, path)))?.ctimeMs ?? 0) > time - CLOCK_LAG_MS);
}

export function matchFiles(root: string, globs: string[]): string[] {
  const inside = globs.filter((each) => !isAbsolute(each) && !each.split("/").includes(".."));
  const options = { cwd: root, dot: true, ignore: NEVER_WORK, followSymbolicLinks: false, suppressErrors: true };
  return glob(inside, options).map((path) => posix.normalize(path));
}

/** Expands a pattern as a shell would: folders too, and dot files only when `dot` is set or the pattern names them. */
export function expandPattern(cwd: string, pattern: string, dot: boolean): string[] {
  const ignore = pattern.includes("**") ? ["**/node_modules/*/**"] : [];
  const options = { cwd, dot, ignore, onlyFiles: false, followSymbolicLinks: !pattern.includes("**") };
  return glob(pattern, { ...options, suppressErrors: true });
}
