import * as z from "zod/mini";
import { hinted, jsonObject, mapOf, matching, optional, text, type Validated } from "./values.ts";

const value = hinted(z.union([z.string(), z.number(), z.boolean()]), `Give text, as in \`\${NAME}\`.`);
const variableName = matching(/^[A-Za-z_]\w*$/, "Give the name of a variable, never its value.");

export const MCP_SERVER_SCHEMA = z.strictObject({
  type: optional(z.enum(["stdio", "http", "sse"]), "The transport. Default: `stdio` for a command, `http` for a URL."),
  command: optional(text, "The program that is the server."),
  args: optional(z.array(value), "Its arguments."),
  env: optional(
    hinted(z.union([mapOf(value), z.array(variableName)]), "Map each name to a value, or list the names to pass on."),
    `Its variables, as a map or as a list of names to pass on. A secret is written as \`\${NAME}\`.`,
  ),
  url: optional(matching(/^(?:https?:\/\/|\$\{)\S+$/, "Give an http or https address."), "A remote server's address."),
  headers: optional(mapOf(value), `Its HTTP headers. A secret is written as \`\${NAME}\`.`),
  targets: optional(mapOf(jsonObject), "Extra fields for a host's own entry, by target."),
});

export type RawMcpServer = Validated<typeof MCP_SERVER_SCHEMA>;
