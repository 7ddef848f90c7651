/** Reads the files that a build wants to write, and checks that each path may be written. */
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { ancestors, contains, followLinks, relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";

interface ExistingFile {
  /** Absolute, with links resolved. */
  real: string;
  /** The real path from the root, if a link leads elsewhere. */
  linked?: string;
  /** This is absent if there is no file yet. */
  bytes?: Buffer;
  mode?: number;
}

interface Folder {
  real: string;
  /** No link leads to it and it is clear of the forbidden folders, so its files need no check of their own. */
  isPlain: boolean;
  exists: boolean;
  problem?: string;
}

export class OutputTree {
  private readonly root: string;
  private readonly forbidden: string[];
  private readonly report: Report;
  /** Each folder is resolved once, because thousands of files share a few folders. */
  private readonly folders = new Map<string, Folder>();

  /** Links that the build removes first, so that nothing is at or under them. */
  removedLinks: string[] = [];

  constructor(root: string, sources: string[], report: Report) {
    this.root = root;
    this.forbidden = [...sources, ".git"];
    this.report = report;
  }

  private folderAt(path: string): Folder {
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

  /** Returns where a path leads and what it holds. Reports an error and returns undefined if it may not be written. */
  inspect(path: string): ExistingFile | undefined {
    const blocked = (problem: string): undefined => void this.report.add("output-blocked", path, { problem });
    const isBehindLink = this.removedLinks.some((link) => `${path}/`.startsWith(`${link}/`));
    if (isBehindLink && relativeInside(this.root, join(this.root, path)) === path)
      return { real: join(this.root, path) };
    const cut = path.lastIndexOf("/");
    const [parent, name] = [path.slice(0, Math.max(0, cut)), path.slice(cut + 1)];
    const folder = this.folders.get(parent) ?? this.folderAt(parent);
    this.folders.set(parent, folder);
    let real = folder.real + sep + name;
    let entry = folder.exists && !folder.problem ? lstatSync(real, { throwIfNoEntry: false }) : undefined;
    let linked: string | undefined;
    if (!folder.isPlain || entry?.isSymbolicLink() || name === ".." || name.includes("\\")) {
      real = followLinks(real);
      const inside = relativeInside(this.root, real);
      if (inside === undefined) return blocked("the path leads outside the project");
      if (this.forbidden.some((each) => contains(each, inside))) return blocked(`the path leads to ${inside}`);
      entry = unlessMissing(() => statSync(real, { throwIfNoEntry: false }));
      linked = inside === path ? undefined : inside;
    }
    if (folder.problem) return blocked(folder.problem);
    if (entry && !entry.isFile()) return blocked("a folder has that name");
    return { real, linked, bytes: entry && readFileSync(real), mode: entry && entry.mode & 0o777 };
  }
}
