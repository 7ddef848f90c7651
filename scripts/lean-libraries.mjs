/** Leaves out the library code that the shim never runs, but that a bundler cannot see to be unused in CommonJS. */
import { resolve } from "node:path";

/** fast-glob asks for an older picomatch, whose interface is the same. */
export const ALIASES = { picomatch: resolve(import.meta.dirname, "../node_modules/picomatch") };

const NEVER_RUN = [
  // Only the synchronous side of fast-glob is used.
  /node_modules.(?:fast-glob|@nodelib.fs\.\w+).out.(?:providers|readers|utils).(?:async|stream)\.js$/,
  // The shim answers requests, and sends none.
  /node_modules.json-rpc-2\.0.dist.(?:server-and-)?client\.js$/,
];

export const leanLibraries = {
  name: "lean-libraries",
  load: { filter: { id: NEVER_RUN }, handler: () => "module.exports = {};" },
  // The compiler refuses `format` in a field's schema, so no pattern for one is ever used.
  transform: {
    filter: { id: /node_modules.jsonschema.lib.helpers\.js$/ },
    handler: (code) => code.replace(/(?<=exports\.FORMAT_REGEXPS = )\{[\s\S]*?^\};/m, "{};"),
  },
};
