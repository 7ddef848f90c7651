import { readFileSync } from "node:fs";
import Handlebars from "handlebars";

/** The module that an import of a `.hbs` file stands for. */
export function templateModule(path) {
  const spec = Handlebars.precompile(readFileSync(path, "utf8"), { noEscape: true, knownHelpersOnly: true });
  return `import Handlebars from "handlebars/dist/cjs/handlebars.runtime.js"; export default (Handlebars.default ?? Handlebars).template(${spec});`;
}
