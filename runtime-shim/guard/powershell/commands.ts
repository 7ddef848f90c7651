/** Notes what one command does: a cmdlet through the POSIX commands that do the same, and a program as it is. */
import { own } from "../../../core/json.ts";
import type { Invocation } from "../shell/analysis.ts";
import type { Command } from "../shell/command.ts";
import type { ShellState } from "../shell/shell-state.ts";
import { type Access, literal, type Word } from "../shell/types.ts";
import { type Argument, type Bound, bind } from "./binding.ts";
import { CMDLETS, type Cmdlet } from "./cmdlets.ts";
import { checkType, isPlainMember } from "./dotnet.ts";
import { sourceOfCmd } from "./launch.ts";
import { ALSO_PROGRAMS, cmdletNamed, isIn, REPORTING, UNREAD } from "./names.ts";
import { outsideSubset, Unreadable } from "./syntax.ts";
import { guess, locationOf, SOMETHING, type Value } from "./values.ts";

/** What the reader of bash lends, so that both shells share one table of programs and one analysis. */
export interface Programs {
  state: ShellState;
  invoke(words: Word[], input: Word[]): Invocation | undefined;
  parse(words: Word[]): Command;
}

export interface Session extends Programs {
  /** Reads PowerShell source that a command runs. */
  run(source: Word): void;
}

export interface CommandCall {
  name: Value;
  /** The arguments as a cmdlet takes them, and as a program does. */
  args: (Argument & { isBlock?: boolean })[];
  words(): Word[];
  input?: Value[];
}

const ENVIRONMENT = /^env:[/\\]?/i;

function noteCmdlet(
  { state, parse }: Programs,
  words: Word[],
  access: Access | undefined,
  sameAs: Command[] = [],
): void {
  const layer = state.isImplied ? "implied" : "plain";
  state.analysis.invocations.push({ command: parse(words), input: [], layer, access, sameAs });
}

/** Notes a cmdlet or a method under its own name, with the effects and the access of the commands that do the same. */
export function noteSameAs(programs: Programs, words: Word[], lines: (string | Word)[][]): void {
  const inner: Invocation[] = [];
  programs.state.with({ isImplied: true }, () => {
    for (const line of lines) {
      const invocation = programs.invoke(
        line.map((word) => (typeof word === "string" ? literal(word) : word)),
        [],
      );
      if (invocation) inner.push(invocation);
    }
  });
  const accesses = inner.map(({ access }) => access);
  const access = accesses.includes(undefined) ? undefined : accesses.includes("fetch") ? "fetch" : "read";
  noteCmdlet(programs, words, access, inner.length === 1 ? inner.map(({ command }) => command) : []);
}

/** Returns true if all its paths are variables of the environment. */
function noteEnvironment(session: Session, name: string, { given, words }: Bound): boolean {
  const paths = given.get("Path") ?? given.get("LiteralPath") ?? [];
  const sets = /^(?:Set|New|Remove)-(?:Item|Content)$/.test(name);
  if (paths.length === 0 || !paths.every(({ text }) => ENVIRONMENT.test(text)) || !(sets || name.startsWith("Get-")))
    return false;
  for (const { text } of sets ? paths : [])
    session.state.setVariable(text.replace(ENVIRONMENT, ""), given.get("Value") ?? [], true);
  // Windows ignores the case of these names, and credentials have theirs in capitals.
  const names = paths.map(({ text }) => text.replace(ENVIRONMENT, "").toUpperCase() || "*");
  noteSameAs(session, [literal(name), ...words], sets ? [] : [["printenv", ...names]]);
  return true;
}

function runCmdlet(session: Session, name: string, cmdlet: Cmdlet, bound: Bound, input?: Value[]): Value[] {
  const { given, words } = bound;
  if (noteEnvironment(session, name, bound)) return [SOMETHING];
  if (name === "New-Object") checkType(given.get("TypeName")?.[0]?.text ?? "unknown");
  const call = { given, input, cwds: session.state.cwds };
  noteSameAs(session, [literal(name), ...words], given.has("WhatIf") ? [] : (cmdlet.sameAs?.(call) ?? []));
  if (name === "Invoke-Expression") for (const source of given.get("Command") ?? input ?? []) session.run(source);
  return cmdlet.output?.(call) ?? [SOMETHING];
}

function runReporting(session: Session, name: string, { args, input = [SOMETHING] }: CommandCall): Value[] {
  noteCmdlet(session, [literal(name)], "read");
  const values = args.flatMap((each) => each.values ?? []);
  if (name === "Write-Output" && args.every((each) => each.name === undefined)) return args.length > 0 ? values : input;
  if (name === "Get-Location") return locationOf(session.state);
  if (name === "Where-Object") return input.map(guess);
  if (name === "Select-Object") {
    const picksText = args.some((each) => /^exp/i.test(each.name ?? ""));
    return input.map((value) => ({ ...guess(value), isItem: value.isItem && !picksText }));
  }
  if (name !== "ForEach-Object") return [SOMETHING];
  // Any argument that is not a script block may name a member.
  const members = args.flatMap((each) => (each.isBlock ? [] : (each.values ?? [])));
  if (members.some(({ known, text }) => !known || !isPlainMember(text)))
    outsideSubset("`ForEach-Object` with this member");
  if (members.length === 0) return values.map(guess);
  return /^(?:FullName|Path)$/i.test(members[0]?.text ?? "")
    ? input.map((value) => ({ ...guess(value), isItem: false }))
    : [SOMETHING];
}

function runProgram(session: Session, { name, words, input = [] }: CommandCall): Value[] {
  // On Windows, `npm` and `npm.cmd` are one program.
  const text = name.text.replaceAll("\\", "/").replace(/^([\w-]+)\.(?:exe|cmd)$/i, "$1");
  const args = words();
  session.invoke(
    [{ ...name, text }, ...args],
    input.filter((value) => !value.isItem),
  );
  if (/(?:^|\/)cmd(?:\.exe)?$/i.test(text))
    session.state.with({ isImplied: true, folders: session.state.folders }, () => session.run(sourceOfCmd(args)));
  return [SOMETHING];
}

/** A script block, a long name after one dash, a list or a Windows path shows that no POSIX program is meant. */
function isOnlyForCmdlets({ isBlock, name = "", values = [] }: CommandCall["args"][number]): boolean {
  return isBlock === true || name.length > 4 || values.length > 1 || values.some(({ text }) => text.includes("\\"));
}

/** Returns what the command hands to the next one. */
export function runCommand(session: Session, call: CommandCall): Value[] {
  const written = call.name.text.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, "");
  const name = cmdletNamed(written) ?? Object.keys(CMDLETS).find((each) => each.toLowerCase() === written);
  if (/^(?:cd[.\\~]+|[a-z]:)$/.test(written) || (name && isIn(UNREAD, name))) outsideSubset(`\`${name ?? written}\``);
  if (!name) return runProgram(session, call);
  if (!call.name.known) session.state.unresolved("the name of a command is not plain text");
  if (isIn(REPORTING, name)) return runReporting(session, name, call);
  const cmdlet = own(CMDLETS, name);
  if (!cmdlet) return runProgram(session, { ...call, name: literal(name) });
  const bound = bind(cmdlet.parameters, call.args);
  const mayBeProgram = ALSO_PROGRAMS.test(written);
  if (typeof bound === "string") {
    if (mayBeProgram) return runProgram(session, call);
    throw new Unreadable(`\`${name}\` ${bound}`);
  }
  if (mayBeProgram && !call.args.some(isOnlyForCmdlets)) runProgram(session, call);
  return runCmdlet(session, name, cmdlet, bound, call.input);
}
