/** What a run needs to know of the config's MCP servers before it connects to one. */
import type { Ir, McpServer, Role } from "../compiler/ir.ts";
import { holdsSecret, VARIABLE } from "../compiler/secrets.ts";
import { namesAction } from "../core/action.ts";
import { hasTool } from "../core/policy.ts";
import { isExclusion } from "../core/wildcards.ts";
import type { Env } from "./setup.ts";

/** Each text of a server's entry, with the variable, header or flag that it is given for. */
function textsOf(server: McpServer): [label: string, text: string][] {
  if (server.type !== "stdio") return [["", server.url], ...Object.entries(server.headers)];
  const words = [server.command, ...server.args];
  return [
    ...words.map((word, index): [string, string] => [words[index - 1] ?? "", word]),
    ...Object.entries(server.env),
  ];
}

export function fillVariables(text: string, env: Env): string {
  return text.replace(VARIABLE, (_whole, name: string, fallback?: string) => {
    const value = env[name]?.trim() || fallback;
    if (value === undefined) throw new Error(`${name} is not set`);
    return value;
  });
}

/** The variables that hand a server a credential. A setting, such as a folder or a region, is none. */
export function serverSecretNames({ mcp }: Ir, env: Env): string[] {
  return mcp.flatMap(textsOf).flatMap(([label, text]) =>
    [...text.matchAll(VARIABLE)].flatMap(({ 1: name = "", index }) => {
      const value = env[name] ?? "";
      const before = /([\w-]+)[=:] ?(?:\w+ )?$/.exec(text.slice(0, index))?.[1] ?? "";
      const labels = [name, before, label.startsWith("-") || !label.includes("/") ? label : ""];
      return value !== "" && name !== "PWD" && labels.some((each) => holdsSecret(each, value)) ? name : [];
    }),
  );
}

function namesServer(entries: string[], server: string): boolean {
  const action = { kind: "mcp", server, tool: "any" } as const;
  return entries.some((entry) => !isExclusion(entry) && namesAction(entry.replace(/\/.*/, ""), action));
}

/** Whether the role's `tools` ask for this very server, so that it cannot work without it. */
export function needsServer({ tools = [] }: Role, { name }: McpServer): boolean {
  const named = tools.filter((entry) => !/^[^/]*\*/.test(entry));
  return namesServer(named, name);
}

/** The servers of which the role may be allowed some tool. No other is started for it. */
export function serversOf({ mcp, readOnlyTools }: Ir, role: Role): McpServer[] {
  const { tools = ["*"] } = role;
  const granted = [...(tools.every(isExclusion) ? ["*"] : tools), ...(hasTool(role, "read") ? readOnlyTools : [])];
  return mcp.filter(({ name }) => namesServer(granted, name) && !tools.includes(`!mcp:${name}`));
}
