/** Reads files that git left with conflict markers, so that a build can replace the parts that are its own. */

/** The base version is there with `merge.conflictStyle=diff3`. */
const HUNK = /^<{7} .*\r?\n([\s\S]*?)(?:^\|{7}(?: .*)?\r?\n[\s\S]*?)?^={7}\r?\n([\s\S]*?)^>{7} .*(?:\r?\n|$)/gm;

export interface Hunk {
  start: number;
  end: number;
}

export function hunksIn(text: string): Hunk[] {
  return [...text.matchAll(HUNK)].map(({ index, 0: whole }) => ({ start: index, end: index + whole.length }));
}

/** Returns our version of the text and theirs, or undefined if it has no conflict. */
export function sidesOf(text: string): [ours: string, theirs: string] | undefined {
  return hunksIn(text).length > 0 ? [text.replace(HUNK, "$1"), text.replace(HUNK, "$2")] : undefined;
}
