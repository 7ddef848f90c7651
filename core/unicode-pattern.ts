import { memoize } from "./memoize.ts";

/** What each of Unicode's classes holds of ASCII. */
const IN_ASCII: Record<string, string> = { L: "A-Za-z", N: "0-9", M: "", Cf: "", Pi: "", Pf: "", Pd: "\\-" };

/**
 * A regular expression with Unicode's classes. Unicode's tables take about a millisecond each time that one is
 * parsed or compiled, so a text in ASCII gets an expression without them. Each `\p{…}` must stand in square brackets.
 */
export function unicodePattern(source: string): Pick<RegExp, "test" | "exec"> {
  const compiled = memoize((each) => new RegExp(each, "u"));
  const inAscii = source.replace(/\\p\{(\w+)\}/g, (whole, name) => IN_ASCII[name] ?? whole);
  const suiting = (text: string): RegExp => compiled(/[^\0-\x7f]/.test(text) ? source : inAscii);
  return { test: (text) => suiting(text).test(text), exec: (text) => suiting(text).exec(text) };
}
