#!/usr/bin/env node
import { version } from "../package.json";
import { defineTaskCommands } from "../runtime-shim/cli/task-commands.ts";
import { processTerminal, runProgram } from "../runtime-shim/cli/terminal.ts";
import { defineProjectCommands } from "./project-commands.ts";

process.exitCode = await runProgram(process.argv.slice(2), processTerminal(), (program, session) => {
  program
    .description("Compile a team of AI agents into each host's own files, and enforce its limits there.")
    .version(version);
  defineProjectCommands(program, session);
  defineTaskCommands(program, session);
});
