/** The entry of `.rolepack/shim.cjs`. Its arguments say whether it is a hook, the MCP server or the command line. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BORROWED, ROLEPACK_DIR } from "../core/names.ts";
import { asRefusal, wordRefusal } from "../core/refusal.ts";
import { loadBundle } from "./bundles.ts";
import { runShimCommand } from "./cli/cli.lazy.ts";
import type { CommandAdapter, CommandAnswer } from "./hook/events.ts";
import { runPipeline } from "./hook/pipeline.ts";
import { serveOperations, servePlugin } from "./mcp.lazy.ts";
import type { ServedCall } from "./operations/ticketed.ts";
import { answerPluginHook, answerPluginTool, type PluginShim } from "./plugin/plugin.lazy.ts";

export * from "./adapter-api.ts";
// The benchmarks and the crash tests call operations in a process of their own.
export { perform } from "./hook/engine.lazy.ts";
export { openProject } from "./project.ts";

/** Loads a host's adapter or plugin from the parts beside the shim. */
export function adapter<Part>(root: string, host: string): Part {
  if (!/^[a-z-]+$/.test(host)) throw new Error(`unknown host ${host}`);
  return loadBundle(join(root, ROLEPACK_DIR, "parts", `${host}.cjs`)) as Part;
}

function shimIn(folder: string): PluginShim {
  const adapterOf = (host: string): CommandAdapter<unknown> =>
    adapter<{ adapter: CommandAdapter<unknown> }>(folder, host).adapter;
  return { folder, adapterOf, runPipeline };
}

/** A plugin's server loads the shim anew for each call, and enters it here. */
export function answerServedCall(folder: string, call: ServedCall, host: string): string {
  return answerPluginTool(shimIn(folder), call, host);
}

function answerHook(root: string, [kind, host = "", argument]: string[]): CommandAnswer {
  const shim = shimIn(root);
  try {
    const payload = JSON.parse(readFileSync(0, "utf8").trimStart());
    if (kind === "plugin-hook") return answerPluginHook(shim, payload, host, argument);
    const borrower = shim.adapterOf(host).borrowerOf?.(payload);
    return runPipeline(shim.adapterOf(borrower ?? host), payload, { root, argument: borrower ? BORROWED : argument });
  } catch (error) {
    // There is no payload or no adapter, so the pipeline cannot answer in the host's own format.
    return { error: wordRefusal(asRefusal(error)) };
  }
}

function runHook(root: string, argv: string[]): void {
  const { output, error } = answerHook(root, argv);
  // Most calls pass in silence, and Node's orderly shutdown would only keep the host waiting.
  if (!output && error === undefined) process.exit(0);
  if (output) process.stdout.write(JSON.stringify(output));
  if (error === undefined) return;
  // Exit 2 with a reason is a refusal on every host that runs command hooks.
  process.stderr.write(error);
  process.exitCode = 2;
}

/** `root` holds the shim's own `.rolepack`. It is a project or, for the `plugin-` commands, a plugin. */
export function main(root: string, argv: string[]): void {
  if (argv[0] === "hook" || argv[0] === "plugin-hook") runHook(root, argv);
  else if (argv[0] === "mcp") serveOperations(root);
  else if (argv[0] === "plugin-mcp") servePlugin(root, argv[1] ?? "");
  else void runShimCommand(argv, root);
}

// The parts use what this file exports, so it has to have run to its end.
if (require.main === module) process.nextTick(main, dirname(__dirname), process.argv.slice(2));
