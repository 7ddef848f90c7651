/** Connects a role on a model API to the config's MCP servers, for the length of one step. */
import type { Client } from "@modelcontextprotocol/client";
import type { McpServer } from "../../compiler/ir.ts";
import { sha256 } from "../../core/hash.ts";
import type { JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";
import { allowsTool } from "../../runtime-shim/guard/limits.ts";
import { itemsOfServer } from "../host-trust.ts";
import { needsServer, serversOf } from "../mcp-servers.ts";
import { mask } from "../secrets.ts";
import { requireTrusted } from "../trust.ts";
import { newClient, transportOf } from "./mcp-client.lazy.ts";
import type { RoleRun } from "./role-run.ts";

const CONNECT_MS = 60_000;
const CALL_MS = 600_000;
/** The longest name that every provider takes for a tool. */
const NAME_CHARS = 64;
const LOG_CHARS = 400;

export interface McpTool {
  /** The name that the model knows it by. */
  name: string;
  origin: { server: string; tool: string };
  description: string;
  schema: JsonObject;
  /** Throws what the server reports as an error. */
  call(input: JsonObject): Promise<string>;
}

export interface Servers {
  tools: McpTool[];
  /** What the role is told of the servers that it has to do without. */
  notes: string[];
  close(): Promise<unknown>;
}

function nameOf(server: string, tool: string): string {
  const whole = `mcp__${server}__${tool}`;
  if (whole.length <= NAME_CHARS && /^[\w-]+$/.test(whole)) return whole;
  return `${whole.replace(/[^\w-]/g, "_").slice(0, NAME_CHARS - 9)}_${sha256(whole).slice(0, 8)}`;
}

async function callTool(client: Client, name: string, input: JsonObject, signal: AbortSignal): Promise<string> {
  const { content, structuredContent, isError } = await client.callTool(
    { name, arguments: input },
    { signal, timeout: CALL_MS },
  );
  const texts = content.map((part) => {
    if (part.type === "text") return part.text;
    if (part.type === "resource_link") return part.uri;
    return part.type === "resource" && "text" in part.resource ? part.resource.text : `[The ${part.type} is left out.]`;
  });
  const text = texts.join("\n") || JSON.stringify(structuredContent) || "";
  if (isError) throw new Error(text || "The tool reported an error.");
  return text;
}

async function toolsOf({ setup, role, signal }: RoleRun, server: McpServer, client: Client): Promise<McpTool[]> {
  let log = "";
  try {
    const transport = transportOf(setup, server, (text) => {
      log = (log + text).slice(-16 * LOG_CHARS);
    });
    await client.connect(transport, { signal, timeout: CONNECT_MS });
    const { tools } = await client.listTools(undefined, { signal, timeout: CONNECT_MS });
    return tools
      .filter(({ name }) => allowsTool(setup.ir, role, { kind: "mcp", server: server.name, tool: name }))
      .map(({ name, description = "", inputSchema }) => ({
        name: nameOf(server.name, name),
        origin: { server: server.name, tool: name },
        description: mask(setup, description),
        schema: JSON.parse(mask(setup, JSON.stringify(inputSchema))),
        call: (input) => callTool(client, name, input, signal),
      }));
  } catch (error) {
    const printed = mask(setup, log).trim().slice(-LOG_CHARS);
    throw new Error(`The MCP server ${server.name} is not available: ${messageOf(error)}. ${printed}`.trim());
  }
}

/** A server that fails ends the step if the role's `tools` name it. Any other is done without, as hosts do. */
export async function connectServers(roleRun: RoleRun): Promise<Servers> {
  const { setup, role } = roleRun;
  const wanted = serversOf(setup.ir, role);
  // An earlier step may have rewritten a server's script, which runs outside the sandbox.
  if (wanted.length > 0)
    requireTrusted(
      setup,
      wanted.flatMap((server) => itemsOfServer(setup, server)),
    );
  const connections = wanted.map((server) => ({ server, client: newClient() }));
  const close = (): Promise<unknown> => Promise.allSettled(connections.map(({ client }) => client.close()));
  const notes: string[] = [];
  try {
    const lists = connections.map(({ server, client }) =>
      toolsOf(roleRun, server, client).catch((error) => {
        if (needsServer(role, server)) throw error;
        notes.push(messageOf(error));
        return [];
      }),
    );
    return { tools: (await Promise.all(lists)).flat(), notes, close };
  } catch (error) {
    await close();
    throw error;
  }
}
