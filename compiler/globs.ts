import { baseOfGlob, matchesGlobs } from "../core/globs.lazy.ts";

/** Returns false only if the fixed starts and ends of two globs show that no path could match both. */
export function mayOverlap(a: string, b: string): boolean {
  if (!/[*?[{]/.test(a)) return matchesGlobs([b], a, false);
  const [start, other] = [a, b].map((glob) => baseOfGlob(glob).replace(/(?<=.)$/, "/")) as [string, string];
  const [end, otherEnd] = [a, /[*?[{]/.test(b) ? b : "*"].map((glob) => glob.split(/[*?\]}]/).at(-1)) as [
    string,
    string,
  ];
  return (start.startsWith(other) || other.startsWith(start)) && (end.endsWith(otherEnd) || otherEnd.endsWith(end));
}
