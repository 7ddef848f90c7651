/** Finds the command patterns that could never stop anything. */
import { wordsOfPattern } from "../../../core/command-pattern.ts";
import type { Programs } from "../../../core/program.ts";
import { parseCommand } from "./command.ts";
import { formsOf, mayMatchPattern } from "./match.ts";
import { literal } from "./types.ts";

function lettersOf(word: string): string {
  return [...word.toLowerCase()].sort().join("");
}

/** Returns why the pattern never matches, or undefined if it may. */
export function flawOfPattern(pattern: string, except: string[], programs: Programs): string | undefined {
  const commands = formsOf(wordsOfPattern(pattern)).map((words) => parseCommand(words.map(literal), programs));
  for (const { entry, operands } of commands) {
    const word = operands[0]?.text ?? "";
    const names = Object.keys(entry.subcommands ?? {}).flatMap((key) => key.split(/[\s|]+/));
    const meant = word.length > 3 && names.find((name) => lettersOf(name) === lettersOf(word));
    if (meant) return `\`${word}\` looks like a misspelling of \`${meant}\``;
  }
  const isExcepted = commands.every((command) =>
    except.some((each) => mayMatchPattern({ command, input: [] }, each, programs, true)),
  );
  return isExcepted ? "an exception takes all of it out again" : undefined;
}
