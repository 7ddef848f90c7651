/** Where a path really leads, however it is spelt. */

import { lstatSync } from "node:fs";
import { isAbsolute, join, parse, resolve, sep } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { memoize } from "../../core/memoize.ts";
import { asWindowsReadsIt, contains, expandHome, foldName, followLinks, relativeInside } from "../../core/paths.ts";
import { type Project, rootFor } from "../project.ts";
import { isInTemporaryFolder } from "./own-files.ts";

export interface Place {
  /** Absolute, with links and `..` resolved. */
  real: string;
  /** Absolute, as it was named. A link can be protected by its name and lead somewhere else. */
  named: string;
  /** The project's root in the worktree that holds it. */
  root: string;
  /** The path from `root`, with forward slashes. It is absent outside the project. */
  path?: string;
  /** Everything below it is written too. */
  tree: boolean;
  /** It is outside the project, in the temporary folder, and was named as such. */
  isTemporary?: boolean;
}

function spellingsOf(project: Project, path: string): string[] {
  if (sep === "\\")
    return [
      asWindowsReadsIt(path)
        .replace(/^\/([a-z])\//i, "$1:/")
        .replaceAll("/", sep),
    ];
  // The project's own folder may have a backslash in its name, so only what follows is read both ways.
  const kept = path.startsWith(`${project.root}/`) ? project.root : "";
  return [...new Set([path, kept + asWindowsReadsIt(path.slice(kept.length))])];
}

type Locate = (cwd: string, path: string, options?: { tree?: boolean; follow?: boolean }) => Place[];

/**
 * Returns a function that gives one place for each way that a path can be read. A write must be allowed at all of them.
 * It looks at each folder once, since a glob can name thousands of files, so it serves one call and no more.
 */
export function locator(project: Project): Locate {
  const realFolder = memoize(followLinks);
  const rootOfFolder = memoize((folder) => rootFor(project, folder));
  const find = (absolute: string, follow: boolean): Pick<Place, "real" | "root"> => {
    const { dir, base } = parse(absolute);
    const folder = realFolder(dir);
    const entry = join(folder, base);
    const isPlainFile =
      !absolute.endsWith(sep) && unlessMissing(() => lstatSync(entry, { throwIfNoEntry: false }))?.isFile();
    if (isPlainFile) return { real: entry, root: rootOfFolder(folder) };
    const real = follow || absolute.endsWith(sep) ? followLinks(absolute) : entry;
    return { real, root: rootFor(project, real) };
  };
  return (cwd, path, { tree = false, follow = true } = {}) =>
    spellingsOf(project, expandHome(path)).map((spelling) => {
      const absolute = isAbsolute(spelling) ? spelling : `${cwd}${sep}${spelling}`;
      const { real, root } = find(absolute, follow);
      const inside = relativeInside(root, real);
      // A way out of the project, by `..` or through a link, is not a way to the temporary folder.
      const isTemporary =
        inside === undefined && !contains(project.root, absolute) && isInTemporaryFolder(project, real);
      return { real, named: resolve(absolute), root, path: inside, tree, isTemporary };
    });
}

export function locate(project: Project, ...args: Parameters<Locate>): Place[] {
  return locator(project)(...args);
}

export function touches({ path, tree }: Place, file: string): boolean {
  return path !== undefined && (tree ? contains(path, file) : foldName(path) === foldName(file));
}

export function nameOfPlace({ path, real }: Place): string {
  return path === undefined ? real : path || ".";
}
