/** What a chat command's text may hold besides prose. Each host spells these in its own way. */

export const ALL_ARGUMENTS = /\$ARGUMENTS\b/g;
/** The output of a shell command, as in !`git status`. */
export const SHELL_OUTPUT = /(?<=^|\s)!`([^`\n]+)`/g;

/** The first alternative passes over an awk program, whose `$1` is its own. A price such as `$1.50` is no argument. */
const WORD = /\bawk\b[^'\n]{0,80}'[^']*'|(?<!\\)\$(\d)(?!\w|[.,]\d)/g;
const CODE = /^[ \t]*(```|~~~)[\s\S]*?^[ \t]*\1|(?<!!)`[^`\n]+`|!`([^`\n]+)`/gm;

function numbersIn(text: string): number[] {
  return [...text.matchAll(WORD)].flatMap(([, digit]) => (digit ? Number(digit) : []));
}

/**
 * The numbers of the single words that a command takes, counted from `first` with no gap. A `$1` that stands only in
 * a sample of code is that code's own, unless the command says that it takes arguments and has no other place for them.
 */
export function wordsTaken(body: string, hasHint: boolean, first = 1): number[] {
  const takesCode = hasHint && body.search(ALL_ARGUMENTS) < 0;
  const prose = body.replace(CODE, (_code, _fence, shell = "") => ` ${shell} `);
  if (!takesCode && !numbersIn(prose).includes(first)) return [];
  const used = numbersIn(body);
  const taken: number[] = [];
  while (used.includes(first + taken.length)) taken.push(first + taken.length);
  return taken;
}

/** Adds `step` to the number of each of those words. */
export function renumbered(body: string, taken: number[], step: number): string {
  return body.replace(WORD, (whole, digit) => (taken.includes(Number(digit)) ? `$${Number(digit) + step}` : whole));
}
