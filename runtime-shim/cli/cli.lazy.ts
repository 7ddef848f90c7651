import { defineTaskCommands } from "./task-commands.ts";
import { processTerminal, runProgram } from "./terminal.ts";

export async function runShimCommand(argv: string[], root: string): Promise<void> {
  process.exitCode = await runProgram(argv, { ...processTerminal(), root }, defineTaskCommands);
}
