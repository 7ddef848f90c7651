/** The commands that `read` and `web` include: those that, with these arguments, change nothing. */
import { own } from "../../../core/json.ts";
import { matchesWildcard } from "../../../core/wildcards.ts";
import { asksForHelp, type Command, hasOption, inherited, isSystemProgram, optionsNamed, valuesOf } from "./command.ts";
import { couldBeFlag } from "./flags.ts";
import { findSubcommand, itemsOf } from "./programs/table.ts";
import { awkOnlyPrints, perlOnlyPrints, sedOnlyPrints, sqlOnlyQueries } from "./scripts.lazy.ts";
import type { Access, Word } from "./types.ts";
import { isLocalName } from "./variables.ts";

type Check = (command: Command, args: Word[]) => boolean;

/** The copies of a tool that a project installs for itself. */
const PROJECT_TOOL = /^(?:\.\/)?(?:(?:node_modules\/\.bin|\.?venv\/bin)\/[\w.-]+|mvnw|gradlew)$/;
const CLOUD_QUERY = /^(?:list|ls|describe|show|get|info|status|wait)(?:-|$)/;

function allAre(args: Word[], pattern: RegExp): boolean {
  return args.every(({ known, text }) => known && pattern.test(text));
}

function scriptsOf(command: Command): Word[] {
  const given = valuesOf(command, "-e");
  return given.length > 0 ? given : command.operands.slice(0, 1);
}

function onlyGets(command: Command): boolean {
  return allAre(valuesOf(command, "-X"), /^(?:GET|HEAD)$/i);
}

function endsWithOperands({ operands }: Command, args: Word[]): boolean {
  return operands.every(({ text }, index) => args.at(index - operands.length)?.text === text);
}

const listsRefs: Check = (command) => command.operands.length === 0 || hasOption(command, "-l");
/** `-v` makes the shell evaluate a name, subscripts and all. */
const test: Check = (_command, args) =>
  args.every(({ known, isName, text }) => (known || isName) && text !== "-v" && text !== "-R") ||
  (args.length <= 3 && /^-[a-uw-z]$/.test(args[0]?.text ?? "") && args[1]?.isSingle === true) ||
  (args.length <= 4 &&
    allAre(args.slice(1, 2), /^(?:!?=+|-(?:eq|ne|[lg][te]))$/) &&
    args.every(({ known, isSingle }) => known || isSingle));
const api: Check = (command) =>
  onlyGets(command) && !hasOption(command, "--input") && (hasOption(command, "-X") || !hasOption(command, "-f -F"));
/** The action is the last word before the first flag, or is followed there by one name. */
const cloud: Check = ({ name, operands }, args) => {
  const path = operands.filter(({ mayBeValue }) => !mayBeValue).map(({ text }) => text);
  const action = name === "aws" ? path.slice(1, 2) : path.slice(-2);
  const changes = /^(?:create|delete|update|set|run|deploy|start|stop|ssh|add|remove|rm|get-credentials|get-object)$/;
  return (
    args.every(({ known }) => known) &&
    action.some((word) => CLOUD_QUERY.test(word)) &&
    !path.slice(name === "aws" ? 1 : -3).some((word) => changes.test(word)) &&
    (name !== "aws" || path.length === 2 || action[0] === "ls" || path[0] === "configure")
  );
};

/** What the table's keys cannot say, by program and subcommand. */
const CHECKS: Record<string, Check> = {
  sed: (command) => scriptsOf(command).every(({ known, text }) => known && sedOnlyPrints(text)),
  awk: (command) => scriptsOf(command).every(({ known, text }) => known && awkOnlyPrints(text)),
  sqlite3: ({ operands: [, ...sql] }) =>
    sql.length > 0 && sql.every(({ known, text }) => known && sqlOnlyQueries(text)),
  perl: (command) =>
    valuesOf(command, "-e").every(({ known, text }) => known && perlOnlyPrints(text)) &&
    allAre(command.operands, /^[\w./-]+$/),
  // The first word is a cluster of flags, with a dash or without.
  ...Object.fromEntries(
    ["jar", "ar"].map((name): [string, Check] => [
      name,
      (_command, args) => args.length > 0 && allAre(args.slice(0, 1), /^-?t[vf]*$/),
    ]),
  ),
  sysctl: ({ operands }) => allAre(operands, /^[\w.]+$/),
  dd: (_command, args) => allAre(args, /^\w+=/),
  export: ({ operands }) => operands.every(({ text }) => /^\w+=/.test(text)),
  test,
  "[": test,
  read: (_command, args) => args.every(({ known, text }) => known && (text === "-r" || isLocalName(text))),
  set: (_command, args) => allAre(args, /^(?:[-+][euxo]+|pipefail)$/),
  printf: (_command, [format]) =>
    format?.known === true && !format.text.startsWith("-") && !/%[^a-z%]*n/i.test(format.text.replace(/\\n/g, "x")),
  date: (command, args) =>
    args.every((word) => word.known || word.isName) &&
    allAre(command.operands, /^\+/) &&
    args.every(
      ({ text }) =>
        !text.startsWith("-") || /^(?:-[uR]+$|-u?I\w*$|-[dr]|--(?:utc|iso-8601|rfc-\w+|date|reference)\b)/.test(text),
    ),
  curl: (command) => onlyGets(command) && valuesOf(command, "-w").every(({ text }) => !text.includes("%output")),
  "git branch": listsRefs,
  "git tag": listsRefs,
  "git reflog": ({ operands }) =>
    operands.every(({ known, text }) => known && !/^(?:expire|delete|drop|write)$/.test(text)),
  // Whatever follows the key is a value, even if it looks like a flag.
  "git config": (command, args) =>
    endsWithOperands(command, args) &&
    (hasOption(command, "-l --get --get-all --get-regexp --get-urlmatch") ||
      (command.operands.length === 1 && allAre(command.operands, /^\w+\.\S+$/))),
  "gh api": api,
  "glab api": api,
  ...Object.fromEntries(["aws", "gcloud", "az", "doctl", "hcloud", "eksctl"].map((name) => [name, cloud])),
};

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

/** Whether the word that names the program surely means the one in the table. */
export function isTrustedProgram(command: Command): boolean {
  const [name] = command.words;
  return isSystemProgram(command) || (name?.known === true && PROJECT_TOOL.test(name.text));
}

export function accessOf(command: Command): Access | undefined {
  const { name, verbs, entry, words } = command;
  const args = words.slice(1);
  if (!isTrustedProgram(command)) return undefined;
  if (onlyIntroducesItself(command, args)) return "read";
  if (!entry.access || !hasPlainLeadingOptions(command) || mayHaveOtherSubcommand(command)) return undefined;
  const check = own(CHECKS, [name, ...verbs].join(" "));
  return meetsConditions(command, args) && (check?.(command, args) ?? true) ? entry.access : undefined;
}
