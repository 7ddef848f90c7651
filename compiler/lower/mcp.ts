/** The config's MCP servers. A pack has no say in them, since a server is a program that the host starts. */
import { SERVER_NAME } from "../../core/names.ts";
import type { McpServer } from "../ir.ts";
import type { Located, SourceRef } from "../load/source.ts";
import type { RawConfig } from "../schema/config.ts";
import type { RawMcpServer } from "../schema/mcp.ts";
import { secretsIn } from "../secrets.ts";
import type { Scope } from "./scope.ts";

export const SERVER_ID = /^[A-Za-z0-9][\w-]{0,63}$/;
/** The names that hosts have for what the server's own keys say. */
export const OWNED_SERVER_KEYS = /^(?:type|command|args|env|environment|env_vars|url|httpUrl|serverUrl|\w*headers)$/;

function asTexts(values: RawMcpServer["env"] = {}): Record<string, string> {
  return Object.fromEntries(
    Array.isArray(values)
      ? values.map((name) => [name, `\${${name}}`])
      : Object.entries(values).map(([name, value]) => [name, String(value)]),
  );
}

function problemOf({ type, command, args, env, url, headers }: RawMcpServer): string | undefined {
  if (!command === !url) return "needs exactly one of `command` and `url`";
  if (command && (headers || (type && type !== "stdio"))) return "has a `command`, so it has no headers and is `stdio`";
  if (url && (args || env || type === "stdio")) return "has a `url`, so it has no `args` or `env` and is not `stdio`";
  return undefined;
}

function lowerServer(name: string, raw: RawMcpServer, ref: SourceRef, scope: Scope): McpServer {
  const { report } = scope;
  const problem = problemOf(raw);
  if (problem) report.add("value-invalid", ref, { key: name, problem, hint: "Describe one server in each entry." });
  for (const at of secretsIn(raw)) {
    // The source lines are left out, since a build's output ends up in CI logs.
    const { frame: _frame, ...position } = ref.at(...at).position();
    report.add("mcp-secret", { position: () => position }, { name });
  }
  const { command, args = [], url = "", type, targets = {} } = raw;
  for (const [target, fields] of Object.entries(targets)) {
    scope.target(target, ref.key("targets", target));
    for (const key of Object.keys(fields).filter((each) => OWNED_SERVER_KEYS.test(each)))
      report.add("key-unknown", ref.key("targets", target, key), { key, hint: "Say it with the server's own keys." });
  }
  return command === undefined
    ? { name, type: type === "sse" ? type : "http", url, headers: asTexts(raw.headers), targets }
    : { name, type: "stdio", command, args: args.map(String), env: asTexts(raw.env), targets };
}

export function lowerMcp({ value, ref }: Located<RawConfig>, scope: Scope): McpServer[] {
  return Object.entries(value.mcp ?? {}).map(([name, raw]) => {
    const where = ref.key("mcp", name);
    if (name === SERVER_NAME) scope.report.add("name-reserved", where, { name, owner: "rolepack's own server" });
    if (!SERVER_ID.test(name))
      scope.report.add("name-invalid", where, { name, kind: "server", allowed: "up to 64 letters, digits, - and _" });
    return scope.remember(lowerServer(name, raw, ref.at("mcp", name), scope), where);
  });
}
