/** Which variables a narrowed shell may set. Most can change what a program runs, as `PATH` and `GIT_PAGER` do. */
import type { Word } from "./types.ts";

const HARMLESS =
  /^(?:LC_\w+|LANG|TZ|CI|NO_COLOR|FORCE_COLOR|COLUMNS|TERM|NODE_ENV|DEBUG|RUST_BACKTRACE|PYTHON(?:DONTWRITEBYTECODE|UNBUFFERED))$/;
const SCRIPT_NAME =
  /^(?:[A-Z]|FILES?|DIR|BASE|HEAD|BRANCH|ROOT|REPO|SRC|SHA|COMMIT|COUNT|TOTAL|PATTERN|START|END|RESULT|OUT)$/;

/** A shell variable that no program looks at. */
export function isLocalName(name: string): boolean {
  return SCRIPT_NAME.test(name) || (/^[a-z][a-z0-9_]*$/.test(name) && !/path$|proxy$|^npm_/.test(name));
}

export function isHarmlessVariable(name: string, values: Word[], isExported: boolean): boolean {
  const pagesNothing =
    /^(?:GIT_|GH_)?PAGER$/.test(name) &&
    values.length === 1 &&
    values.every(({ known, text }) => known && /^(?:cat)?$/.test(text));
  return pagesNothing || HARMLESS.test(name) || (!isExported && isLocalName(name));
}
