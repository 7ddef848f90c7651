import { runInThisContext } from "node:vm";
import { errorCode } from "../../../core/disk.ts";
import { isInspection } from "./inspection.ts";
import { isSurelyRolepack, ownCommand } from "./own-commands.ts";
import { mayMatchPrefix, startsWithPrefix } from "./prefixes.ts";
import { type FileWrite, type Reading, showWords } from "./reading.ts";
import { Walker } from "./walk.ts";

const MAX_COMMAND_CHARS = 500_000;
const MAX_READING_MS = 3000;

export interface ShellCall {
  program: string;
  /** A short form for messages. */
  shown: string;
  /** False for a wrapper that only carries another call, and for what a launcher would run. */
  needsRight: boolean;
  inspects: boolean;
  own?: "read" | "build" | "forbidden";
  startsWith(prefix: string): boolean;
  mayMatch(prefix: string): boolean;
}

export interface ShellEffects {
  calls: ShellCall[];
  writes: FileWrite[];
  unresolved: string[];
  inlineCode: string[];
  documents: string[];
  interactive?: string;
  parseError?: string;
  isUnread: boolean;
}

/** Deep nesting and wide globs can take any time, in the parser and on the disk. Nothing means that it ran out. */
function readInTime(command: string, cwd: string): Reading | undefined {
  const read = (): Reading => new Walker(cwd).read(command);
  const slot = "rolepackReading";
  try {
    Object.assign(globalThis, { [slot]: read });
    return runInThisContext(`${slot}()`, { timeout: MAX_READING_MS });
  } catch (error) {
    if (errorCode(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    Reflect.deleteProperty(globalThis, slot);
  }
}

export function readShell(command: string, cwd: string): ShellEffects {
  const flaw =
    command.length > MAX_COMMAND_CHARS
      ? `it is longer than ${MAX_COMMAND_CHARS} characters`
      : command.includes("\0")
        ? "it holds a NUL"
        : undefined;
  const whole = flaw ? undefined : readInTime(command, cwd);
  const problem = flaw ?? (whole ? undefined : `it takes more than ${MAX_READING_MS / 1000} s to work out`);
  const { invocations, ...reading } = whole ?? new Walker(cwd).read("");
  const calls = invocations.map((invocation): ShellCall => {
    const own = ownCommand(invocation);
    return {
      program: invocation.program,
      shown: showWords(invocation.words),
      needsRight: invocation.layer === "plain",
      inspects: isInspection(invocation) || (own === "read" && isSurelyRolepack(invocation)),
      own,
      startsWith: (prefix) => startsWithPrefix(invocation, prefix),
      mayMatch: (prefix) => mayMatchPrefix(invocation, prefix),
    };
  });
  return { ...reading, calls, isUnread: !whole, parseError: problem ?? reading.parseError };
}
