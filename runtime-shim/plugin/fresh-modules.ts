/**
 * A server lives as long as its session, while the project, the policy and the plugin itself change under it. So it
 * answers each call with modules that are read and run anew, and nothing that a module remembers outlives the call.
 * V8 keeps the compiled code of a source text that it has seen, which is what makes this cheap.
 */
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { runScript, scriptOf } from "../compiled.ts";

/** The host gives up on a hook after 30 s, but a server that is stuck would then block every later call too. */
const TIMEOUT_MS = 20_000;
const CALL = Symbol.for("rolepack.call");
const runCall = new Script(`globalThis[Symbol.for(${JSON.stringify(CALL.description)})]()`);

/** Loads the bundle at `entry`, and the parts that it asks for, into a registry that ends with `use`. */
export function withFreshModules<Exports, Result>(entry: string, use: (exports: Exports) => Result): Result {
  const loaded = new Map<string, unknown>();
  const load = (path: string): unknown => {
    const needed = (name: string): unknown => (name.startsWith(".") ? load(join(dirname(path), name)) : require(name));
    if (!loaded.has(path)) loaded.set(path, runScript(scriptOf(path), path, needed as NodeJS.Require));
    return loaded.get(path);
  };
  Object.assign(globalThis, { [CALL]: () => use(load(entry) as Exports) });
  return runCall.runInThisContext({ timeout: TIMEOUT_MS });
}
