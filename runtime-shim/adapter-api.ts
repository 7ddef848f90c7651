/** What a host's adapter may use. In a build, this is `.rolepack/shim.cjs`, and each adapter is a part beside it. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROLEPACK_DIR } from "../core/names.ts";
import { asRefusal } from "../core/refusal.ts";
import { runShimCommand } from "./cli/cli.lazy.ts";
import { runScript, scriptOf } from "./compiled.ts";
import { serveOperations } from "./mcp.lazy.ts";
import type { HookAdapter } from "./session/hosts.ts";

export type { Action } from "../core/action.ts";
export { readText } from "../core/disk.ts";
export { digest } from "../core/hash.ts";
export { HUMAN_COMMANDS } from "../core/names.ts";
export { asWindowsReadsIt } from "../core/paths.ts";
export { asRefusal, refuse } from "../core/refusal.ts";
export { shellQuote } from "../core/shell-quote.ts";
export type { Agent, Human } from "./kernel/state.ts";
export type { Reply } from "./operations/reply.ts";
export { openProject, type Project } from "./project.ts";
export * from "./session/actions.ts";
export {
  chatCommand,
  isOperation,
  lineToRun,
  observeChildEnd,
  observeChildStart,
  observeFailedStarts,
  observeResult,
  observeStart,
  observeStop,
  observeTurn,
  perform,
  replyText,
  toolDefinitions,
} from "./session/engine.lazy.ts";
export * from "./session/hosts.ts";
export { judge, type Ruling, taskOf, type Visit } from "./session/judge.ts";
export { Notes } from "./session/notes.ts";

const adapters = new Map<string, unknown>();

/** A host's adapter, from the parts beside the shim. */
export function adapter<Adapter>(root: string, host: string): Adapter {
  if (!/^[a-z-]+$/.test(host)) throw new Error(`unknown host ${host}`);
  // Node's own search for a module would be a good part of a hook's time.
  const path = join(root, ROLEPACK_DIR, "parts", `${host}.cjs`);
  const needed = ((name: string) => (name === "../shim.cjs" ? module.exports : require(name))) as NodeJS.Require;
  if (!adapters.has(path)) adapters.set(path, runScript(scriptOf(path), path, needed));
  return adapters.get(path) as Adapter;
}

/** `words` follow the host's name in the hook's command. */
function runHook(root: string, host = "", ...words: string[]): void {
  try {
    const payload = JSON.parse(readFileSync(0, "utf8").trimStart());
    const { output, refusal } = adapter<HookAdapter>(root, host).answerHook(root, payload, ...words);
    if (output) process.stdout.write(JSON.stringify(output));
    if (refusal) throw Object.assign(new Error(refusal), { name: "Refusal" });
  } catch (error) {
    // Exit 2 with a reason is a refusal on every host that runs command hooks.
    process.stderr.write(asRefusal(error).message);
    process.exitCode = 2;
  }
}

export function main(root: string, argv: string[]): void {
  if (argv[0] === "hook") runHook(root, ...argv.slice(1));
  else if (argv[0] === "mcp") serveOperations(root);
  else void runShimCommand(argv, root);
}

export { HIDDEN_VARIABLE, STEP_VARIABLE } from "../core/names.ts";
