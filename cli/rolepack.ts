import { version } from "../package.json";
import { processTerminal, runProgram } from "../runtime-shim/cli/terminal.ts";
import { defineCommands } from "./project-commands.ts";

void runProgram(process.argv.slice(2), processTerminal(), (program, session) => {
  program
    .description("Compile a team of AI agents into each host's own files, and enforce its limits there.")
    .version(version);
  defineCommands(program, session);
}).then((exitCode) => {
  process.exitCode = exitCode;
  // Once nothing is left to do, freeing a large build's memory piece by piece is only a delay.
  process.once("beforeExit", () => process.exit());
});
