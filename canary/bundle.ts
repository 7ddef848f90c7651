/** The built files of one target, as they are on disk. */
import { join } from "node:path";
import { Report } from "../compiler/diagnostics/report.ts";
import { COMMON } from "../compiler/emit/emit.ts";
import { findBlock } from "../compiler/write/block-marks.ts";
import { type FileRecord, MANIFEST, type Manifest, ownersIn, readManifest } from "../compiler/write/manifest.ts";
import { OutputTree } from "../compiler/write/output-tree.ts";
import { hashIgnoringLayout } from "../compiler/write/reformatting.ts";
import { writeAtomically } from "../core/disk.ts";
import { digest } from "../core/hash.ts";
import { memoize } from "../core/memoize.ts";
import type { Host, SettingsFile } from "../targets/shared/host.ts";
import { disarm } from "./disarm.ts";

export interface Bundle {
  /** A file with `settings` holds the user's own settings too. */
  files: { path: string; bytes?: Buffer; settings?: SettingsFile }[];
  hash: string;
}

function pathsOf(records: [string, FileRecord][]): string[] {
  return records.map(([path]) => path);
}

/** They leave out what differs between checkouts, so that a committed receipt holds for a teammate too. */
function hashesOf(files: Bundle["files"]): [path: string, hash: string | undefined][] {
  return files.map(({ path, bytes }) => [path, bytes && hashIgnoringLayout(path, bytes)]);
}

/** Reads the bundles of a project's targets. */
export class BundleReader {
  private readonly tree: OutputTree;
  private readonly manifest: Manifest;
  private readonly files: [path: string, record: FileRecord][];
  /** The owners that the manifest names. */
  readonly built: string[];
  /** Every target's bundle holds the policy and the schemas. */
  private readonly hashesAt = memoize((path) => hashesOf(this.readAll([path])));

  constructor(root: string) {
    this.tree = new OutputTree(root, [], new Report());
    this.manifest = readManifest(root, MANIFEST, new Report());
    this.files = Object.entries(this.manifest.files);
    this.built = ownersIn(this.manifest);
  }

  isBuilt({ name }: Host): boolean {
    return this.built.includes(name);
  }

  private readAll(paths: string[]): Bundle["files"] {
    return paths.flatMap((path) => {
      const file = path.split(/[/\\]/).includes("..") ? undefined : this.tree.inspect(path);
      return file ? { path, bytes: file.bytes } : [];
    });
  }

  /** The files that a target owns whole, and those that it has entries or a block in. */
  private partsOf({ name: target }: Host): { own: BundleReader["files"]; shared: string[]; blocks: Bundle["files"] } {
    const isOwned = (entry: [string, FileRecord]): boolean =>
      entry[1].owners.includes(target) || entry[1].owners.includes(COMMON);
    const shared = Object.entries(this.manifest.shared).flatMap(([path, { entries }]) =>
      entries.some(({ owner }) => owner === target) ? path : [],
    );
    const blocks = this.readAll(pathsOf(Object.entries(this.manifest.blocks).filter(isOwned))).map((file) => {
      const { start = 0, end = 0 } = findBlock(file.bytes?.toString("latin1") ?? "") ?? {};
      return { ...file, bytes: file.bytes?.subarray(start, end) };
    });
    return { own: this.files.filter(isOwned), shared, blocks };
  }

  read(host: Host): Bundle {
    const { settings = [] } = host;
    const { own, shared, blocks } = this.partsOf(host);
    const ownFiles = this.readAll(pathsOf(own));
    const hash = digest(hashesOf([...ownFiles, ...this.readAll(shared), ...blocks]));
    // These come last, so that a whole settings file replaces its block in the copy.
    const withUsersSettings = [...shared, ...settings.map(({ path }) => path)].filter(
      (path) => !this.manifest.files[path],
    );
    const toDisarm = this.readAll([...new Set(withUsersSettings)]).map((file) => ({
      ...file,
      settings: settings.find(({ path }) => path === file.path) ?? { path: file.path },
    }));
    return { hash, files: [...ownFiles, ...blocks, ...this.readAll([MANIFEST]), ...toDisarm] };
  }

  /** The hash that `read` gives, for a target whose files have just been found to be as the manifest has them. */
  hashOfCurrent(host: Host): string {
    const { own, shared, blocks } = this.partsOf(host);
    // The manifest has the hash of a JSON file's bytes, and a bundle that of its value.
    const ofOwn = own.flatMap(
      ([path, { hash }]): ReturnType<typeof hashesOf> =>
        path.endsWith(".json") ? this.hashesAt(path) : [[path, hash]],
    );
    return digest([...ofOwn, ...hashesOf([...this.readAll(shared), ...blocks])]);
  }
}

export function copyBundle({ files }: Bundle, to: string): void {
  for (const { path, bytes, settings } of files) {
    if (bytes) writeAtomically(join(to, path), settings ? disarm(bytes, settings) : bytes);
  }
}
