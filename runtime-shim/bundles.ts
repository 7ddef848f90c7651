/** Runs the shim's files without Node's search for a module, which would be a good share of a hook's time. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { messageOf } from "../core/refusal.ts";

const loaded = new Map<string, unknown>();

function sourceOf(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    // With its code, the caller could take this for the absence of a file that it was looking for.
    throw new Error(messageOf(error));
  }
}

/** Reads and runs a file anew, and returns its exports. */
export function runBundle(path: string): unknown {
  const source = `(function (exports, require, module, __filename, __dirname) {${sourceOf(path)}\n})`;
  const folder = dirname(path);
  const needed = (name: string): unknown => {
    if (name === "../shim.cjs") return module.exports;
    return name.startsWith(".") ? loadBundle(join(folder, name)) : require(name);
  };
  // With no prototype it is a plain table to V8, which would otherwise make a new shape for each name.
  const own = { exports: Object.create(null) };
  new Script(source, { filename: path }).runInThisContext()(own.exports, needed, own, path, folder);
  return own.exports;
}

export function loadBundle(path: string): unknown {
  if (!loaded.has(path)) loaded.set(path, runBundle(path));
  return loaded.get(path);
}

type PartFunction = (...args: unknown[]) => unknown;

/** The build puts this in place of each function that is imported from `PART.lazy.ts`. @public */
export function fromPart(part: string, name: string): PartFunction {
  let loadedFunction: PartFunction | undefined;
  return (...args) => {
    loadedFunction ??= (loadBundle(join(__dirname, "parts", `${part}.cjs`)) as Record<string, PartFunction>)[name];
    return (loadedFunction as PartFunction)(...args);
  };
}
