/** How `shim.cjs` loads the shell parser. The cache is in this checkout only, and everything works without it. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cacheName, runScript, scriptOf } from "./compiled.ts";

let part: unknown;

export function shellPart(digest: string): unknown {
  const [filename, cache] = [join(__dirname, "parts/shell.cjs"), join(__dirname, "cache", cacheName("shell", digest))];
  const fromParts = ((name: string) => require(name.replace(/^\./, "./parts"))) as NodeJS.Require;
  part ??= existsSync(cache)
    ? runScript(scriptOf(filename, readFileSync(cache)), filename, fromParts)
    : require(filename);
  return part;
}
