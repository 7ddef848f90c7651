/** The built files of one target, as they are on disk. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Report } from "../compiler/diagnostics/report.ts";
import { COMMON } from "../compiler/emit/emit.ts";
import { findBlock } from "../compiler/write/block-marks.ts";
import { type FileRecord, MANIFEST, type Manifest, ownersIn, readManifest } from "../compiler/write/manifest.ts";
import { hashIgnoringLayout } from "../compiler/write/reformatting.ts";
import { unlessMissing, writeAtomically } from "../core/disk.ts";
import { digest } from "../core/hash.ts";
import { followLinks, relativeInside } from "../core/paths.ts";
import type { Host, SettingsFile } from "../targets/shared/host.ts";
import { disarm } from "./disarm.ts";

export interface Bundle {
  /** A file with `settings` holds the user's own settings too. */
  files: { path: string; bytes?: Buffer; settings?: SettingsFile }[];
  hash: string;
}

/** Returns undefined if the target has not been built. */
export function readBundle(root: string, { name: target, settings = [] }: Host): Bundle | undefined {
  const committed = readManifest(root, MANIFEST, new Report());
  if (!ownersIn(committed).includes(target)) return undefined;
  const owned = (records: Record<string, FileRecord>): string[] =>
    Object.entries(records).flatMap(([path, { owners }]) =>
      owners.includes(target) || owners.includes(COMMON) ? path : [],
    );
  const sharedIn = ({ shared }: Manifest): string[] =>
    Object.entries(shared).flatMap(([path, { entries }]) =>
      entries.some(({ owner }) => owner === target) ? path : [],
    );
  const read = (paths: string[]): Bundle["files"] =>
    paths
      .filter(
        (path) =>
          !path.split(/[/\\]/).includes("..") && relativeInside(root, followLinks(join(root, path))) !== undefined,
      )
      .map((path) => ({ path, bytes: unlessMissing(() => readFileSync(join(root, path))) }));

  const own = read(owned(committed.files));
  const shared = read(sharedIn(committed));
  const blocks = read(owned(committed.blocks)).map((file) => {
    const { start = 0, end = 0 } = findBlock(file.bytes?.toString("latin1") ?? "") ?? {};
    return { ...file, bytes: file.bytes?.subarray(start, end) };
  });
  // The hash leaves out what differs between checkouts, so that a committed receipt holds for a teammate too.
  const hash = digest(
    [...own, ...shared, ...blocks].map(({ path, bytes }) => [path, bytes && hashIgnoringLayout(path, bytes)]),
  );

  // These come last, so that a whole settings file replaces its block in the copy.
  const withUsersSettings = [...sharedIn(committed), ...settings.map(({ path }) => path)].filter(
    (path) => !committed.files[path],
  );
  const toDisarm = read([...new Set(withUsersSettings)]).map((file) => ({
    ...file,
    settings: settings.find(({ path }) => path === file.path) ?? { path: file.path },
  }));
  return { hash, files: [...own, ...blocks, ...read([MANIFEST]), ...toDisarm] };
}

export function copyBundle({ files }: Bundle, to: string): void {
  for (const { path, bytes, settings } of files) {
    if (bytes) writeAtomically(join(to, path), settings ? disarm(bytes, settings) : bytes);
  }
}
