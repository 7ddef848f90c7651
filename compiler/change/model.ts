/** Sets a category's model in the project's config, and builds. */
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { readText } from "../../core/disk.ts";
import { own } from "../../core/json.ts";
import { refuse } from "../../core/refusal.ts";
import { compileProject, type Toolchain } from "../compile.ts";
import type { Diagnostic } from "../diagnostics/report.ts";
import { configFilesIn } from "../load/config.ts";
import { editAndBuild } from "./edit.ts";
import { setInYaml } from "./yaml-edit.ts";

function withValue(name: string, text: string, keys: string[], value: string): string {
  const eol = /\r\n?/.exec(text)?.[0] ?? "\n";
  if (name.endsWith(".json")) {
    const path = name === "package.json" ? ["rolepack", ...keys] : keys;
    return applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2, eol } }));
  }
  return setInYaml(text, keys, value, eol);
}

export function setModel(
  cwd: string,
  toolchain: Toolchain,
  { category, target, model }: Record<"category" | "target" | "model", string>,
): Diagnostic[] {
  const { root, ir, diagnostics } = compileProject(cwd, toolchain);
  if (!ir) return diagnostics;
  const host = toolchain.targets.find(({ name }) => name === target && ir.targets.includes(name));
  if (!host || !own(ir.models, category))
    refuse("input-invalid", "The project has no such category or target.", "reload the page.");
  if (!/^\S+$/.test(model) || !host.acceptsModel(model))
    refuse("input-invalid", `${host.title} cannot be given "${model}".`, "name one of its own models.");
  const [name = ""] = configFilesIn(root);
  const path = join(root, name);
  const text = withValue(name, readText(path) ?? "", ["models", category, target], model);
  return editAndBuild(root, toolchain, new Map([[path, text]])).diagnostics;
}
