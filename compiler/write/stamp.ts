/** Lets a large build see that nothing has changed, without making and reading every file again. It is only a cache. */

import { type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, unlessMissing, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { tryParseJson } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { Ir } from "../ir.ts";
import { IMPORTED } from "./adopted.ts";
import { MANIFEST } from "./manifest.ts";
import { PENDING } from "./recovery.ts";

export const STAMP = `${ROLEPACK_DIR}/state/built.json`;
/** A smaller build is quick without one. */
const FROM_FILES = 3000;

/** A file's time is coarser than the clock. */
const TICK_MS = 20;

export interface Sources {
  root: string;
  ir: Ir;
  /** The files that the roles' bodies came from, and when their reading began. */
  roleFiles: string[];
  readAt: number;
  /** The folder of this installation's shim. */
  runtime: string;
}

interface Stamp {
  digest: string;
  paths: string[];
  /** How long before the stamp the pack was read. */
  tookMs: number;
}

function entryAt(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** All that a build depends on but the bodies, and what tells this checkout and its folders from a copy. */
function digestOf({ root, ir, roleFiles, runtime }: Sources, paths: string[]): string {
  const roles = ir.roles.map((role) => ({ ...role, body: role.body.length }));
  const files = [join(runtime, "shim.cjs"), ...[PENDING, IMPORTED, MANIFEST].map((path) => join(root, path))];
  const folders = [...new Set([...paths, ...roleFiles].map(dirname))].map((path) => join(root, path));
  return sha256(
    JSON.stringify([
      { ...ir, roles },
      roleFiles,
      files.map((path) => entryAt(path)?.ctimeMs),
      folders.map((path) => entryAt(path)?.ino),
    ]),
  );
}

/** No program can set a file's change time back, so an edit or a checkout since the last build always shows. */
export function isAsStamped(sources: Sources): boolean {
  const path = join(sources.root, STAMP);
  const { digest, paths, tookMs = 0 } = tryParseJson<Stamp>(readText(path)) ?? {};
  const stampedAt = entryAt(path)?.ctimeMs ?? 0;
  const areOlder = (files: string[], time: number): boolean =>
    files.every((file) => (entryAt(`${sources.root}/${file}`)?.ctimeMs ?? time) < time);
  return (
    Array.isArray(paths) &&
    digest === digestOf(sources, paths) &&
    areOlder(sources.roleFiles, stampedAt - tookMs) &&
    areOlder(paths, stampedAt)
  );
}

export function stamp(sources: Sources, paths: string[]): void {
  if (paths.length < FROM_FILES) return;
  const known: Stamp = { digest: digestOf(sources, paths), paths, tookMs: Date.now() - sources.readAt + TICK_MS };
  writeAtomically(join(sources.root, STAMP), JSON.stringify(known));
}
