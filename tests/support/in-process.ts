/** The command line, run in the test's own process, which spares it the start of Node and the loading of the code. */
import { defineCommands } from "../../cli/project-commands.ts";
import { defineShimCommands } from "../../cli/shim-commands.ts";
import { runProgram } from "../../runtime-shim/cli/terminal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];
let isTaken = false;

function defineEveryCommand(program, session) {
  defineCommands(program, session);
  defineShimCommands(program, session);
}

export function replaceEnvironment(env) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
}

/** Lends this process to a command, with the folder and the environment that one of its own would have. */
async function lendProcess(cwd, env, command) {
  if (isTaken) throw new Error("Commands that overlap need processes of their own.");
  const own = { cwd: process.cwd(), env: { ...process.env }, listeners: SIGNALS.flatMap((s) => process.listeners(s)) };
  process.chdir(cwd);
  replaceEnvironment(env);
  isTaken = true;
  try {
    return await command();
  } finally {
    isTaken = false;
    process.chdir(own.cwd);
    replaceEnvironment(own.env);
    for (const signal of SIGNALS)
      for (const listener of process.listeners(signal))
        if (!own.listeners.includes(listener)) process.off(signal, listener);
  }
}

/** Answers as `run` does for the built `rolepack`. */
export async function runInProcess(args, cwd, env) {
  const printed = { stdout: "", stderr: "" };
  const printTo = (stream) => (text) => {
    printed[stream] += text;
  };
  const terminal = { cwd, env, out: printTo("stdout"), err: printTo("stderr") };
  const status = await lendProcess(cwd, env, () => runProgram(args, terminal, defineEveryCommand));
  return { status, ...printed, ...(args.includes("--json") && JSON.parse(printed.stdout)) };
}
