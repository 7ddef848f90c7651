import { defineReportCommand, defineTryCommand } from "./policy-commands.ts";
import { defineTaskCommands } from "./task-commands.ts";
import { processTerminal, runProgram } from "./terminal.ts";

export async function runShimCommand(argv: string[], root: string): Promise<void> {
  process.exitCode = await runProgram(argv, { ...processTerminal(), root }, (program, session) => {
    defineTaskCommands(program, session);
    defineTryCommand(program, session);
    defineReportCommand(program, session);
  });
}
