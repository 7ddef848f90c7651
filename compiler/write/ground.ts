/** What lies where a build wants to write. */
import { lstatSync, readFileSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { ancestors, contains, followLinks, relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";

interface Plot {
  /** Absolute, with links resolved. */
  real: string;
  /** From the root, if a link leads elsewhere. */
  linked?: string;
  bytes?: Buffer;
  mode?: number;
}

interface Folder {
  real: string;
  /** It is reached by no link, and neither it nor anything directly in it is closed to a build. */
  isPlain: boolean;
  exists: boolean;
  problem?: string;
}

export class Ground {
  private readonly root: string;
  private readonly closed: string[];
  private readonly report: Report;
  /** Thousands of files share a few folders. */
  private readonly folders = new Map<string, Folder>();

  constructor(root: string, sources: string[], report: Report) {
    this.root = root;
    this.closed = [...sources, ".git"];
    this.report = report;
  }

  private folderAt(path: string): Folder {
    const real = followLinks(join(this.root, path));
    const [nearest = real] = [...ancestors(real)].filter((each) =>
      unlessMissing(() => statSync(each, { throwIfNoEntry: false })),
    );
    const isOpen = !this.closed.some((each) => contains(each, path) || contains(path, each));
    return {
      real,
      isPlain: isOpen && relativeInside(this.root, real) === path,
      exists: nearest === real,
      problem: statSync(nearest).isDirectory() ? undefined : `${relativeInside(this.root, nearest)} is a file`,
    };
  }

  /** Where a path really is and what it holds, or nothing if it may not be written. */
  inspect(path: string): Plot | undefined {
    const blocked = (problem: string): undefined => void this.report.add("output-blocked", path, { problem });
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
      if (this.closed.some((each) => contains(each, inside))) return blocked(`the path leads to ${inside}`);
      entry = unlessMissing(() => statSync(real, { throwIfNoEntry: false }));
      linked = inside === path ? undefined : inside;
    }
    if (folder.problem) return blocked(folder.problem);
    if (entry && !entry.isFile()) return blocked("a folder has that name");
    return { real, linked, bytes: entry && readFileSync(real), mode: entry && entry.mode & 0o777 };
  }
}
