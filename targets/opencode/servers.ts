import type { Ir, McpServer } from "../../compiler/ir.ts";
import type { Entry } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { entriesUnder, plainEntry, serversFor } from "../shared/servers.ts";

function shape(server: McpServer): JsonObject {
  const { command = "", args = [], env, ...remote } = plainEntry(server, (name) => `{env:${name}}`);
  return server.type === "stdio"
    ? { type: "local", command: [command, args].flat(), ...(env && { environment: env }) }
    : { type: "remote", ...remote };
}

export function serverEntries(ir: Ir): Entry[] {
  return entriesUnder("mcp", serversFor(ir, "opencode", shape));
}
