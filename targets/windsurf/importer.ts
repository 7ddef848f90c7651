import { editorServers, type HostSettings, permissionRules, toolFilters } from "../../compiler/import/host-settings.ts";
import { type Importer, limitsFromList, namesIn } from "../../compiler/import/limits.ts";
import { toolFor } from "../../compiler/lower/tools.ts";
import type { JsonObject } from "../../core/json.ts";

const OWN_NAMES = new Map([
  ["exec", "shell"],
  ["apply_patch", "write"],
  ["notebook_edit", "write"],
]);

function read(settings: JsonObject): HostSettings {
  const { mcpServers } = settings;
  return {
    servers: editorServers(mcpServers),
    rules: [...permissionRules(settings), ...toolFilters(mcpServers, "", "disabledTools")],
  };
}

export const importer: Importer = {
  folder: ".devin",
  olderFolders: [".windsurf"],
  commandFolder: "workflows",
  instructions: [".windsurfrules"],
  settings: [".devin/mcp_config.json", ".devin/config.json"].map((path) => ({ path, read })),
  recognises: () => false,
  listsTools: true,
  keys: ["tools", "permissions"],
  convert(fields, drop) {
    // An agent's own rules could take any right away, so it keeps only the one to read.
    if (fields.permissions) drop("permissions", "Every right but reading, since `permissions` narrows them,");
    const names = "tools" in fields ? namesIn(fields.tools) : ["*"];
    const limits = limitsFromList(names, (name) => OWN_NAMES.get(name) ?? toolFor(name), drop);
    return fields.permissions ? { tools: (limits.tools ?? ["read"]).filter((tool) => tool === "read") } : limits;
  },
};
