/** What a command runs in turn: a wrapper's command, a shell's source, an interpreter's module or script. */
import { own } from "../../../../core/json.ts";
import { type Command, hasOption, type Operand, optionsNamed, valuesOf, valuesWithRole } from "../command.ts";
import { isOption } from "../flags.ts";
import { joinWords, literal, UNKNOWN, type Word } from "../types.ts";
import { keyOf } from "./names.ts";

export interface Launched {
  commands: Word[][];
  /** Shell source that it runs. */
  scripts: Word[];
  /** It adds nothing of its own, so a role needs to be allowed only what it runs. */
  isTransparent?: boolean;
  /** It only reads if what it runs only reads. */
  hasSameAccess?: boolean;
  /** What it runs matters to gates alone: it is a guess, or it does not touch the project's paths. */
  isForGatesOnly?: boolean;
  /** It is a shell that takes its source from standard input. */
  readsScript?: boolean;
  /** The `NAME=value` words before the command. */
  assignments?: Word[];
}

/** `piped` stands for what the previous command of the pipeline prints. */
type Launcher = (command: Command, piped: Word) => Launched | undefined;

const NOTHING = { commands: [], scripts: [] };

function isTransparent(command: Command, launchedWords: number): boolean {
  const { entry, options, words } = command;
  const flags = entry.runs?.transparentWith;
  const ownWords = words.slice(0, words.length - launchedWords);
  return (
    flags !== undefined &&
    optionsNamed(command, flags).length === options.length &&
    ownWords.every(({ known }) => known)
  );
}

/** The first word may be the value of a flag that the table lacks, and then the command starts later. */
function startsOf(words: Operand[]): Word[][] {
  const dashes = words.findIndex(({ text }) => text === "--");
  const afterValue = words.findIndex((word, index) => index > 0 && !isOption(word));
  if (!words[0]?.mayBeValue) return [words];
  return [
    words,
    ...(afterValue > 0 ? [words.slice(afterValue)] : []),
    ...(dashes > 0 ? [words.slice(dashes + 1)] : []),
  ];
}

function byTable(command: Command): Launched | undefined {
  const { runs } = command.entry;
  const scripts = valuesWithRole(command, "script");
  if (!runs) return scripts.length > 0 ? { commands: [], scripts } : undefined;
  const dashes = command.operands.findIndex(({ afterDashes }) => afterDashes);
  const operands = command.operands.slice(dashes < 0 ? runs.skip : Math.max(dashes, Math.min(runs.skip ?? 0, 1)));
  const transparent = isTransparent(command, operands.length);
  const common = {
    isTransparent: transparent,
    hasSameAccess: runs.sameAccess && scripts.length === 0,
    isForGatesOnly: runs.remote,
  };
  if (runs.joins) return { ...common, commands: [], scripts: operands.length > 0 ? [joinWords(operands)] : [] };
  const start = operands.findIndex(({ text }) => !/^[\w.]+=|^-$/.test(text));
  const words = start < 0 ? [] : operands.slice(start);
  const assignments = operands.slice(0, start < 0 ? undefined : start).filter(({ text }) => text !== "-");
  // `env -S` puts its operands after the text that it splits.
  if (scripts.length > 0)
    return {
      ...common,
      isTransparent: false,
      commands: [],
      scripts: scripts.map((script) => joinWords([script, ...operands])),
    };
  return { ...common, commands: transparent ? [words] : startsOf(words), scripts, assignments };
}

/** A script's name is a path, and not a program on the system. */
function asScript(words: Word[]): Word[] {
  return words.map((word, index) =>
    index > 0 || word.text.includes("/") ? word : { ...word, text: `./${word.text}` },
  );
}

const shell: Launcher = (command) => {
  const { operands } = command;
  const transparent = isTransparent(command, operands.length);
  if (hasOption(command, "-c")) return { commands: [], scripts: operands.slice(0, 1), isTransparent: transparent };
  if (operands.length === 0 && hasOption(command, "--version --help")) return undefined;
  if (operands.length === 0 || hasOption(command, "-s"))
    return { ...NOTHING, isTransparent: transparent, readsScript: true };
  // `bash deploy.sh` is `deploy.sh` as far as a gate is concerned.
  return hasOption(command, "-n") ? undefined : { commands: [asScript(operands)], scripts: [] };
};

