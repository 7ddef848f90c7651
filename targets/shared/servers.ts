/** The config's MCP servers, in the shape that most hosts have. */
import type { Ir, McpServer } from "../../compiler/ir.ts";
import { VARIABLE } from "../../compiler/secrets.ts";
import type { Entry } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";

/** How a host spells the variable of this name. */
type Spelling = (name: string) => string;

export const ENV_PREFIXED: Spelling = (name) => `\${env:${name}}`;
export const WITHOUT_DEFAULT: Spelling = (name) => `\${${name}}`;

export function textsOf(server: McpServer): string[] {
  return server.type === "stdio"
    ? [server.command, ...server.args, ...Object.values(server.env)]
    : [server.url, ...Object.values(server.headers)];
}

/** For a host that has no default for a variable. */
export function lostDefault(server: McpServer): string | undefined {
  const [variable] = textsOf(server).flatMap((text) => [...text.matchAll(VARIABLE)].filter((match) => match[2]));
  return variable && `it has no default for a variable, so \`${variable[1]}\` must be set`;
}

/** `command`, `args` and `env`, or `url` and `headers`. Empty ones are left out. */
export function plainEntry(server: McpServer, spell?: Spelling): JsonObject {
  const text = (value: string): string => (spell ? value.replace(VARIABLE, (_whole, name) => spell(name)) : value);
  const map = (key: string, values: Record<string, string>): JsonObject =>
    Object.keys(values).length > 0
      ? { [key]: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, text(value)])) }
      : {};
  return server.type === "stdio"
    ? { command: text(server.command), args: server.args.map(text), ...map("env", server.env) }
    : { url: text(server.url), ...map("headers", server.headers) };
}

/** For a host that takes an address for HTTP unless `transport` says otherwise. */
export function transportEntry(server: McpServer, spell: Spelling): JsonObject {
  return { ...plainEntry(server, spell), ...(server.type === "sse" && { transport: "sse" }) };
}

export function serversFor(
  { mcp }: Pick<Ir, "mcp">,
  target: string,
  shape: (server: McpServer) => JsonObject,
): Record<string, JsonObject> {
  return Object.fromEntries(mcp.map((server) => [server.name, { ...shape(server), ...server.targets[target] }]));
}

export function entriesUnder(key: string, servers: Record<string, JsonObject>): Entry[] {
  return Object.entries(servers).map(([name, value]) => ({ at: [key, name], value }));
}

/** Claude Code and Copilot read the same file, so they have to want the same entries. */
export function projectServers(ir: Ir): { path: string; entries: Entry[] } {
  const shape = (server: McpServer): JsonObject => ({
    type: server.type,
    ...plainEntry(server),
    ...server.targets.copilot,
  });
  return { path: ".mcp.json", entries: entriesUnder("mcpServers", serversFor(ir, "claude-code", shape)) };
}

/** For Gemini CLI and its forks, where `url` alone means SSE. */
export function httpUrlServers(ir: Ir, target: string): Entry[] {
  const shape = (server: McpServer): JsonObject => {
    const { url, ...rest } = plainEntry(server);
    return url === undefined ? rest : { [server.type === "sse" ? "url" : "httpUrl"]: url, ...rest };
  };
  return entriesUnder("mcpServers", serversFor(ir, target, shape));
}
