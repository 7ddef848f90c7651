/** Compiling is most of what a short process does, so the package's build saves V8's code for the two that are often run. */
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

/** V8 checks a cache against its own version, but against the source only by length. So a cache's name holds a digest. */
export function cacheName(name: string, digest: string): string {
  return `${name}-${digest}-${process.versions.v8}.bin`;
}

export function scriptOf(filename: string, cachedData?: Buffer): Script {
  return new Script(`(function (module, require, __filename) {${readFileSync(filename, "utf8")}\n})`, {
    filename,
    cachedData,
  });
}

export function runScript(script: Script, filename: string, require: NodeJS.Require): unknown {
  const module = { exports: {} };
  script.runInThisContext()(module, require, filename);
  return module.exports;
}