const xargs: Launcher = (command, piped) => {
  const [slot] = valuesOf(command, "-I");
  const words: Word[] = command.operands.length > 0 ? command.operands : [literal("echo")];
  const fill = (word: Word): Word => {
    if (!slot || !word.text.includes(slot.text)) return word;
    return word.text === slot.text ? piped : { text: word.text.replaceAll(slot.text, UNKNOWN), known: false };
  };
  const commands = [slot ? words.map(fill) : [...words, piped]];
  return { commands, scripts: [], isTransparent: isTransparent(command, command.operands.length) };
};

/** The script that an interpreter runs is a program as far as a gate is concerned. */
const interpreter: Launcher = (command) => {
  if (hasOption(command, "-m")) return { commands: [command.operands], scripts: [], hasSameAccess: true };
  const hasCode = command.options.some(
    ({ name, value }) => value && /^-[cepr]$/.test(name) && !(name === "-r" && command.name !== "php"),
  );
  return hasCode ? undefined : { commands: [asScript(command.operands)], scripts: [], isForGatesOnly: true };
};

const eachOperandAsScript: Launcher = ({ operands }) => ({ commands: [], scripts: operands });
/** The words after the workspace's name are yarn's own. */
const yarnWorkspace: Launcher = ({ operands, entry }) => ({
  commands: [[literal("yarn"), ...operands.slice(entry.runs?.skip)]],
  scripts: [],
});

/** What the table's `runs` cannot say, by program and subcommand. */
export const SPECIAL_LAUNCHES: Record<string, Launcher> = {
  ...Object.fromEntries(
    ["sh", "bash", "dash", "zsh", "ksh", "ash", "fish", "csh", "tcsh", "mksh"].map((name) => [name, shell]),
  ),
  ...Object.fromEntries(["python", "node", "ruby", "php"].map((name) => [name, interpreter])),
  xargs,
  command: (command) => (hasOption(command, "-v -V") ? { ...NOTHING, isTransparent: true } : byTable(command)),
  trap: ({ operands }) => ({ commands: [], scripts: operands.slice(0, 1) }),
  alias: ({ operands }) => ({
    commands: [],
    scripts: operands.map((word) => ({ ...word, text: word.text.replace(/^[^=]*=/, "") })),
  }),
  ...Object.fromEntries(
    ["at", "batch"].map((name): [string, Launcher] => [name, () => ({ ...NOTHING, readsScript: true })]),
  ),
  "tmux send-keys": (command) => ({ commands: [], scripts: command.operands, isForGatesOnly: true }),
  concurrently: eachOperandAsScript,
  parallel: ({ operands }) => {
    const split = operands.findIndex(({ text }) => text === ":::");
    const template = joinWords(split < 0 ? operands : operands.slice(0, split));
    const fill = ({ text }: Word): Word => ({
      text: template.text.includes("{}") ? template.text.replaceAll("{}", text) : `${template.text} ${text}`,
      known: false,
    });
    return {
      commands: [],
      scripts: (split < 0 ? [{ text: UNKNOWN, known: false }] : operands.slice(split + 1)).map(fill),
    };
  },
  fd: ({ words }) => {
    const start = words.findIndex(({ text }) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(text));
    if (start < 0) return undefined;
    const found = { text: UNKNOWN, known: false, isName: true };
    const inner = words.slice(start + 1).map((word) => (word.text.includes("{") ? found : word));
    // After a semicolon, another command could follow.
    const isPlain = words.every(
      ({ known, text }, index) => known && text !== ";" && (index >= start || !/^-\w*[xX]|^--exec/.test(text)),
    );
    return { commands: [[...inner, found]], scripts: [], isTransparent: isPlain };
  },
  "yarn workspace": yarnWorkspace,
  "yarn workspaces foreach": yarnWorkspace,
};

export function launchedBy(command: Command, piped: Word): Launched | undefined {
  const { name, entries, operands } = command;
  if (entries.length > 0) return (own(SPECIAL_LAUNCHES, keyOf(command)) ?? byTable)(command, piped);
  // Each of git's subcommands is also a program of its own.
  if (name.startsWith("git-"))
    return {
      commands: [[literal("git"), literal(name.slice(4)), ...command.words.slice(1)]],
      scripts: [],
      isForGatesOnly: true,
    };
  // A program that the table lacks may well run what follows `--`.
  const afterDashes = operands.filter((operand) => operand.afterDashes);
  return afterDashes.length > 0 ? { commands: [afterDashes], scripts: [], isForGatesOnly: true } : undefined;
}
