/** Runs a bundled part without Node's module search, which would be a good share of a hook's time. */
import { readFileSync } from "node:fs";
import { Script } from "node:vm";

export function scriptOf(filename: string): Script {
  return new Script(`(function (exports, require, module, __filename) {${readFileSync(filename, "utf8")}\n})`, {
    filename,
  });
}

export function runScript(script: Script, filename: string, require: NodeJS.Require): unknown {
  const module = { exports: {} };
  script.runInThisContext()(module.exports, require, module, filename);
  return module.exports;
}
