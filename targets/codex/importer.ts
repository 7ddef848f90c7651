import { type Importer, narrowest, READ_ONLY } from "../../compiler/import/limits.ts";
import { valueAt } from "../shared/host.ts";

export const importer: Importer = {
  folder: ".codex",
  recognises: (fields, path) => /\.toml$/i.test(path) || "sandbox_mode" in fields,
  keys: ["sandbox_mode", "features", "web_search"],
  convert(fields, drop) {
    const { sandbox_mode: sandbox, web_search: search } = fields;
    if (sandbox !== undefined && sandbox !== "read-only")
      drop("sandbox_mode", "`sandbox_mode`, which has no effect on an agent,");
    return narrowest([
      sandbox === "read-only" ? READ_ONLY : {},
      valueAt(fields, "features", "shell_tool") === false ? { tools: ["read", "write", "web"] } : {},
      search === "disabled" ? { tools: ["read", "write", "shell"] } : {},
    ]);
  },
};
