/** Codex fills in no variable. It can only pass one on under its own name, or send one as a header. */
import type { Ir, McpServer } from "../../compiler/ir.ts";
import { VARIABLE } from "../../compiler/secrets.ts";
import type { JsonObject } from "../../core/json.ts";
import { plainEntry, serversFor, textsOf } from "../shared/servers.ts";

type Pair = [name: string, value: string];

function hasVariable(text: string): boolean {
  return text.search(VARIABLE) >= 0;
}

function table(key: string, pairs: Pair[]): JsonObject {
  return pairs.length > 0 ? { [key]: Object.fromEntries(pairs) } : {};
}

/** One word for `sh`, in which nothing but the variables is expanded. */
function shellWord(text: string): string {
  const quoted = (literal: string): string => literal.replace(/[\\"$`]/g, "\\$&");
  const pattern = new RegExp(`${VARIABLE.source}|[\\\\"$\`]`, "g");
  const word = text.replace(pattern, (whole, name, fallback) =>
    name ? `\${${name}${fallback ? `:-${quoted(fallback)}` : ""}}` : quoted(whole),
  );
  return `"${word}"`;
}

function local(server: McpServer & { type: "stdio" }): JsonObject {
  const { command, args, env } = server;
  const passed = textsOf(server).flatMap((text) => [...text.matchAll(VARIABLE)].map(([, name]) => name as string));
  const computed = Object.entries(env).filter(([name, value]) => hasVariable(value) && value !== `\${${name}}`);
  const script = [
    ...computed.map(([name, value]) => `${name}=${shellWord(value)}`),
    "exec",
    ...[command, ...args].map(shellWord),
  ];
  const needsShell = computed.length > 0 || [command, ...args].some(hasVariable);
  const literal = Object.entries(env).filter(([, value]) => !hasVariable(value));
  return {
    ...(needsShell ? { command: "sh", args: ["-c", script.join(" ")] } : { command, args }),
    ...(passed.length > 0 && { env_vars: [...new Set(passed)] }),
    ...table("env", literal),
  };
}

function variableIn(value: string): string | undefined {
  return /^\$\{(\w+)\}$/.exec(value)?.[1];
}

function bearerIn([name, value]: Pair): string | undefined {
  return /^authorization$/i.test(name) && value.startsWith("Bearer ") ? variableIn(value.slice(7)) : undefined;
}

function remote(server: McpServer & { type: "http" | "sse" }): JsonObject {
  const headers = Object.entries(server.headers);
  const [bearer] = headers.flatMap((header) => bearerIn(header) ?? []);
  const named = headers.flatMap(([name, value]): Pair[] => (variableIn(value) ? [[name, value.slice(2, -1)]] : []));
  const literal = headers.filter(([, value]) => !hasVariable(value));
  return {
    ...plainEntry({ ...server, headers: {} }),
    ...(bearer && { bearer_token_env_var: bearer }),
    ...table("http_headers", literal),
    ...table("env_http_headers", named),
  };
}

export function serverGap(server: McpServer): string | undefined {
  const leftOut = (what: string): string => `it cannot ${what}, so the server is left out`;
  if (server.type === "stdio") {
    const isOdd = ([name, value]: Pair): boolean => hasVariable(value) && !/^[A-Za-z_]\w*$/.test(name);
    return Object.entries(server.env).some(isOdd) ? leftOut("fill in a variable of such a name") : undefined;
  }
  if (server.type === "sse") return leftOut("speak SSE");
  const isMixed = (header: Pair): boolean => hasVariable(header[1]) && !variableIn(header[1]) && !bearerIn(header);
  return hasVariable(server.url) || Object.entries(server.headers).some(isMixed)
    ? leftOut("put a variable into an address or into a part of a header")
    : undefined;
}

export function serverTables(ir: Ir): Record<string, JsonObject> {
  const mcp = ir.mcp.filter((server) => !serverGap(server));
  return serversFor({ mcp }, "codex", (server) => (server.type === "stdio" ? local(server) : remote(server)));
}
