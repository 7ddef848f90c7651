/** Matches places against a gate's globs, which may start in the project, in the home folder or at the root. */
import { sep } from "node:path";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { memoize, memoizeFor } from "../../core/memoize.ts";
import { contains, foldName, followLinks, homedir, relativeInside } from "../../core/paths.ts";
import { expandChoices, isExclusion, matchesList } from "../../core/wildcards.ts";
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

/** For each choice in a glob, the pieces of plain text that a matching path must hold. */
const plainPartsOf = memoize((glob): string[][] => {
  const isUnusual = /[[(\\|]|\{[^{}]*(?:\{|\.\.)/.test(glob);
  return isUnusual ? [[]] : expandChoices(glob.toLowerCase()).map((each) => each.match(/[^*?/~]+/g) ?? []);
});

interface Hints {
  choices: string[][];
  /** Finds the longest plain piece of any choice, in one pass over a path. */
  anyPiece: RegExp;
  /** All the globs, folded. */
  text: string;
}

const hintsOf = memoizeFor((globs: string[]): Hints => {
  const choices = globs.flatMap((glob) => (isExclusion(glob) ? [] : plainPartsOf(glob)));
  const longest = choices.map((parts) => parts.reduce((a, b) => (b.length > a.length ? b : a), ""));
  // No piece holds a `|`, a backslash, or a bracket that opens.
  const anyPiece = new RegExp(longest.join("|").replace(/[$^.+){}\]]/g, "\\$&"));
  return { choices, anyPiece, text: foldName(globs.join("\n")) };
});

function holdsParts(choices: string[][], lowered: string): boolean {
  return choices.some((parts) => parts.every((part) => lowered.includes(part)));
}

/** The names of one file, as `mayMatchPath` takes them. */
export function foldNames(named: string, real = named): string {
  return foldName(real === named ? named : `${named}\n${real}`);
}

/** False only if no glob could match. Most calls end here, and never load the matcher. */
export function mayMatchPath(globs: string[], folded: string): boolean {
  const { choices, anyPiece } = hintsOf(globs);
  return anyPiece.test(folded) && holdsParts(choices, folded);
}

/** False only if no glob leads through a folder of this name. */
export function mayLeadThrough(globs: string[], name: string): boolean {
  return hintsOf(globs).text.includes(foldName(name));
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
