/** Where a host's file has the user's own entry for one of the config's MCP servers, a build leaves that entry alone. */
import { join } from "node:path";
import { digest } from "../../core/hash.ts";
import { type JsonObject, own } from "../../core/json.ts";
import { Report } from "../diagnostics/report.ts";
import type { Ir, McpServer } from "../ir.ts";
import type { Target } from "../target.ts";
import { MANIFEST, readManifest } from "../write/manifest.ts";
import { mapIn } from "./fields.ts";
import { importServer } from "./servers.ts";
import { readSettingsFile } from "./settings-files.ts";

function isSame(server: McpServer, entry: JsonObject): boolean {
  const { command, args = [], env = {}, url, headers = {} } = importServer(server.name, entry)?.server ?? {};
  return server.type === "stdio"
    ? digest([command ?? "", args, env]) === digest([server.command, server.args, server.env])
    : digest([url ?? "", headers]) === digest([server.url, server.headers]);
}

/** Returns the servers that the build writes for each target, and warns of an own entry that differs from the config. */
export function serversToBuild(root: string, ir: Ir, targets: Target[], report: Report): Map<string, McpServer[]> {
  if (ir.mcp.length === 0) return new Map();
  const { shared } = readManifest(root, MANIFEST, new Report());
  const serversOf = ({ importer }: Target): McpServer[] => {
    const files = (importer?.settings ?? []).flatMap(({ path, read, isEditors }) => {
      if (typeof path !== "string" || isEditors) return [];
      const file = readSettingsFile(join(root, path), own(shared, path)?.entries ?? []);
      return "problem" in file ? [] : { path, entries: read(file.settings).servers ?? {} };
    });
    return ir.mcp.filter((server) => {
      const { name } = server;
      const holding = files.filter(({ entries }) => own(entries, name) !== undefined);
      for (const { path, entries } of holding)
        if (!isSame(server, mapIn(entries[name]))) report.add("mcp-own-entry", path, { name });
      return holding.length === 0;
    });
  };
  return new Map(targets.map((target) => [target.name, serversOf(target)]));
}
