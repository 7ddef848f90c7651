/** The guard's one way into this folder: what a shell command line would do. */
import { runInThisContext } from "node:vm";
import { errorCode } from "../../../core/disk.ts";
import type { Programs } from "../../../core/program.ts";
import { type Analysis, emptyAnalysis, type Invocation } from "./analysis.ts";
import { type Command, verbOf } from "./command.ts";
import { mayMatchPattern } from "./may-match.ts";
import { isSurelyRolepack, ownCommand } from "./own-commands.ts";
import { programName } from "./programs/table.ts";
import { extendsCheck, printsCredential, startsWithPattern } from "./shell-details.lazy.ts";
import { showWords } from "./types.ts";
import { analyse, analyseQuickly } from "./walk.ts";

const MAX_COMMAND_CHARS = 500_000;
const MAX_ANALYSIS_MS = 3000;

export interface ShellCall {
  program: string;
  /** The program and its subcommands, with none of its values: `git push`. */
  verb: string;
  /** A short form for messages. */
  shown: string;
  /** False for a wrapper that only carries another call, and for what a launcher would run. */
  needsRight: boolean;
  /** It changes nothing, and keeps to this machine. */
  inspects: boolean;
  /** It changes nothing, but asks the network. */
  fetches: boolean;
  own?: "read" | "build" | "forbidden";
  /** Its words start as the pattern's do. */
  startsWith(pattern: string): boolean;
  /** It may be what the pattern means, however it is spelt. */
  mayMatch(pattern: string): boolean;
  /** It is what the pattern means, whatever its unknown words turn out to be. */
  surelyMatches(pattern: string): boolean;
  /** It is one of the commands in this check, perhaps with more arguments. */
  isPartOf(check: string): boolean;
}

export interface ShellEffects extends Omit<Analysis, "invocations"> {
  calls: ShellCall[];
  /** The command was not looked at, because it is too large or too slow to work out. */
  isUnread: boolean;
  /** It would print a credential that is in one of the environment's variables. */
  printsCredential: boolean;
}

function mayPrintVariables({ command: { name, words } }: Invocation): boolean {
  if (name === "echo" || name === "printf") return words.some(({ known }) => !known);
  return ["env", "printenv", "set", "export", "declare", "typeset"].includes(name);
}

/** Deep nesting and wide globs can take any time, in the parser and on the disk. Undefined means that it ran out. */
function analyseInTime(work: () => Analysis): Analysis | undefined {
  const slot = "rolepackAnalysis";
  try {
    Object.assign(globalThis, { [slot]: work });
    return runInThisContext(`${slot}()`, { timeout: MAX_ANALYSIS_MS });
  } catch (error) {
    if (errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}

function callOf(invocation: Invocation, programs: Programs, commandsOf: (check: string) => Command[]): ShellCall {
  const { command, layer, access, sameAs = [] } = invocation;
  const own = ownCommand(command);
  return {
    program: programName(command.words[0]?.text ?? ""),
    get verb() {
      return verbOf(command);
    },
    get shown() {
      return showWords(command.words);
    },
    needsRight: layer === "plain",
    inspects: own ? own === "read" && isSurelyRolepack(command) : access === "read",
    fetches: access === "fetch",
    own,
    startsWith: (pattern) => [command, ...sameAs].some((each) => startsWithPattern(each, pattern)),
    mayMatch: (pattern) => mayMatchPattern(invocation, pattern, programs),
    surelyMatches: (pattern) => mayMatchPattern(invocation, pattern, programs, true),
    isPartOf: (check) => commandsOf(check).some((each) => extendsCheck(command, each)),
  };
}

/** `programs` are those that the pack adds to the table. */
export function readShell(command: string, cwd: string, programs: Programs = {}, isPowerShell = false): ShellEffects {
  const flaw =
    command.length > MAX_COMMAND_CHARS
      ? `it is longer than ${MAX_COMMAND_CHARS} characters`
      : command.includes("\0")
        ? "it holds a NUL"
        : undefined;
  const quick = flaw || isPowerShell ? undefined : analyseQuickly(command, cwd, programs);
  const whole = flaw ? undefined : (quick ?? analyseInTime(() => analyse(command, cwd, programs, isPowerShell)));
  const problem = flaw ?? (whole ? undefined : `it takes more than ${MAX_ANALYSIS_MS / 1000} s to work out`);
  const { invocations, ...analysis } = whole ?? emptyAnalysis();
  const checks = new Map<string, Command[]>();
  const commandsOf = (check: string): Command[] => {
    const commands =
      checks.get(check) ??
      analyse(check, cwd, programs).invocations.flatMap((each) => (each.layer === "plain" ? each.command : []));
    checks.set(check, commands);
    return commands;
  };
  const calls = invocations.map((invocation) => callOf(invocation, programs, commandsOf));
  return {
    ...analysis,
    calls,
    isUnread: !whole,
    parseError: problem ?? analysis.parseError,
    printsCredential: invocations.filter(mayPrintVariables).some(printsCredential),
  };
}
