/** What a build owns. `manifest.json` is committed; `local.json` covers the files that differ between checkouts. */
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Entry } from "../target.ts";

const MANIFEST_FORMAT = 1;
export const MANIFEST = `${ROLEPACK_DIR}/manifest.json`;
export const LOCAL_MANIFEST = `${ROLEPACK_DIR}/local.json`;

export interface FileRecord {
  hash: string;
  owners: string[];
  /** Where it really is, if a link inside the project leads there. */
  real?: string;
}

export interface SharedRecord {
  entries: (Entry & { owner: string })[];
  /** The maps and lists that were made for the entries. The empty path is the file itself. */
  created: string[][];
  real?: string;
}

export interface BlockRecord extends FileRecord {
  /** rolepack made the file, and how many line breaks it put before the block. */
  created: boolean;
  breaks: number;
}

export interface Manifest {
  format: number;
  files: Record<string, FileRecord>;
  shared: Record<string, SharedRecord>;
  blocks: Record<string, BlockRecord>;
}

export function emptyManifest(): Manifest {
  return { format: MANIFEST_FORMAT, files: {}, shared: {}, blocks: {} };
}

export function readManifest(root: string, name: string, report: Report): Manifest {
  const text = readText(join(root, name));
  if (text === undefined) return emptyManifest();
  try {
    const manifest = JSON.parse(text) as Manifest;
    if (manifest.format !== MANIFEST_FORMAT)
      throw new Error(`this version reads format ${MANIFEST_FORMAT}, not ${manifest.format}`);
    const lists = [
      ...[...Object.values(manifest.files), ...Object.values(manifest.blocks)].map(({ owners }) => owners),
      ...Object.values(manifest.shared).flatMap(({ entries, created }) => [entries, created]),
    ];
    if (!lists.every(Array.isArray)) throw new Error("an entry is incomplete");
    return manifest;
  } catch (error) {
    report.add("manifest-invalid", name, { reason: messageOf(error) });
    return emptyManifest();
  }
}

export function isEmpty({ files, shared }: Manifest): boolean {
  return [files, shared].every((records) => Object.keys(records).length === 0);
}

function topOf(path: string): string {
  return path.split("/", 1)[0] as string;
}

export function manifestText({ format, files, shared, blocks }: Manifest): string {
  const tops = new Set<string>();
  for (const records of [files, shared] as Record<string, { real?: string }>[])
    for (const path in records) tops.add(topOf(path)).add(topOf(records[path]?.real ?? path));
  // One line for each file keeps a large team's manifest short, and its merges easy.
  const block = (records: Record<string, unknown>): string =>
    `{${Object.keys(records)
      .sort()
      .map((path) => `\n    ${JSON.stringify(path)}: ${JSON.stringify(records[path])}`)}\n  }`;
  // The guard reads only `tops` for a write that is nowhere near a generated file.
  return `{\n  "format": ${format},\n  "tops": ${JSON.stringify([...tops].sort())},\n  "files": ${block(files)},\n  "shared": ${block(shared)},\n  "blocks": ${block(blocks)}\n}\n`;
}

export function ownersIn({ files, shared, blocks }: Manifest): string[] {
  const ofEntries = Object.values(shared).flatMap(({ entries }) => entries.map(({ owner }) => owner));
  return [
    ...new Set([...[...Object.values(files), ...Object.values(blocks)].flatMap(({ owners }) => owners), ...ofEntries]),
  ];
}
