import { version } from "../package.json";
import { processTerminal, runProgram } from "../runtime-shim/cli/terminal.ts";
import { defineCommands } from "./project-commands.ts";

const argv = process.argv.slice(2);

void runProgram(argv, processTerminal(), async (program, session) => {
  program
    .description("Compile a team of AI agents into each host's own files, and enforce its limits there.")
    .version(version);
  defineCommands(program, session);
  // The shim's commands bring the kernel and the guard with them, which a command such as `build` has no use for.
  if (!program.commands.some((command) => command.name() === argv[0]))
    (await import("./shim-commands.ts")).defineShimCommands(program, session);
}).then((exitCode) => {
  process.exitCode = exitCode;
  // Once nothing is left to do, freeing a large build's memory piece by piece is only a delay.
  process.once("beforeExit", () => process.exit());
});
