/** The MCP library is slow to load, so only a role that has a server pays for it. */
import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { McpServer } from "../../compiler/ir.ts";
import { fillVariables } from "../mcp-servers.ts";
import type { Setup } from "../setup.ts";

export function newClient(): Client {
  return new Client({ name: "rolepack", version: "1" });
}

/** A server gets the few variables that any program needs and those of its own entry, and so no provider's key. */
export function transportOf({ root, env }: Setup, server: McpServer, onLog: (text: string) => void): Transport {
  const fill = (text: string): string => fillVariables(text, env);
  const fillAll = (texts: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, fill(text)]));
  if (server.type === "stdio") {
    const transport = new StdioClientTransport({
      command: fill(server.command),
      args: server.args.map(fill),
      env: { ...fillAll(server.env), AI_AGENT: "rolepack" },
      cwd: root,
      stderr: "pipe",
    });
    transport.stderr?.on("data", (chunk) => onLog(String(chunk)));
    return transport;
  }
  const options = {
    requestInit: { headers: fillAll(server.headers) },
    // A redirect would carry the headers to an address that nobody trusted.
    fetch: (url: string | URL, init?: RequestInit) => fetch(url, { ...init, redirect: "manual" }),
  };
  return new (server.type === "sse" ? SSEClientTransport : StreamableHTTPClientTransport)(
    new URL(fill(server.url)),
    options,
  );
}
