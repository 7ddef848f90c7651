/** Which variables a narrowed shell may set. Most can change what a program runs, as `PATH` and `GIT_PAGER` do. */
import type { Word } from "./types.ts";

const HARMLESS =
  /^(?:LC_\w+|LANG|TZ|CI|NO_COLOR|FORCE_COLOR|COLUMNS|TERM|NODE_ENV|DEBUG|RUST_BACKTRACE|GIT_OPTIONAL_LOCKS|GIT_TERMINAL_PROMPT|CLICOLOR|LINES|PYTHON(?:DONTWRITEBYTECODE|UNBUFFERED))$/;
/** What the shell itself reads, and what a user's profile may well have exported. */
const SPECIAL =
  /PATH|PAGER|EDITOR|VISUAL|BROWSER|OPT|FLAGS|CONFIG|HOME|PROXY|LESS|ENV|SHELL|IGNORE|PWD|TMP|TEMP|RANDOM|CMD|COMMAND|ASKPASS|POSIX|^(?:IFS|PS\d|SECONDS|LINENO|FUNCNEST|GZIP|E?UID|PPID)$|^(?:BASH|GIT|GH|LD|DYLD|NODE|NPM|PYTHON|PERL|RUBY|JAVA|GO|CARGO|SSH|HIST|MAIL|COMP|XDG|TAR|AWK)/;

/** A shell variable that no program looks at. */
export function isLocalName(name: string): boolean {
  return (
    (/^[A-Z][A-Z0-9_]*$/.test(name) && !SPECIAL.test(name) && process.env[name] === undefined) ||
    (/^[a-z][a-z0-9_]*$/.test(name) && !/path$|proxy$|^npm_/.test(name))
  );
}

export function isHarmlessVariable(name: string, values: Word[], isExported: boolean): boolean {
  const pagesNothing =
    /^(?:GIT_|GH_)?PAGER$/.test(name) &&
    values.length === 1 &&
    values.every(({ known, text }) => known && /^(?:cat)?$/.test(text));
  return pagesNothing || HARMLESS.test(name) || (!isExported && isLocalName(name));
}
