/** What a build owns. `manifest.json` is committed; `local.json` covers the files that differ between checkouts. */
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { readText } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Report } from "../diagnostics/report.ts";
import { COMMON } from "../emit/emit.ts";
import type { Entry } from "../target.ts";
import { sidesOf } from "./merge.ts";

const MANIFEST_FORMAT = 1;
export const MANIFEST = `${ROLEPACK_DIR}/manifest.json`;
export const LOCAL_MANIFEST = `${ROLEPACK_DIR}/local.json`;

export interface FileRecord {
  hash: string;
  owners: string[];
  /** Where it really is, if a link inside the project leads there. */
  real?: string;
  /** Two merged branches wrote it differently, so git may have made a version that neither hash matches. Never stored. */
  merged?: true;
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
  /** Identifies the block's content whatever its layout. Version 0.1 did not record it. */
  fingerprint?: string;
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

/** The guard protects the hosts' files. Those of other tools are the agents' to edit, so the file lists them apart. */
export function splitShared({ shared }: Manifest): Record<"hosts" | "tools", Manifest["shared"]> {
  const isToolConfig = ({ entries }: SharedRecord): boolean =>
    entries.length > 0 && entries.every(({ owner }) => owner === COMMON);
  const where = (isTool: boolean): Manifest["shared"] =>
    Object.fromEntries(Object.entries(shared).filter(([, record]) => isToolConfig(record) === isTool));
  return { hosts: where(false), tools: where(true) };
}

function checked({ tools, ...stored }: Manifest & { tools?: Manifest["shared"] }): Manifest {
  const manifest = { ...stored, shared: { ...stored.shared, ...tools } };
  if (manifest.format !== MANIFEST_FORMAT)
    throw new Error(`this version reads format ${MANIFEST_FORMAT}, not ${manifest.format}`);
  const lists = [
    ...[...Object.values(manifest.files), ...Object.values(manifest.blocks)].map(({ owners }) => owners),
    ...Object.values(manifest.shared).flatMap(({ entries, created }) => [entries, created]),
  ];
  if (!lists.every(Array.isArray)) throw new Error("an entry is incomplete");
  return manifest;
}

function unite<Item>(
  ours: Record<string, Item>,
  theirs: Record<string, Item>,
  both: (a: Item, b: Item) => Item,
): Record<string, Item> {
  const inBoth = Object.entries(ours).flatMap(([path, a]) => {
    const b = own(theirs, path);
    return b ? [[path, both(a, b)]] : [];
  });
  return { ...theirs, ...ours, ...Object.fromEntries(inBoth) };
}

/** After a merge, a build owns whatever either branch's build owned. */
function mergeManifests(ours: Manifest, theirs: Manifest): Manifest {
  const distinct = <Item>(items: Item[]): Item[] => [...new Map(items.map((item) => [digest(item), item])).values()];
  const file = <Item extends FileRecord>(a: Item, b: Item): Item => ({
    ...a,
    owners: distinct([...a.owners, ...b.owners]).sort(),
    merged: a.hash !== b.hash || undefined,
  });
  return {
    format: MANIFEST_FORMAT,
    files: unite(ours.files, theirs.files, file),
    blocks: unite(ours.blocks, theirs.blocks, file),
    shared: unite(ours.shared, theirs.shared, (a, b) => ({
      ...a,
      entries: distinct([...a.entries, ...b.entries]),
      created: distinct([...a.created, ...b.created]),
    })),
  };
}

export function readManifest(root: string, name: string, report: Report): Manifest {
  const text = readText(join(root, name));
  if (text === undefined) return emptyManifest();
  try {
    const sides = sidesOf(text);
    // A merge by lines can leave a comma too many or too few, which this parser passes over.
    return sides ? mergeManifests(checked(parse(sides[0])), checked(parse(sides[1]))) : checked(JSON.parse(text));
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

function recordText(record: object): string {
  return JSON.stringify("merged" in record ? { ...record, merged: undefined } : record);
}

export function manifestText(manifest: Manifest): string {
  const { format, files, blocks } = manifest;
  const { hosts: shared, tools } = splitShared(manifest);
  const tops = new Set<string>();
  for (const records of [files, shared] as Record<string, { real?: string }>[])
    for (const path in records) tops.add(topOf(path)).add(topOf(records[path]?.real ?? path));
  // One line for each file keeps a large team's manifest short, and its merges easy.
  const block = (records: Record<string, object>): string =>
    `{${Object.keys(records)
      .sort()
      .map((path) => `\n    ${JSON.stringify(path)}: ${recordText(records[path] as object)}`)}\n  }`;
  // The guard reads only `tops` for a write that is nowhere near a generated file.
  return `{\n  "format": ${format},\n  "tops": ${JSON.stringify([...tops].sort())},\n  "files": ${block(files)},\n  "shared": ${block(shared)},\n  "tools": ${block(tools)},\n  "blocks": ${block(blocks)}\n}\n`;
}

export function ownersIn({ files, shared, blocks }: Manifest): string[] {
  const found = new Set<string>();
  for (const records of [files, blocks])
    for (const path in records) for (const owner of records[path]?.owners ?? []) found.add(owner);
  for (const { entries } of Object.values(shared)) for (const { owner } of entries) found.add(owner);
  return [...found];
}
