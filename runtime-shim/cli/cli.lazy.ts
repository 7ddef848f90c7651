import { existsSync } from "node:fs";
import { join } from "node:path";
import { PLUGIN_FILE } from "../../core/plugin.ts";
import { defineReportCommand, defineTryCommand } from "./policy-commands.ts";
import { defineTaskCommands } from "./task-commands.ts";
import { processTerminal, runProgram } from "./terminal.ts";

export async function runShimCommand(argv: string[], folder: string): Promise<void> {
  const place = existsSync(join(folder, PLUGIN_FILE)) ? { plugin: folder } : { root: folder };
  process.exitCode = await runProgram(argv, { ...processTerminal(), ...place }, (program, session) => {
    defineTaskCommands(program, session);
    defineTryCommand(program, session);
    defineReportCommand(program, session);
  });
}
