/** Lets a large build see that nothing has changed, without making and reading every file again. It is only a cache. */

import { createHash } from "node:crypto";
import { type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText, unlessMissing, writeAtomically } from "../../runtime-shim/disk.ts";
import { parseOrNothing } from "../../runtime-shim/journal/stream.ts";
import { HOME } from "../../runtime-shim/project.ts";
import type { Ir } from "../ir.ts";
import { IMPORTED } from "./adopted.ts";
import type { Encoded } from "./content.ts";
import { MANIFEST } from "./manifest.ts";
import { PENDING } from "./recovery.ts";

export const STAMP = `${HOME}/state/built.json`;
/** A smaller build is quick without one. */
const FROM_FILES = 3000;

export interface Sources {
  root: string;
  ir: Ir;
  encoded: Encoded;
  /** The folder of this installation's shim. */
  runtime: string;
}

function entryAt(path: string): Stats | undefined {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
}

/** All that a build depends on, and what tells this checkout and its folders from a copy. */
function digestOf({ root, ir, encoded, runtime }: Sources, paths: string[]): string {
  const hash = createHash("sha256").update(
    JSON.stringify({ ...ir, roles: ir.roles.map((role) => ({ ...role, body: role.body.length })) }),
  );
  for (const { body } of ir.roles) hash.update(encoded.bytesOf(body));
  const files = [join(runtime, "shim.cjs"), ...[PENDING, IMPORTED, MANIFEST].map((path) => join(root, path))];
  const folders = [...new Set(paths.map(dirname))].map((path) => join(root, path));
  return hash
    .update(JSON.stringify([files.map((path) => entryAt(path)?.ctimeMs), folders.map((path) => entryAt(path)?.ino)]))
    .digest("hex");
}

/** No program can set a file's change time back, so an edit or a checkout after the stamp always shows. */
export function isAsStamped(sources: Sources): boolean {
  const path = join(sources.root, STAMP);
  const stamp = parseOrNothing<{ digest: string; paths: string[] }>(readText(path));
  const stampedAt = entryAt(path)?.ctimeMs ?? 0;
  const isUntouched = (file: string): boolean => (entryAt(`${sources.root}/${file}`)?.ctimeMs ?? stampedAt) < stampedAt;
  return (
    Array.isArray(stamp?.paths) && stamp.digest === digestOf(sources, stamp.paths) && stamp.paths.every(isUntouched)
  );
}

export function stamp(sources: Sources, paths: string[]): void {
  const path = join(sources.root, STAMP);
  if (paths.length >= FROM_FILES) writeAtomically(path, JSON.stringify({ digest: digestOf(sources, paths), paths }));
}
