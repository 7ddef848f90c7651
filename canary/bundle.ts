/** The built files of one target, as they are on disk. */
import { join } from "node:path";
import { Report } from "../compiler/diagnostics/report.ts";
import { COMMON } from "../compiler/emit/emit.ts";
import { findBlock } from "../compiler/write/block-marks.ts";
import { type FileRecord, MANIFEST, type Manifest, ownersIn } from "../compiler/write/manifest.ts";
import { OutputTree } from "../compiler/write/output-tree.ts";
import { hashIgnoringLayout } from "../compiler/write/reformatting.ts";
import { writeAtomically } from "../core/disk.ts";
import { digest } from "../core/hash.ts";
import type { Host, SettingsFile } from "../targets/shared/host.ts";
import { disarm } from "./disarm.ts";

export interface Bundle {
  /** A file with `settings` holds the user's own settings too. */
  files: { path: string; bytes?: Buffer; settings?: SettingsFile }[];
  hash: string;
}

/** Returns undefined if the target has not been built. */
export function readBundle(
  root: string,
  committed: Manifest,
  { name: target, settings = [] }: Host,
): Bundle | undefined {
  if (!ownersIn(committed).includes(target)) return undefined;
  const tree = new OutputTree(root, [], new Report());
  const owned = (records: Record<string, FileRecord>): string[] =>
    Object.keys(records).filter((path) => records[path]?.owners.some((owner) => owner === target || owner === COMMON));
  const sharedIn = ({ shared }: Manifest): string[] =>
    Object.entries(shared).flatMap(([path, { entries }]) =>
      entries.some(({ owner }) => owner === target) ? path : [],
    );
  const read = (paths: string[]): Bundle["files"] =>
    paths.flatMap((path) => {
      const file = path.split(/[/\\]/).includes("..") ? undefined : tree.inspect(path);
      return file ? { path, bytes: file.bytes } : [];
    });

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
