/** Where a path really leads, however it is spelt. */

import { isAbsolute, join, parse, resolve, sep } from "node:path";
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
  /** From `root`, with forward slashes. Absent outside the project. */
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

/** One place for each way that the path can be read. A write must be allowed at all of them. */
export function locate(project: Project, cwd: string, path: string, { tree = false, follow = true } = {}): Place[] {
  return spellingsOf(project, expandHome(path)).map((spelling) => {
    const absolute = isAbsolute(spelling) ? spelling : `${cwd}${sep}${spelling}`;
    const { dir, base } = parse(absolute);
    const real = follow || absolute.endsWith(sep) ? followLinks(absolute) : join(followLinks(dir), base);
    const root = rootFor(project, real);
    const place = { real, named: resolve(absolute), root, path: relativeInside(root, real), tree };
    // A way out of the project, by `..` or through a link, is not a way to the temporary folder.
    const isTemporary =
      place.path === undefined && !contains(project.root, absolute) && isInTemporaryFolder(project, real);
    return { ...place, isTemporary };
  });
}

export function touches({ path, tree }: Place, file: string): boolean {
  return path !== undefined && (tree ? contains(path, file) : foldName(path) === foldName(file));
}

export function nameOfPlace({ path, real }: Place): string {
  return path === undefined ? real : path || ".";
}
