/**
 * A server lives as long as its session, while the project, the policy and the plugin itself change under it. So it
 * answers each call with modules that are read and run anew, and nothing that a module remembers outlives the call.
 * V8 keeps the compiled code of a source text that it has seen, which is what makes this cheap.
 */
import { Script } from "node:vm";
import { runBundle } from "../bundles.ts";

/** The host gives up on a hook after 30 s, but a server that is stuck would then block every later call too. */
const TIMEOUT_MS = 20_000;
const CALL = Symbol.for("rolepack.call");
const runCall = new Script(`globalThis[Symbol.for(${JSON.stringify(CALL.description)})]()`);

/** Runs the shim at `entry` anew. The parts that it loads are its own, so they end with `use` too. */
export function withFreshModules<Exports, Result>(entry: string, use: (exports: Exports) => Result): Result {
  Object.assign(globalThis, { [CALL]: () => use(runBundle(entry) as Exports) });
  return runCall.runInThisContext({ timeout: TIMEOUT_MS });
}
