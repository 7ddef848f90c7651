import type { Ir, McpServer } from "../../compiler/ir.ts";
import type { Entry } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ENV_PREFIXED, entriesUnder, plainEntry, serversFor } from "../shared/servers.ts";

/** The host promises no working folder, so a path from the project's root has to say so. */
function shape(server: McpServer): JsonObject {
  if (server.type !== "stdio") return plainEntry(server, ENV_PREFIXED);
  const { command, args, ...rest } = plainEntry(server, ENV_PREFIXED);
  const [program = "", ...words] = [command, args]
    .flat()
    .map((word) => String(word).replace(/^\.(?=\/|$)/, `\${workspaceFolder}`));
  return { type: "stdio", command: program, args: words, ...rest };
}

export function serverEntries(ir: Ir): Entry[] {
  return entriesUnder("mcpServers", serversFor(ir, "cursor", shape));
}
