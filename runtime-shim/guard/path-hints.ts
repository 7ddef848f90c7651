/** Rules out, by plain text alone, that a gate's globs match a path. */
import { memoize, memoizeFor } from "../../core/memoize.ts";
import { foldName } from "../../core/paths.ts";
import { expandChoices, isExclusion } from "../../core/wildcards.ts";

/** For each choice in a glob, the pieces of plain text that a matching path must hold. */
export const plainPartsOf = memoize((glob): string[][] => {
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

export function holdsParts(choices: string[][], lowered: string): boolean {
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
