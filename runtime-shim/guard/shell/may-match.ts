/** Holds a command against a gate's pattern, and rules most patterns out by their first two words. */
import { itemsOf } from "../../../core/items.ts";
import { memoize } from "../../../core/memoize.ts";
import type { Programs } from "../../../core/program.ts";
import type { Command } from "./command.ts";
import { type Matchable, SCRIPT_RUNNERS } from "./matchable.ts";
import { matchesWholePattern } from "./shell-details.lazy.ts";
import { UNKNOWN } from "./types.ts";

/** An entry that names one way to start a program means the program, however it is started. */
const LAUNCHER =
  /^(?:npx|pnpx|bunx|uvx|(?:npm|pnpm|yarn|bundle) (?:exec|dlx)|(?:uv|poetry|pipenv|pdm|pipx) run|python3? -m|php(?= artisan)|(?:(?:ba|z)?sh|python3?|node|ruby|php)(?= [\w./-]*(?:\/|\.[a-z]))) (?=[\w./])/;

/** Each launcher has one of these among its first two words, so most hooks are spared compiling `LAUNCHER`. */
const LAUNCH_WORDS = new Set(itemsOf("npx pnpx bunx uvx exec dlx run sh bash zsh python python3 node ruby php"));

/** Each of a line's commands is held against some hundred patterns, so a pattern's start is read once. */
const startOf = memoize((pattern) => {
  const words = pattern.toLowerCase().split(" ", 2);
  const program = words[0] as string;
  const verb = words[1] ?? "";
  const isSpliced = program.lastIndexOf("{") > 0 || (program.startsWith("{") && !program.endsWith("}"));
  const mayLaunch = LAUNCH_WORDS.has(program) || LAUNCH_WORDS.has(verb);
  return { launcher: mayLaunch ? LAUNCHER.exec(pattern)?.[0] : undefined, program, verb, isSpliced };
});

/** Whether a choice with a star, as in `{mkfs,mkfs.*}`, may name the program. Only the text before the star is looked at. */
function mayBeStarred(choices: string, spellings: string[]): boolean {
  if (["/", "\\", '"', "'"].some((each) => choices.includes(each))) return true;
  return choices
    .slice(choices.startsWith("{") ? 1 : 0)
    .split(",")
    .some(
      (choice) => choice.includes("*") && spellings.some((each) => each.startsWith(choice.split("*")[0] as string)),
    );
}

/** Returns true if the pattern plainly names another program or subcommand. That spares nearly every pattern its parse. */
function isAboutOther({ program, verb, isSpliced }: ReturnType<typeof startOf>, command: Command): boolean {
  const { name, spellings, verbSpellings, positionals } = command;
  if (isSpliced) return false;
  if (program.includes("*") && mayBeStarred(program, spellings)) return false;
  // These share their scripts, and npm takes the start of a subcommand for the whole.
  if (SCRIPT_RUNNERS.includes(name)) return !SCRIPT_RUNNERS.some((runner) => program.includes(runner));
  if (!spellings.some((spelling) => program.includes(spelling))) return true;
  // What stands between such a program and its subcommand is a leading option, unless it asks for help.
  if (verb.startsWith("-") && command.entries[0]?.leadingFlags !== undefined)
    return command.leadingOptions.length === 0 && /^--?[a-gi-z][\w-]*$/.test(verb);
  const first = positionals[0];
  if (!verbSpellings || !first?.known || first.mayBeValue || first.text.startsWith("+")) return false;
  return (
    /^(?:[a-z][a-z-]*|\{[a-z][a-z,-]*\})$/.test(verb) &&
    !verb.includes(",-") &&
    !verbSpellings.some((spelling) => verb.includes(spelling.toLowerCase()))
  );
}

/**
 * Whether the command may be what the pattern means. Help and dry runs are not.
 * With `isStrict`, it must surely be so: that is what an exception to a gate needs.
 */
export function mayMatchPattern(call: Matchable, pattern: string, programs: Programs, isStrict = false): boolean {
  const { command } = call;
  const isHidden = !isStrict && command.name.includes(UNKNOWN);
  const start = startOf(pattern);
  const { launcher } = start;
  if (launcher && mayMatchPattern(call, pattern.slice(launcher.length), programs, isStrict)) return true;
  return (isHidden || !isAboutOther(start, command)) && matchesWholePattern(call, pattern, programs, isStrict);
}
