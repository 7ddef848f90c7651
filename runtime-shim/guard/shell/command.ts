/** Sorts a command's words into subcommands, options and operands, by what the table says of its program. */

import { itemsOf } from "../../../core/items.ts";
import { own } from "../../../core/json.ts";
import type { Program, Programs } from "../../../core/program.ts";
import { type Flag, findFlag, flagsIn, isOption } from "./flags.ts";
import { findProgram, findSubcommand, programName } from "./programs/table.ts";
import type { Word } from "./types.ts";

export interface Option {
  /** The flag's name in the table, or else its spelling. */
  name: string;
  value?: Word;
  /** What the table says that the value is. */
  role?: string;
}

export interface Operand extends Word {
  /** It follows a flag that the table lacks, so it may be that flag's value. */
  mayBeValue?: boolean;
  afterDashes?: boolean;
}

export interface Command {
  /** The program as it was written, then its arguments. */
  words: Word[];
  /** The program's name in the table, or else its bare name. */
  name: string;
  /** Every name that the program goes by. */
  spellings: string[];
  /** The table's entries for the program and each subcommand. Empty for a program that the table lacks. */
  entries: Program[];
  /** The last of `entries`. */
  entry: Program;
  /** The subcommands, by their names in the table. */
  verbs: string[];
  /** Every name that the first subcommand goes by. */
  verbSpellings?: string[];
  /** The flags that hold after the last subcommand. */
  flags: Flag[];
  leadingOptions: Option[];
  options: Option[];
  /** The subcommands and the operands, in order. */
  positionals: Operand[];
  operands: Operand[];
}

/** The copies of a tool that a project installs for itself. */
const PROJECT_TOOL = /^(?:\.\/)?(?:(?:node_modules\/\.bin|\.?venv\/bin)\/[\w.-]+|mvnw|gradlew)$/;

/** Reads the options in one word. Returns true if the last of them took `next` as its value. */
function readOptions(command: Command, word: Word, next: Word | undefined, isLeading: boolean): boolean {
  const flags = isLeading ? flagsIn(command.entry.leadingFlags) : command.flags;
  const options = isLeading ? command.leadingOptions : command.options;
  const add = (spelling: string, flag: Flag | undefined, attached: string | undefined): boolean => {
    const takesNext = flag?.value !== undefined && attached === undefined;
    const value = attached === undefined ? (takesNext ? next : undefined) : { ...word, text: attached };
    const implied = own(command.entry.implies ?? {}, spelling);
    for (const name of implied ? itemsOf(implied) : [flag?.spellings[0] ?? spelling])
      options.push({ name, value, role: flag?.value });
    return takesNext;
  };
  const { text } = word;
  if (text.startsWith("--") || command.entries[0]?.singleDash) {
    const equals = text.indexOf("=");
    const written = equals < 0 ? text : text.slice(0, equals);
    const attached = equals < 0 ? undefined : text.slice(equals + 1);
    const withOneDash = command.entries[0]?.singleDash ? findFlag(flags, written.replace(/^--/, "-")) : undefined;
    return add(written, withOneDash ?? findFlag(flags, written), attached);
  }
  for (let at = 1; at < text.length; at++) {
    const spelling = `-${text[at]}`;
    const flag = findFlag(flags, spelling);
    const rest = text.slice(at + 1);
    if (flag?.value !== undefined || rest.startsWith("="))
      return add(spelling, flag, rest.replace(/^=/, "") || undefined);
    add(spelling, flag, undefined);
  }
  return false;
}

function enter(command: Command, entry: Program): void {
  command.entries.push(entry);
  command.entry = entry;
  command.flags = [...flagsIn(entry.flags), ...command.flags];
}

function readPositional(command: Command, operand: Operand): void {
  command.positionals.push(operand);
  const isFirst = command.operands.every(({ mayBeValue, text }) => mayBeValue || text.startsWith("+"));
  const subcommand = isFirst && operand.known ? findSubcommand(command.entry, operand.text) : undefined;
  if (!subcommand) return void command.operands.push(operand);
  command.verbSpellings ??= subcommand.spellings;
  command.verbs.push(subcommand.name);
  command.operands = [];
  enter(command, subcommand.program);
}

