/** Matches a command against a pack's patterns. An allowlist matches exactly; a gate matches whatever might be meant. */
import { wordsOfPattern } from "../../../core/command-pattern.ts";
import { expandHome } from "../../../core/paths.ts";
import type { Program, Programs } from "../../../core/program.ts";
import { expandChoices, matchesWildcard } from "../../../core/wildcards.ts";
import { asksForHelp, type Command, isDryRun, type Operand, type Option, parseCommand } from "./command.ts";
import { type Flag, findFlag } from "./flags.ts";
import { type Matchable, SCRIPT_RUNNERS } from "./matchable.ts";
import { findSubcommand, programName } from "./programs/table.ts";
import { literal, UNKNOWN, type Word } from "./types.ts";

const ACTION = /^(?:get|set|list|ls|describe|show|create|add|update|put|cp|login|logs|status|view|info)(?:-|$)/;

function withoutDot(text: string): string {
  return text.replace(/^\.\//, "");
}

export function startsWithPattern({ words }: Command, pattern: string): boolean {
  // `./run.sh` is the project's script and `run.sh` is not, but a longer path is the same either way.
  const bare = (text: string): string => (text.slice(2).includes("/") ? withoutDot(text) : text);
  return wordsOfPattern(pattern).every((expected, index) => {
    const word = words[index];
    if (expected === "*") return true;
    return word?.known && expandChoices(expected).some((choice) => matchesWildcard(bare(choice), bare(word.text)));
  });
}

/** A pattern with a wildcard ignores letter case, and one with a space also ignores how the text is spaced. */
function matchesWord(expected: string, { text }: Word): boolean {
  const plain = (path: string): string => withoutDot(expandHome(path)).replace(/(?<=.)\/$/, "");
  if (!expected.includes("*")) return plain(text) === plain(expected);
  return matchesWildcard(
    expandHome(expected).toLowerCase(),
    (expected.includes(" ") ? text.replace(/\s+/g, " ") : text).toLowerCase(),
  );
}

/** `isStrict`: a word that is not known is taken at its best guess. Otherwise it may be any plain name. */
function couldBe(expected: string, word: Word, isStrict: boolean): boolean {
  if (matchesWord(expected, word)) return true;
  if (word.known || isStrict || word.patterns || !/^\w[\w:-]*$/.test(expected)) return false;
  return !word.text.includes(UNKNOWN) || expected.startsWith(word.text.split(UNKNOWN)[0] as string);
}

/**
 * The pattern's subcommands must lead the command's positionals, though flags' values may stand between them. So must
 * its operands, where a subcommand could stand. Other operands need only come in order.
 */
function hasPositionals(pattern: Command, given: Operand[], isStrict: boolean): boolean {
  const expected = pattern.positionals.filter((word) => !isLoose(pattern, word));
  const leading = pattern.entries.length === 0 || pattern.entry.subcommands ? expected.length : pattern.verbs.length;
  let reached = new Set([0]);
  let hasAction = false;
  for (const word of given) {
    if (reached.has(expected.length)) break;
    const maySkip = word.mayBeValue || word.text.startsWith("+");
    // In `gcloud config set project $name`, the variable is what is acted on, and not another action.
    const isName = hasAction || word.mayBeValue === true;
    hasAction ||= ACTION.test(word.text);
    const next = new Set([...reached].filter((count) => maySkip || count >= leading));
    for (const count of reached) {
      const verb = pattern.verbs[count];
      const isVerb = verb !== undefined && findSubcommand(pattern.entries[count] as Program, word.text)?.name === verb;
      if (
        isVerb ||
        couldBe(
          verb ?? (expected[count] as Word).text,
          word,
          isStrict || (count >= leading && !pattern.entry.goals && (isName || !word.text.includes(UNKNOWN))),
        )
      )
        next.add(count + 1);
    }
    reached = next;
  }
  return reached.has(expected.length);
}

/** A phrase, or what may be a flag's value, is looked for in every argument and in the input. */
function isLoose(pattern: Command, word: Operand): boolean {
  return pattern.operands.includes(word) && (word.mayBeValue === true || /^\*.+\*$/.test(word.text));
}

function hasOption(
  options: Option[],
  { name, value }: Option,
  { flags, entries }: Command,
  given: Flag[] = [],
): boolean {
  // Without the table's word on it, `-f` is taken for the short form of `--force`.
  const names = !findFlag(flags, name) && /^(?:-f|--force)$/.test(name) ? ["-f", "--force"] : [name];
  if (entries[0]?.singleDash) names.push(name.startsWith("--") ? name.slice(1) : `-${name}`);
  // A pattern with a star in its flag or for its program has not been given the flag's name in the table.
  const spellingsOf = (option: Option): string[] => findFlag(given, option.name)?.spellings ?? [];
  return options.some(
    (option) =>
      (names.includes(option.name) ||
        [option.name, ...spellingsOf(option)].some((spelling) => matchesWildcard(name, spelling)) ||
        (name === "-f" && option.name === "--force-with-lease")) &&
      (!value ||
        (option.value !== undefined &&
          (matchesWord(value.text, option.value) ||
            option.value.text.toLowerCase() === value.text.toLowerCase() ||
            option.value.text === UNKNOWN))),
  );
}

function matchesParsed(pattern: Command, { command, input }: Matchable, isStrict: boolean): boolean {
  const onlyShows = (each: Command): boolean => asksForHelp(each) || isDryRun(each);
  if (
    !hasPositionals(pattern, command.positionals, isStrict) ||
    (!isStrict && onlyShows(command) && !onlyShows(pattern))
  )
    return false;
  const texts = [...command.operands, ...command.options.flatMap(({ value }) => value ?? []), ...input];
  return (
    pattern.options.every((option) => hasOption(command.options, option, pattern, command.flags)) &&
    pattern.leadingOptions.every((option) => hasOption(command.leadingOptions, option, pattern)) &&
    pattern.operands.every((word) => !isLoose(pattern, word) || texts.some((text) => matchesWord(word.text, text)))
  );
}

/** Every way to take one choice in each word. */
export function formsOf(words: string[]): string[][] {
  return words.reduce<string[][]>(
    (heads, word) => heads.flatMap((head) => expandChoices(word).map((each) => [...head, each])),
    [[]],
  );
}

function namesProgram(name: string, { spellings }: Command): boolean {
  const bare = programName(name);
  return spellings.some((spelling) => matchesWildcard(bare, spelling));
}

/** The full comparison, for a pattern that could not be ruled out by its start. */
export function matchesWholePattern(call: Matchable, pattern: string, programs: Programs, isStrict: boolean): boolean {
  const { command } = call;
  const isHidden = !isStrict && command.name.includes(UNKNOWN);
  const [names = "", ...rest] = wordsOfPattern(pattern);
  // Every package manager runs the same scripts.
  const runsScript = rest[0] === "run" && SCRIPT_RUNNERS.includes(command.name);
  return expandChoices(names).some((written) => {
    const name = runsScript && SCRIPT_RUNNERS.includes(written) ? command.name : written;
    if (!isHidden && !namesProgram(name, command)) return false;
    return formsOf([name, ...rest]).some((words) => {
      const parsed = parseCommand(words.map(literal), programs);
      if (!isHidden) return matchesParsed(parsed, call, isStrict);
      // A program that is not known could be this one, if its first argument says so.
      const guess = parseCommand([literal(name), ...command.words.slice(1).filter(({ known }) => known)], programs);
      const first = parsed.positionals[0]?.text;
      return (
        first !== undefined &&
        guess.positionals[0]?.text === first &&
        matchesParsed(parsed, { ...call, command: guess }, false)
      );
    });
  });
}
