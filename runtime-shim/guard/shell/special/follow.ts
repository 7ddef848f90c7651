/** Follows what a command runs in turn: a wrapper's command, inline code, a git alias, a package's script. */
import { listFolder } from "../../../../core/disk.ts";
import { shellQuote } from "../../../../core/shell-quote.ts";
import type { Invocation } from "../analysis.ts";
import { type Command, hasOption, isTrustedProgram, parseCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { isFolder } from "../folders.ts";
import { isInterpreter } from "../interactive.ts";
import { effectsOfInlineCode } from "../scripts.lazy.ts";
import type { ShellState } from "../shell-state.ts";
import { type Access, literal, UNKNOWN, type Word } from "../types.ts";
import { writesOf } from "../writes.ts";
import { commandsOfFind, foundWord } from "./find.ts";
import { aliasSetBy, commitsCheckedOut, expandGitAlias, plainerGitCommand, restoreByRedirection } from "./git.ts";
import { type Launched, launchedBy } from "./launch.ts";
import { packageScriptsOf, plainerPackageCommands } from "./package-scripts.ts";
import { effectsOnFound, specialWritesOf } from "./writes.ts";

/** These run their command in the shell itself, so its `cd` lasts. */
const IN_SAME_SHELL = ["eval", "command", "builtin", "time"];
const FOR_GATES = { isImplied: true, isForGatesOnly: true };

/** Stands for each word that a command prints, as `xargs` would take it. */
function outputOf(upstream: Invocation | undefined, { cwds }: ShellState): Word {
  const unknown = { text: UNKNOWN, known: false };
  if (!upstream) return unknown;
  const { name, verbs, words, operands } = upstream.command;
  const args = words.slice(1);
  if (name === "find") return args.some(({ text }) => /^-(?:printf|exec|ok)/.test(text)) ? unknown : foundWord(args);
  if (name === "echo" && operands.length === 1) return { text: (operands[0] as Word).text, known: false };
  const listsFiles =
    /^(?:fd|git ls-files)$/.test([name, ...verbs].join(" ")) ||
    (name === "ls" && args.every(({ text }) => text === "-1" || !text.startsWith("-"))) ||
    hasOption(upstream.command, name === "git" ? "--name-only" : "--files-with-matches --files");
  const hasFlagLikeName = (): boolean =>
    cwds.some((cwd) => !isFolder(cwd) || listFolder(cwd).some((entry) => /(?:^|\s)-/.test(entry)));
  const listsElsewhere = name === "ls" && operands.some(({ text }) => !/\.\w+$/.test(text));
  return listsFiles && !listsElsewhere && !hasFlagLikeName() ? { ...unknown, isName: true } : unknown;
}

/** A command that `find` runs changes what `find` selects. */
function followFind(context: Context, { words }: Command): void {
  const { state } = context;
  const args = words.slice(1);
  for (const inner of commandsOfFind(args)) {
    const command = parseCommand(inner, state.programs);
    const effects = writesOf(
      command,
      specialWritesOf(command, () => false),
    ).filter(({ path }) => !path.known);
    const removes = effects.some(({ entry }) => entry);
    if (effects.length > 0) for (const effect of effectsOnFound(args, removes)) state.noteWrite(effect);
    const { removals } = state.analysis;
    const noted = removals.length;
    state.nested(() => context.invoke({ ...context, upstream: undefined }, inner, []));
    // What the inner command removes is that selection, and not some unknown folder.
    removals.splice(noted, removals.length, ...removals.slice(noted).filter(({ path }) => path.text !== UNKNOWN));
  }
}

/** `find … | xargs rm` removes what `find -delete` would. */
function followFoundInto({ state, upstream }: Context, inner: Invocation[]): void {
  if (upstream?.command.name !== "find" || !inner.some(({ command }) => command.entry.operands === "remove")) return;
  state.with(FOR_GATES, () => {
    for (const effect of effectsOnFound(upstream.command.words.slice(1), true)) state.noteWrite(effect);
  });
}

/** Returns the invocations of the commands that it names. */
function followLaunch(context: Context, { command, input, layer }: Invocation, launched: Launched): Invocation[] {
  const { state } = context;
  const inner: Invocation[] = [];
  const changes = {
    isImplied: state.isImplied || layer !== "carrier",
    isForGatesOnly: state.isForGatesOnly || launched.isForGatesOnly === true,
    ...(!IN_SAME_SHELL.includes(command.name) && { folders: state.folders }),
  };
  state.with(changes, () => {
    for (const word of launched.assignments ?? []) state.exportVariable(word);
    for (const words of launched.commands)
      state.nested(() => inner.push(...[context.invoke(context, words, input) ?? []].flat()));
    const fed = input.length > 0 ? input : [{ text: "", known: false }];
    for (const { text, known } of [...launched.scripts, ...(launched.readsScript ? fed : [])]) {
      if (!known) {
        state.runsUnseenSource = true;
        state.unresolved(`what \`${command.name}\` would run is not plain text`);
      }
      context.script(text);
    }
  });
  return inner;
}

function followInlineCode(context: Context, { command, input }: Invocation): void {
  const { state } = context;
  const args = command.words.slice(1);
  const hasCode = args.some(({ text }) => /^(?:-\w*[ecpr]|--eval(?:=.*)?|--print|eval|-command)$/is.test(text));
  const isAwk = command.name === "awk";
  const programs = (isAwk ? command.operands.slice(0, 1) : [...(hasCode ? args : []), ...input]).map(
    ({ text }) => text,
  );
  if (!state.isForGatesOnly) state.analysis.inlineCode.push(...programs);
  for (const code of programs) {
    const { scripts, commands, reads } = effectsOfInlineCode(code, ["perl", "ruby", "php"].includes(command.name));
    state.noteReads(reads.map((path) => ({ path: literal(path) })));
    state.with({ ...FOR_GATES, folders: state.folders }, () => {
      for (const source of scripts) context.script(source);
      for (const words of commands) state.nested(() => context.invoke(context, words, []));
    });
  }
}

function withArguments(source: string, args: Word[]): string {
  return [source, ...args.map(({ text }) => (text.includes(UNKNOWN) ? text : shellQuote(text)))].join(" ");
}

/** Walks source that a name stands for, unless the same source was already walked in the same folder. */
function followOnce(context: Context, source: string): void {
  const { followed, cwds } = context.state;
  const key = JSON.stringify([cwds, source]);
  if (followed.has(key)) return;
  followed.add(key);
  context.script(source);
}

function followGit(context: Context, invocation: Invocation): void {
  const { state } = context;
  const { command } = invocation;
  const setting = aliasSetBy(command);
  if (setting) state.gitSettings.push(setting);
  const plainer = plainerGitCommand(command, state.cwds);
  if (plainer && !invocation.access && !hasOption(command, "--help -h"))
    state.with({ isImplied: true }, () => context.invoke(context, plainer, []));
  if (!plainer && !hasOption(command, "--help -h"))
    state.analysis.checkouts.push(...commitsCheckedOut(command).map((commit) => ({ commit, cwds: state.cwds })));
  const overwritten = state.analysis.removals.flatMap(({ path, discards }) =>
    discards === "content" ? path.text : [],
  );
  const restore = restoreByRedirection(command, overwritten);
  if (restore) state.with(FOR_GATES, () => context.invoke(context, restore, []));
  const name = command.operands[0]?.text;
  const args = command.words.slice(command.words.findLastIndex(({ text }) => text === name) + 1);
  for (const alias of expandGitAlias(command, state.cwds, state.gitSettings))
    state.with({ ...FOR_GATES, folders: state.folders }, () => followOnce(context, withArguments(alias, args)));
}

function followPackageScripts(context: Context, command: Command): void {
  const { state } = context;
  if (hasOption(command, "--help")) return;
  for (const { source, cwd, args } of packageScriptsOf(command, state.cwds))
    state.with({ ...FOR_GATES, folders: { cwds: [cwd], lost: false } }, () =>
      followOnce(context, withArguments(source, args)),
    );
  for (const words of plainerPackageCommands(command))
    state.with(FOR_GATES, () => state.nested(() => context.invoke(context, words, [])));
}

/** A launcher such as `python -m` reads if its one command is a known program that reads. */
function accessThrough({ command }: Invocation, inner: Invocation[]): Access | undefined {
  const [only] = inner;
  const isPlain = command.options.every(({ name }) => ["-m", "-u", "-B", "-I", "--no-install"].includes(name));
  return inner.length === 1 && only?.command.entries.length && isPlain && isTrustedProgram(command)
    ? only.access
    : undefined;
}

export function launchOf({ upstream, state }: Context, command: Command): Launched | undefined {
  return launchedBy(command, command.name === "xargs" ? outputOf(upstream, state) : literal(""));
}

export function follow(context: Context, invocation: Invocation, launched: Launched | undefined): void {
  const { command } = invocation;
  const { name } = command;
  if (isInterpreter(name) || (name === "awk" && !invocation.access)) followInlineCode(context, invocation);
  if (name === "git") followGit(context, invocation);
  if (name === "find") followFind(context, command);
  followPackageScripts(context, command);
  if (!launched) return;
  const inner = followLaunch(context, invocation, launched);
  if (name === "xargs") followFoundInto(context, inner);
  if (launched.hasSameAccess) invocation.access ??= accessThrough(invocation, inner);
}
