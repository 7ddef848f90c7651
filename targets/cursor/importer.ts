import { editorServers, permissionRules } from "../../compiler/import/host-settings.ts";
import { type Importer, READ_ONLY } from "../../compiler/import/limits.ts";

export const importer: Importer = {
  folder: ".cursor",
  endings: /\.mdc$/i,
  instructions: [".cursorrules"],
  settings: [
    { path: ".cursor/mcp.json", read: ({ mcpServers }) => ({ servers: editorServers(mcpServers) }) },
    { path: ".cursor/cli.json", read: (settings) => ({ rules: permissionRules(settings) }) },
  ],
  recognises: (fields) => "readonly" in fields || "is_background" in fields,
  keys: ["readonly"],
  convert: ({ readonly = false }) => (/^(?:false|no|off|0)$/i.test(String(readonly)) ? {} : READ_ONLY),
};
