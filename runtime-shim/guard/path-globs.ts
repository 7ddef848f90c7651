/** Matches places against a gate's globs, which may start in the project, in the home folder or at the root. */
import { sep } from "node:path";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { contains, foldName, homedir, relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { isExclusion, matchesList } from "../../core/wildcards.ts";
import { holdsParts, mayMatchPath, plainPartsOf } from "./path-hints.ts";
import type { Place } from "./paths.ts";

/** One name of a file, as each kind of glob would spell it. */
export interface Spelling {
  inProject?: string;
  inHome?: string;
  absolute: string;
}

let homes: string[] | undefined;

function spell(root: string, path: string): Spelling {
  if (homes?.[0] !== homedir()) homes = [homedir(), followLinks(homedir())];
  const inHome = homes.map((home) => relativeInside(home, path)).find((each) => each !== undefined);
  return { inProject: relativeInside(root, path), inHome, absolute: path.replaceAll(sep, "/") };
}

/** A link is matched by its own name and by where it leads. */
export function spellingsOf({ root, real, named }: Place): Spelling[] {
  return [...new Set([real, named])].map((path) => spell(root, path));
}

export function below({ inProject, inHome, absolute }: Spelling, path: string): Spelling {
  const join = (folder: string): string => (folder === "" ? path : `${folder.replace(/\/$/, "")}/${path}`);
  return {
    inProject: inProject === undefined ? undefined : join(inProject),
    inHome: inHome === undefined ? undefined : join(inHome),
    absolute: join(absolute),
  };
}

/** The glob and the path, both from the folder that the glob starts in. With `anywhere`, `**` reaches out of the project. */
function align(
  glob: string,
  { inProject, inHome, absolute }: Spelling,
  anywhere: boolean,
): [string, string | undefined] {
  if (glob.startsWith("~/")) return [glob.slice(2), inHome];
  if (glob.startsWith("/")) return [glob.slice(1), absolute.replace(/^\//, "")];
  return [glob, inProject ?? (anywhere && glob.startsWith("**/") ? absolute.replace(/^\//, "") : undefined)];
}

export function matchesSpelling(globs: string[], spelling: Spelling, anywhere: boolean): boolean {
  if (!mayMatchPath(globs, foldName(spelling.absolute))) return false;
  return matchesList(globs, (entry) => {
    const [glob, inner] = align(entry, spelling, anywhere);
    const path = inner?.normalize("NFC");
    const mayMatch = path !== undefined && holdsParts(plainPartsOf(glob), path.toLowerCase());
    return mayMatch && matchesGlobs([glob], path || ".", true);
  });
}

/** Whether the folder holds the fixed start of some glob, as `~` holds that of `~/.ssh/**`. */
export function holdsStartOf(globs: string[], spelling: Spelling): boolean {
  return globs.some((entry) => {
    const [glob, path] = align(entry, spelling, false);
    const start = glob.replace(/\/?[^/]*[*?[{].*$/, "");
    return !isExclusion(entry) && path !== undefined && start !== "" && contains(path, start);
  });
}
