/** The built files of one target, as they are on disk. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { Report } from "../compiler/diagnostics/report.ts";
import { COMMON } from "../compiler/emit/emit.ts";
import { contentHash } from "../compiler/write/content.ts";
import {
  type FileRecord,
  LOCAL_MANIFEST,
  MANIFEST,
  type Manifest,
  ownersIn,
  readManifest,
} from "../compiler/write/manifest.ts";
import { findBlock } from "../compiler/write/text-block.ts";
import { unlessMissing, writeAtomically } from "../core/disk.ts";
import { digest } from "../core/hash.ts";
import type { Json, JsonObject } from "../core/json.ts";
import { followLinks, relativeInside } from "../core/paths.ts";
import { startsShim } from "../targets/shared/host.ts";

export interface Bundle {
  /** `part` says what is rolepack's in a file that is shared with the user. */
  files: { path: string; bytes?: Buffer; part?: "entries" | "block" }[];
  hash: string;
}

/** Nothing if the target has not been built. */
export function readBundle(root: string, target: string): Bundle | undefined {
  const [committed, local] = [MANIFEST, LOCAL_MANIFEST].map((name) => readManifest(root, name, new Report())) as [
    Manifest,
    Manifest,
  ];
  if (!ownersIn(committed).includes(target)) return undefined;
  const owned = (records: Record<string, FileRecord>): string[] =>
    Object.entries(records).flatMap(([path, { owners }]) =>
      owners.includes(target) || owners.includes(COMMON) ? path : [],
    );
  const sharedIn = ({ shared }: Manifest): string[] =>
    Object.entries(shared).flatMap(([path, { entries }]) =>
      entries.some(({ owner }) => owner === target) ? path : [],
    );
  const read = (paths: string[], part?: "entries" | "block"): Bundle["files"] =>
    paths
      .filter(
        (path) =>
          !path.split(/[/\\]/).includes("..") && relativeInside(root, followLinks(join(root, path))) !== undefined,
      )
      .map((path) => ({ path, part, bytes: unlessMissing(() => readFileSync(join(root, path))) }));

  const blocks = read(owned(committed.blocks), "block").map((file) => {
    const { start = 0, end = 0 } = findBlock(file.bytes?.toString("latin1") ?? "") ?? {};
    return { ...file, bytes: file.bytes?.subarray(start, end) };
  });
  // The hash leaves out what differs between checkouts, so that a committed receipt holds for a teammate too.
  const hashed = [...read(owned(committed.files)), ...read(sharedIn(committed), "entries"), ...blocks];
  const hash = digest(hashed.map(({ path, bytes }) => [path, bytes && contentHash(bytes)]));
  return { hash, files: [...hashed, ...read(sharedIn(local), "entries"), ...read([MANIFEST])] };
}

/** Only the hooks and servers that start the shim, in whatever maps hold them. */
function onlyOurs(value: Json): Json {
  if (Array.isArray(value)) return value.filter(startsShim);
  if (value === null || typeof value !== "object" || "command" in value) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, inner]) => (startsShim(inner) ? [[key, onlyOurs(inner)]] : [])),
  );
}

/** Takes out what could reach a real account, or run the user's own programs. */
function disarmed(bytes: Buffer, kept: string[]): string {
  const errors: ParseError[] = [];
  const settings: JsonObject = parse(new TextDecoder().decode(bytes), errors, { allowTrailingComma: true });
  // What is not JSON here is not JSON to the host either, and the copy must show that.
  if (errors.length > 0) return "not JSON";
  const switches = Object.entries(settings).filter(([key]) => kept.includes(key));
  return JSON.stringify({ ...(onlyOurs(settings) as JsonObject), ...Object.fromEntries(switches) });
}

export function copyBundle({ files }: Bundle, to: string, keptSettings: string[] = []): void {
  for (const { path, bytes, part } of files) {
    if (bytes) writeAtomically(join(to, path), part === "entries" ? disarmed(bytes, keptSettings) : bytes);
  }
}
