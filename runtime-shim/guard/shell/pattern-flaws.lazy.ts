/** Finds the command patterns that could never stop anything. */
import { wordsOfPattern } from "../../../core/command-pattern.ts";
import type { Programs } from "../../../core/program.ts";
import { type Command, parseCommand } from "./command.ts";
import { findFlag } from "./flags.ts";
import { formsOf } from "./match.ts";
import { mayMatchPattern } from "./may-match.ts";
import { literal } from "./types.ts";

const NO_EXPRESSION = "an entry is a command's words, and not a regular expression";

function lettersOf(word: string): string {
  return [...word.toLowerCase()].sort().join("");
}

/** The same letters in another order, or the name with an inner letter dropped or a letter doubled. */
function isSlipOf(word: string, name: string): boolean {
  if (word === name || word.length < 3) return false;
  const variants = [...name].flatMap((letter, at) => [
    name.slice(0, at) + letter + name.slice(at),
    ...(at > 0 && at < name.length - 1 ? [name.slice(0, at) + name.slice(at + 1)] : []),
  ]);
  return variants.includes(word) || (word.length > 3 && lettersOf(name) === lettersOf(word));
}

function differsInOneLetter(word: string, name: string): boolean {
  return word.length === name.length && [...word].filter((letter, at) => letter !== name[at]).length === 1;
}

/** The table does not list every subcommand and flag, so only a near miss of one that it lists is a flaw. */
function flawOfCommand({ entry, operands, options, flags }: Command): string | undefined {
  const misspelling = (word: string, meant: string): string => `\`${word}\` looks like a misspelling of \`${meant}\``;
  const word = operands[0]?.text ?? "";
  const names = Object.keys(entry.subcommands ?? {}).flatMap((key) => key.split(/[\s|]+/));
  const meant = names.find((name) => isSlipOf(word, name));
  if (meant) return misspelling(word, meant);
  if (names.some((name) => word === `${name}.*`)) return NO_EXPRESSION;
  const longFlags = flags.flatMap(({ spellings }) => spellings).filter((each) => each.length > 6);
  for (const { name } of options.filter((option) => !findFlag(flags, option.name))) {
    const near = longFlags.find((each) => isSlipOf(name, each) || differsInOneLetter(name, each));
    if (near) return misspelling(name, near);
  }
  return undefined;
}

/** Returns why the pattern never matches, or undefined if it may. */
export function flawOfPattern(pattern: string, except: string[], programs: Programs): string | undefined {
  const commands = formsOf(wordsOfPattern(pattern)).map((words) => parseCommand(words.map(literal), programs));
  const flaw = /^\^|^\.\*|^\/[^/]* .*\/$/.test(pattern) ? NO_EXPRESSION : commands.map(flawOfCommand).find(Boolean);
  if (flaw) return flaw;
  const isExcepted = commands.every((command) =>
    except.some((each) => mayMatchPattern({ command, input: [] }, each, programs, true)),
  );
  return isExcepted ? "an exception takes all of it out again" : undefined;
}