export function parseCommand(words: Word[], packPrograms: Programs): Command {
  const name = programName(words[0]?.text ?? "");
  const found = findProgram(name, packPrograms);
  const command: Command = {
    words,
    name: found?.name ?? name,
    spellings: found?.spellings ?? [name],
    entries: [],
    entry: {},
    verbs: [],
    flags: [],
    leadingOptions: [],
    options: [],
    positionals: [],
    operands: [],
  };
  if (found) enter(command, found.program);
  let [afterDashes, mayBeValue] = [false, false];
  for (let index = 1; index < words.length; index++) {
    const given = words[index] as Word;
    // The first word after `tar` is a cluster of flags, with a dash or without.
    const word =
      index === 1 && command.name === "tar" && !isOption(given) ? { ...given, text: `-${given.text}` } : given;
    const { runs, leadingFlags } = command.entry;
    // What follows the name of the command that a launcher runs belongs to that command.
    const isLaunched = runs !== undefined && command.operands.length > (runs.skip ?? 0);
    if (word.text === "--" && !afterDashes && !isLaunched) {
      [afterDashes, mayBeValue] = [true, false];
    } else if (afterDashes || isLaunched || !isOption(word)) {
      // A glob can give thousands of words, and a spread is many times slower than naming each field.
      const { text, known, isName, isSingle, patterns } = word;
      readPositional(command, { text, known, isName, isSingle, patterns, mayBeValue, afterDashes });
      mayBeValue = false;
    } else {
      const isLeading = leadingFlags !== undefined && word.text !== "--help" && word.text !== "-h";
      if (readOptions(command, word, words[index + 1], isLeading)) index++;
      const last = (isLeading ? command.leadingOptions : command.options).at(-1) as Option;
      mayBeValue = !last.value && !findFlag(isLeading ? flagsIn(leadingFlags) : command.flags, last.name);
    }
  }
  return command;
}

/** The options that are one of these flags, in any spelling. */
export function optionsNamed({ options, flags }: Command, list: string | undefined): Option[] {
  if (options.length === 0 || !list) return [];
  const names = itemsOf(list.replaceAll("|", " ")).map(
    (each) => flags.find(({ spellings }) => spellings.includes(each))?.spellings[0] ?? each,
  );
  return options.filter(({ name }) => names.includes(name));
}

export function hasOption(command: Command, list: string | undefined): boolean {
  return optionsNamed(command, list).length > 0;
}

export function valuesOf(command: Command, list: string): Word[] {
  return optionsNamed(command, list).flatMap(({ value }) => value ?? []);
}

export function valuesWithRole({ leadingOptions, options }: Command, role: string): Word[] {
  return [...leadingOptions, ...options].flatMap((option) => (option.role === role && option.value) || []);
}

export function endsWithOperands({ operands }: Command, args: Word[]): boolean {
  return operands.every(({ text }, index) => args.at(index - operands.length)?.text === text);
}

/** What the program and its subcommands say under one key, together. */
export function inherited({ entries }: Command, key: "unless" | "help" | "dryRun"): string {
  return entries.map((entry) => entry[key] ?? "").join(" ");
}

/** A program named by a path could be the agent's own script, unless the path is the system's. */
export function isSystemProgram({ words: [name] }: Command): boolean {
  return name?.known === true && /^(?:\/(?:usr\/(?:local\/)?)?s?bin\/)?(?:[a-z0-9][\w.+-]*|[:[.])$/.test(name.text);
}

/** Whether the word that names the program surely means the one in the table. */
export function isTrustedProgram(command: Command): boolean {
  const [name] = command.words;
  return isSystemProgram(command) || (name?.known === true && PROJECT_TOOL.test(name.text));
}

export function asksForHelp(command: Command): boolean {
  // Somebody's own script may ignore the flag and do its work.
  if (command.entries.length === 0 && !isSystemProgram(command)) return false;
  return hasOption(command, `--help ${inherited(command, "help")}`);
}

export function isDryRun(command: Command): boolean {
  const last = optionsNamed(command, inherited(command, "dryRun")).at(-1);
  if (!last || command.options.some(({ name }) => /^--no-dry/.test(name))) return false;
  const switchedOff = /^(?:false|none|0|no)$/;
  if (last.value) return last.value.known && !switchedOff.test(last.value.text);
  return !command.operands.some(({ text }) => text === "false");
}

/** The program and its subcommands, with none of its values. */
export function verbOf({ words, name, entries, entry, verbs, operands }: Command): string {
  if (entries.length === 0 && !words[0]?.known) return "…";
  const goals = operands.flatMap(({ text }) => (itemsOf(entry.goals).includes(text) ? text : []));
  return [entries.length > 0 ? programName(words[0]?.text ?? "") : name, ...verbs, ...goals].join(" ");
}
