/** Where a path really leads, however it is spelt. */

import { lstatSync } from "node:fs";
import { isAbsolute, join, resolve, sep } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { memoize } from "../../core/memoize.ts";
import { contains, entryIn, expandHome, foldName, relativeInside, splitName } from "../../core/paths.ts";
import { asWindowsReadsIt, followLinks } from "../../core/real-paths.ts";
import { type Project, rootFor } from "../project.ts";
import { listedFileTest } from "./listed-files.ts";
import { temporaryFolderTest } from "./own-files.ts";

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
  /** A plain file is there now, under its own name. */
  isFile?: boolean;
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
  const onWindows = kept + asWindowsReadsIt(path.slice(kept.length));
  return onWindows === path ? [path] : [path, onWindows];
}

type Locate = (cwd: string, path: string, options?: { tree?: boolean; follow?: boolean }) => Place[];

/**
 * Returns a function that gives one place for each way that a path can be read. A write must be allowed at all of them.
 * It looks at each folder once, since a glob can name thousands of files, so it serves one call and no more.
 */
export function locator(project: Project, isListed = listedFileTest()): Locate {
  let isTemporary: ((real: string) => boolean) | undefined;
  const placeAt = (real: string, absolute: string): Omit<Place, "tree"> => {
    const root = rootFor(project, real);
    return { real, named: resolve(absolute), root, path: relativeInside(root, real) };
  };
  const folderAt = memoize((folder) => placeAt(followLinks(folder), folder));
  const find = (absolute: string, follow: boolean, tree: boolean): Place => {
    const [dir, name] = splitName(absolute);
    if (name === "") return { ...placeAt(followLinks(absolute), absolute), tree };
    const folder = folderAt(dir);
    const real = entryIn(folder.real, name);
    const entry = isListed(dir, name) || unlessMissing(() => lstatSync(real, { throwIfNoEntry: false }));
    const isFile = entry === true || entry?.isFile();
    // A link may lead anywhere, and a folder may be a worktree. Anything else is where its folder is.
    if ((entry && !isFile) || name === "." || name === "..")
      return { ...placeAt(follow ? followLinks(absolute) : join(folder.real, name), absolute), tree };
    const { root, path: from } = folder;
    const path = from === undefined ? relativeInside(root, real) : from === "" ? name : `${from}/${name}`;
    return { real, named: folder.named === folder.real ? real : entryIn(folder.named, name), root, path, tree, isFile };
  };
  return (cwd, path, { tree = false, follow = true } = {}) =>
    spellingsOf(project, expandHome(path)).map((spelling) => {
      const absolute = isAbsolute(spelling) ? spelling : `${cwd}${sep}${spelling}`;
      const place = find(absolute, follow, tree);
      // A way out of the project, by `..` or through a link, is not a way to the temporary folder.
      if (place.path !== undefined || contains(project.root, absolute)) return place;
      isTemporary ??= temporaryFolderTest(project);
      return Object.assign(place, { isTemporary: isTemporary(place.real) });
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
