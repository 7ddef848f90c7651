/** The commands that `read` and `web` include: those that, with these arguments, change nothing. */

import { itemsOf } from "../../../core/items.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import {
  asksForHelp,
  type Command,
  endsWithOperands,
  hasOption,
  inherited,
  isTrustedProgram,
  optionsNamed,
} from "./command.ts";
import { couldBeFlag } from "./flags.ts";
import { findSubcommand } from "./programs/table.ts";
import { passesSpecialCheck } from "./shell-details.lazy.ts";
import { isSpecial } from "./special/names.ts";
import type { Access, Word } from "./types.ts";

/** Most of git's settings can name a program for it to run. */
function hasPlainLeadingOptions({ leadingOptions }: Command): boolean {
  return leadingOptions.every(({ name, value }) => {
    if (value && !value.known && !value.isSingle && !value.isName) return false;
    if (name === "-c")
      return /^(?:(?:color\.[\w.]+|core\.quotepath|diff\.(?:renames|noprefix))=\w+|core\.pager=(?:cat)?|safe\.directory=.*)$/is.test(
        value?.known ? value.text : "",
      );
    return ["-C", "-P", "-v", "--no-optional-locks", "--literal-pathspecs", "--git-dir", "--work-tree", "-H"].includes(
      name,
    );
  });
}

/** An unknown argument could be any flag. After `--` it cannot, unless the `--` is itself some flag's value. */
function hidesNoFlag({ options, leadingOptions }: Command, args: Word[]): boolean {
  const end = args.findIndex(({ text }, index) => text === "--" && !/^-[a-zA-Z]$/.test(args[index - 1]?.text ?? ""));
  const isValue = (word: Word): boolean => [...leadingOptions, ...options].some(({ value }) => value === word);
  return args
    .slice(0, end < 0 ? undefined : end)
    .every((word) => word.known || word.isName || (word.isSingle && isValue(word)));
}

/** Every argument is tried, because a flag that the table lacks can shift which of them are values. */
function hasBannedFlag(command: Command, args: Word[]): boolean {
  const banned = itemsOf(inherited(command, "unless")).flatMap(
    (flag) => command.flags.find(({ spellings }) => spellings.includes(flag))?.spellings ?? flag,
  );
  return args.some(({ text }) => banned.some((flag) => couldBeFlag(text, flag, command.entries[0]?.singleDash)));
}

function meetsConditions(command: Command, args: Word[]): boolean {
  const { entry, operands, options } = command;
  const { needs, only, maxOperands = Number.POSITIVE_INFINITY } = entry;
  const isNarrowed = inherited(command, "unless").trim() !== "" || (needs ?? only ?? entry.maxOperands) !== undefined;
  if (isNarrowed && !hidesNoFlag(command, args)) return false;
  // An unknown word may be several operands.
  if (entry.maxOperands !== undefined && operands.some(({ known, isSingle }) => !known && !isSingle)) return false;
  // Some programs take a flag that follows their input for the name of their output.
  if (entry.operands === "read write" && !endsWithOperands(command, args)) return false;
  const isThere = (need: string): boolean =>
    need.length > 1 && need.startsWith("-")
      ? hasOption(command, need)
      : operands.some(({ text }) => matchesWildcard(need, text));
  return (
    operands.length <= maxOperands &&
    !hasBannedFlag(command, args) &&
    (needs === undefined || itemsOf(needs).some(isThere)) &&
    (only === undefined || optionsNamed(command, only).length === options.length)
  );
}

/** In `npm --tag ls publish`, the word that looked like the subcommand was a value. */
function mayHaveOtherSubcommand({ positionals, entries, operands }: Command): boolean {
  return (
    positionals.slice(0, positionals.length - operands.length).some(({ mayBeValue }) => mayBeValue) &&
    operands.some(({ text }) => entries.some((entry) => findSubcommand(entry, text)))
  );
}

function onlyIntroducesItself(command: Command, args: Word[]): boolean {
  if (args.length !== command.verbs.length + 1 || !args.every(({ known }) => known)) return false;
  const [option] = [...command.leadingOptions, ...command.options];
  if (!option || option.value) return false;
  return args.at(-1)?.text === "--version"
    ? command.verbs.length === 0
    : asksForHelp(command) || isVersionFlag(command, option.name);
}

function isVersionFlag({ flags, verbs }: Command, name: string): boolean {
  return verbs.length === 0 && flags.some(({ spellings }) => spellings[0] === name && spellings.includes("--version"));
}

export function accessOf(command: Command): Access | undefined {
  const { entry, words } = command;
  const args = words.slice(1);
  if (!isTrustedProgram(command)) return undefined;
  if (onlyIntroducesItself(command, args)) return "read";
  if (!entry.access || !hasPlainLeadingOptions(command) || mayHaveOtherSubcommand(command)) return undefined;
  const isMet = meetsConditions(command, args) && (!isSpecial(command) || passesSpecialCheck(command, args));
  return isMet ? entry.access : undefined;
}
