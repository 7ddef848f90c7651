/** Reads the files that a build wants to write, and checks that each path may be written. */
import { closeSync, constants, lstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unlessMissing, WITHOUT_WAITING } from "../../core/disk.ts";
import { ancestors, contains, relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import type { Report } from "../diagnostics/report.ts";

interface Place {
  /** Absolute, with links resolved. */
  real: string;
  /** The real path from the root, if a link leads elsewhere. */
  linked?: string;
  /** This and the mode are absent if there is no file yet. */
  size?: number;
  mode?: number;
}

interface ExistingFile extends Place {
  /** This is absent if there is no file yet. */
  bytes?: Buffer;
}

interface Folder {
  real: string;
  /** No link leads to it and it is clear of the forbidden folders, so its files need no check of their own. */
  isPlain: boolean;
  exists: boolean;
  problem?: string;
}

function split(path: string): [folder: string, name: string] {
  const cut = path.lastIndexOf("/");
  return [path.slice(0, Math.max(0, cut)), path.slice(cut + 1)];
}

function isOrdinary(name: string): boolean {
  return !/^\.{0,2}$|\\/.test(name);
}

export class OutputTree {
  private readonly root: string;
  private readonly forbidden: string[];
  private readonly report: Report;
  /** Each folder is resolved once, because thousands of files share a few folders. */
  private readonly folders = new Map<string, Folder>();

  private buffer = Buffer.alloc(0);

  /** Links that the build removes first, so that nothing is at or under them. */
  removedLinks: string[] = [];

  constructor(root: string, sources: string[], report: Report) {
    this.root = root;
    this.forbidden = [...sources, ".git"];
    this.report = report;
  }

  private folderAt(path: string): Folder {
    const folder = this.folders.get(path) ?? this.ordinaryFolderAt(path) ?? this.resolveFolder(path);
    this.folders.set(path, folder);
    return folder;
  }

  /** A folder in a plain one is plain too, unless a link or a file has its name. Some hosts want one for each role. */
  private ordinaryFolderAt(path: string): Folder | undefined {
    const [parentPath, name] = split(path);
    const parent = parentPath && isOrdinary(name) ? this.folderAt(parentPath) : undefined;
    if (!parent?.isPlain || parent.problem) return undefined;
    const real = parent.real + sep + name;
    const entry = parent.exists ? lstatSync(real, { throwIfNoEntry: false }) : undefined;
    return !entry || entry.isDirectory() ? { real, isPlain: true, exists: entry !== undefined } : undefined;
  }

  private resolveFolder(path: string): Folder {
    const real = followLinks(join(this.root, path));
    const [nearest = real] = [...ancestors(real)].filter((each) =>
      unlessMissing(() => statSync(each, { throwIfNoEntry: false })),
    );
    const isAllowed = !this.forbidden.some((each) => contains(each, path) || contains(path, each));
    return {
      real,
      isPlain: isAllowed && relativeInside(this.root, real) === path,
      exists: nearest === real,
      problem: statSync(nearest).isDirectory() ? undefined : `${relativeInside(this.root, nearest)} is a file`,
    };
  }

  /** Returns where a path leads. Reports an error and returns undefined if it may not be written. */
  locate(path: string): Place | undefined {
    const blocked = (problem: string): undefined => void this.report.add("output-blocked", path, { problem });
    const isBehindLink = this.removedLinks.some((link) => `${path}/`.startsWith(`${link}/`));
    if (isBehindLink && relativeInside(this.root, join(this.root, path)) === path)
      return { real: join(this.root, path) };
    const [parent, name] = split(path);
    const folder = this.folderAt(parent);
    let real = folder.real + sep + name;
    let entry = folder.exists && !folder.problem ? lstatSync(real, { throwIfNoEntry: false }) : undefined;
    let linked: string | undefined;
    if (!folder.isPlain || entry?.isSymbolicLink() || !isOrdinary(name)) {
      real = followLinks(real);
      const inside = relativeInside(this.root, real);
      if (inside === undefined) return blocked("the path leads outside the project");
      if (this.forbidden.some((each) => contains(each, inside))) return blocked(`the path leads to ${inside}`);
      entry = unlessMissing(() => statSync(real, { throwIfNoEntry: false }));
      linked = inside === path ? undefined : inside;
    }
    if (folder.problem) return blocked(folder.problem);
    if (entry && !entry.isFile()) return blocked("a folder has that name");
    return { real, linked, size: entry?.size, mode: entry && entry.mode & 0o777 };
  }

  /** Returns the place if a plain file there holds just these bytes. Most built files do, and need no other look. */
  locateHolding(path: string, bytes: Buffer): Place | undefined {
    const [parent, name] = split(path);
    if (!constants.O_NOFOLLOW || this.removedLinks.length > 0 || bytes.length === 0) return undefined;
    const folder = this.folderAt(parent);
    if (!folder.isPlain || folder.problem || !isOrdinary(name)) return undefined;
    const real = folder.real + sep + name;
    try {
      return this.read(real, bytes.length + 1, WITHOUT_WAITING | constants.O_NOFOLLOW).equals(bytes)
        ? { real }
        : undefined;
    } catch {
      // It is gone, or a link or a folder, all of which `locate` deals with.
      return undefined;
    }
  }

  /** As `locate`, with what the file holds. */
  inspect(path: string): ExistingFile | undefined {
    const place = this.locate(path);
    return place?.size === undefined ? place : { ...place, bytes: readFileSync(place.real) };
  }

  /** Returns a file's bytes, which hold only until the next call. A buffer for each of many files would pile up. */
  peek({ real, size }: Place): Buffer | undefined {
    return size === undefined ? undefined : this.read(real, size, constants.O_RDONLY);
  }

  private read(real: string, size: number, flags: number): Buffer {
    if (size > this.buffer.length) this.buffer = Buffer.allocUnsafe(size);
    const file = openSync(real, flags);
    try {
      return this.buffer.subarray(0, readSync(file, this.buffer, 0, size, 0));
    } finally {
      closeSync(file);
    }
  }
}
