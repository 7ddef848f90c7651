/** Notes what one simple command does, and has whatever it runs in turn followed. */
import { homedir } from "../../../core/paths.ts";
import type { Programs } from "../powershell/commands.ts";
import { followPowerShell } from "../powershell/powershell.lazy.ts";
import { accessOf } from "./access.ts";
import type { Invocation } from "./analysis.ts";
import { type Command, hasOption, isSystemProgram, parseCommand, valuesWithRole } from "./command.ts";
import type { Context } from "./context.ts";
import { addImpliedGitOptions } from "./git-options.ts";
import { isInterpreter, relaysInput, takesTypedCommands } from "./interactive.ts";
import { readsOf, urlsOf } from "./reads.ts";
import { follow, launchOf, specialReadsOf, specialWritesOf } from "./shell-details.lazy.ts";
import { isSpecial } from "./special/names.ts";
import { joinWords, literal, showWords, UNKNOWN, type Word } from "./types.ts";
import { writesOf } from "./writes.ts";

const DECLARES = ["export", "declare", "typeset", "local", "readonly"];

function noteShellChanges({ state }: Context, { name, operands }: Command): void {
  if (name === "cd" || name === "pushd") {
    const [target = literal(homedir())] = operands;
    state.changeFolder(target.text === "-" ? undefined : target);
  }
  if (name === "popd") state.changeFolder(undefined);
  if (DECLARES.includes(name)) for (const word of operands) state.exportVariable(word);
  if (name === "read") for (const { text } of operands) state.setVariable(text, [], false);
}

function noteFiles({ state }: Context, command: Command): void {
  const isKnownBetter = isSpecial(command);
  for (const effect of writesOf(command, isKnownBetter ? specialWritesOf(command, state.isFolder) : []))
    state.noteWrite(effect);
  state.noteReads(readsOf(command, isKnownBetter ? specialReadsOf(command) : undefined));
  if (!state.isForGatesOnly) state.analysis.urls.push(...urlsOf(command));
}

/** The text that the previous command of a pipeline would print, if it only prints what the line shows. */
function printedBy(upstream: Invocation | undefined): Word[] {
  if (upstream?.command.name === "cat") return upstream.input;
  if (upstream?.command.name === "base64" && hasOption(upstream.command, "-d -D --decode"))
    return upstream.input.map(({ text }) => ({ text: Buffer.from(text, "base64").toString(), known: false }));
  return upstream && ["echo", "printf"].includes(upstream.command.name)
    ? [{ ...joinWords(upstream.command.operands), known: false }]
    : [];
}

/** Whether the table says all about the command, and has it start nothing else as long as it only reads. */
function startsNothing(command: Command): boolean {
  const { name, entries, entry } = command;
  const mayLaunch = entries.length === 0 || entry.runs !== undefined || valuesWithRole(command, "script").length > 0;
  return !mayLaunch && !isSpecial(command) && !isInterpreter(name);
}

export function lentToPowerShell({ state, script }: Pick<Context, "state" | "script">): Programs {
  return {
    state,
    invoke: (words, input) => invoke({ state, script, invoke }, words, input),
    parse: (words) => parseCommand(words, state.programs),
  };
}

export function invoke(context: Context, words: Word[], redirected: Word[]): Invocation | undefined {
  const { state } = context;
  const [first] = words;
  if (!first) return undefined;
  const command = parseCommand(words, state.programs);
  const { name } = command;
  if (name === "git") addImpliedGitOptions(command, (each) => state.variable(each));
  const plainAccess = startsNothing(command) ? accessOf(command) : undefined;
  const mayRunOthers = plainAccess === undefined;
  if (mayRunOthers && !state.mayTakeLong()) return undefined;
  const launched = mayRunOthers ? launchOf(context, command) : undefined;
  const isCarrier = launched?.isTransparent === true && isSystemProgram(command);
  const invocation: Invocation = {
    command,
    input: redirected.length > 0 ? redirected : printedBy(context.upstream),
    layer: state.isImplied ? "implied" : isCarrier ? "carrier" : "plain",
    access: plainAccess ?? accessOf(command),
    isShown: !state.isCaptured && !state.isForGatesOnly,
  };
  state.analysis.invocations.push(invocation);
  if (!first.known) state.unresolved(`the program of \`${showWords(words)}\` is not plain text`);
  const sourcesText = name === "source" && command.operands.some(({ text }) => /^\/dev\/|^\0$/.test(text));
  if (sourcesText || (first.text.includes(UNKNOWN) && words.length === 1)) state.runsUnseenSource = true;
  if (!state.isForGatesOnly) {
    if (!state.isFed && relaysInput(command)) state.readsKeyboard = true;
    if (takesTypedCommands(command, state.isFed && !state.readsKeyboard)) state.analysis.interactive ??= `\`${name}\``;
  }
  noteShellChanges(context, command);
  const folders = valuesWithRole(command, "cwd");
  state.with(folders.length > 0 ? { folders: state.folders } : {}, () => {
    for (const folder of folders) state.changeFolder(folder);
    if (name === "pwsh") return followPowerShell(lentToPowerShell(context), invocation, isSystemProgram(command));
    noteFiles(context, command);
    if (mayRunOthers) follow(context, invocation, launched);
  });
  return invocation;
}
