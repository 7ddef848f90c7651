import { isInspection } from "./inspection.ts";
import { isSurelyRolepack, ownCommand } from "./own-commands.ts";
import { mayMatchPrefix, startsWithPrefix } from "./prefixes.ts";
import { type FileWrite, showWords } from "./reading.ts";
import { Walker } from "./walk.ts";

const MAX_COMMAND_CHARS = 500_000;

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
}

export function readShell(command: string, cwd: string): ShellEffects {
  const problem =
    command.length > MAX_COMMAND_CHARS
      ? `it is longer than ${MAX_COMMAND_CHARS} characters`
      : command.includes("\0")
        ? "it holds a NUL"
        : undefined;
  const { invocations, ...reading } = new Walker(cwd).read(problem ? "" : command);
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
  return { ...reading, calls, parseError: problem ?? reading.parseError };
}
