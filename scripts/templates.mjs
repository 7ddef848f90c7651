import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Handlebars from "handlebars";

/** A line `{{> name}}` is replaced by the template of that name, so that no partial has to be registered at run time. */
function withIncludes(path) {
  return readFileSync(path, "utf8").replace(/^\{\{> ([\w-]+)\}\}\r?\n/gm, (_line, name) =>
    withIncludes(join(dirname(path), `${name}.hbs`)),
  );
}

/** The module that an import of a `.hbs` file stands for. */
export function templateModule(path) {
  const spec = Handlebars.precompile(withIncludes(path), { noEscape: true, knownHelpersOnly: true });
  return `import Handlebars from "handlebars/dist/cjs/handlebars.runtime.js"; export default (Handlebars.default ?? Handlebars).template(${spec});`;
}
