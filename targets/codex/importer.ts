import { listIn, mapIn } from "../../compiler/import/fields.ts";
import { type HostRule, type HostSettings, toolFilters } from "../../compiler/import/host-settings.ts";
import { type Importer, narrowest, READ_ONLY } from "../../compiler/import/limits.ts";
import type { Json, JsonObject } from "../../core/json.ts";
import { valueAt } from "../shared/host.ts";

const DECISIONS: Record<string, HostRule["decision"]> = { forbidden: "deny", prompt: "ask" };
const STARLARK_TEXT = /"(?:[^"\\\n]|\\.)*"|'[^'\n]*'/g;

function serverOf(entry: Json): JsonObject {
  const { env, env_vars, http_headers, env_http_headers, bearer_token_env_var: bearer, ...rest } = mapIn(entry);
  const variable = (name: Json): string => `\${${name}}`;
  const headers = Object.entries(mapIn(env_http_headers)).map(([header, name]) => [header, variable(name)]);
  return {
    ...rest,
    env: { ...Object.fromEntries(listIn(env_vars).map((name) => [name, variable(name)])), ...mapIn(env) },
    headers: {
      ...mapIn(http_headers),
      ...Object.fromEntries(headers),
      ...(bearer && { Authorization: `Bearer ${variable(bearer)}` }),
    },
  };
}

function readConfig({ mcp_servers: servers }: JsonObject): HostSettings {
  return {
    servers: Object.fromEntries(Object.entries(mapIn(servers)).map(([name, entry]) => [name, serverOf(entry)])),
    rules: toolFilters(servers, "enabled_tools", "disabled_tools"),
  };
}

/** The file is Starlark. Only a rule whose pattern is written out is read, and any other is reported. */
function parseRules(text: string): JsonObject {
  const code = text.replace(new RegExp(`${STARLARK_TEXT.source}|#.*`, "g"), (each) => (each[0] === "#" ? "" : each));
  const rules = code
    .split(/\bprefix_rule\s*\(/)
    .slice(1)
    .flatMap((call) => {
      const decision = DECISIONS[/\bdecision\s*=\s*["'](\w+)/.exec(call)?.[1] ?? ""];
      const list = /^\s*\[((?:[^[\]]|\[[^[\]]*\])*)\]\s*[,)]/.exec(call.replace(/^.*?\bpattern\s*=/s, ""))?.[1] ?? "?";
      const words = [...list.matchAll(new RegExp(`\\[[^\\]]*\\]|${STARLARK_TEXT.source}`, "g"))].map(([item]) => {
        const choices = (item.match(STARLARK_TEXT) ?? []).map((each) => each.slice(1, -1));
        return choices.length > 1 ? `{${choices}}` : String(choices[0]);
      });
      const isLiteral = /^[\s,[\]]*$/.test(list.replace(STARLARK_TEXT, "")) && words.length > 0;
      const written = isLiteral ? words.join(" ") : "prefix_rule";
      return decision ? { decision, written, commands: isLiteral ? [written] : [] } : [];
    });
  return { rules };
}

export const importer: Importer = {
  folder: ".codex",
  endings: /(?:^|\/)agents\/.*\.toml$/i,
  settings: [
    { path: ".codex/config.toml", read: readConfig },
    {
      path: /^\.codex\/rules\/[^/]+\.rules$/,
      parse: parseRules,
      read: ({ rules }) => ({ rules: rules as unknown as HostRule[] }),
    },
  ],
  recognises: (fields, path) => /\.toml$/i.test(path) || "sandbox_mode" in fields,
  keys: ["sandbox_mode", "features", "web_search"],
  convert(fields, drop) {
    const { sandbox_mode: sandbox, web_search: search } = fields;
    if (sandbox !== undefined && sandbox !== "read-only")
      drop("sandbox_mode", "`sandbox_mode`, which has no effect on an agent,");
    return narrowest([
      sandbox === "read-only" ? READ_ONLY : {},
      valueAt(fields, "features", "shell_tool") === false ? { tools: ["read", "write", "web"] } : {},
      search === "disabled" ? { tools: ["read", "write", "shell"] } : {},
    ]);
  },
};
