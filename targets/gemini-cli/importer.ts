import { listIn, mapIn } from "../../compiler/import/fields.ts";
import { type HostSettings, toolRule } from "../../compiler/import/host-settings.ts";
import { type Importer, limitsFromList, namesIn } from "../../compiler/import/limits.ts";
import type { JsonObject } from "../../core/json.ts";
import { readBracedCommand, readSettings } from "../shared/braced-importer.ts";
import { withPlaceholders } from "../shared/placeholders.ts";
import { NATIVE_TOOLS } from "./emit.ts";

const OTHER_NAMES: Record<string, string | null> = {
  read_many_files: "read",
  search_file_content: "read",
  activate_skill: null,
  write_todos: null,
  ask_user: null,
};
const SHELL_PREFIX = /^run_shell_command\(([\w./ -]+)\)$/;

function toolOf(name: string): string | null | undefined {
  const [, server, tool] = /^mcp_([a-z0-9.-]+)_([\w.-]+|\*)$/i.exec(name) ?? [];
  if (server) return tool === "*" ? `mcp:${server}` : `mcp:${server}/${tool}`;
  return Object.hasOwn(OTHER_NAMES, name)
    ? OTHER_NAMES[name]
    : Object.keys(NATIVE_TOOLS).find((each) => NATIVE_TOOLS[each]?.includes(name));
}

/** A rule that depends on a pattern over the arguments is one that a gate cannot say. */
function readPolicy({ rule }: JsonObject): HostSettings {
  const rules = [rule ?? []]
    .flat()
    .map(mapIn)
    .flatMap(({ toolName, mcpName, commandPrefix, decision, ...rest }) => {
      if (decision !== "deny" && decision !== "ask_user") return [];
      const tools = listIn(toolName ?? (commandPrefix ? "run_shell_command" : "*"));
      const written = commandPrefix
        ? listIn(commandPrefix).map((prefix) => `run_shell_command(${prefix})`)
        : tools.map((tool) => (mcpName ? `mcp:${mcpName}/${tool}` : (/^mcp_/.test(tool) && toolOf(tool)) || tool));
      const pattern = rest.commandRegex ?? rest.argsPattern;
      return (pattern ? [`${tools} ${pattern}`] : written).map((each) =>
        toolRule(each, decision === "deny" ? decision : "ask"),
      );
    });
  return { rules };
}

export const importer: Importer = {
  folder: ".gemini",
  endings: /(?:^|\/)commands\/.*\.toml$|gemini-extension\.json$/i,
  instructions: ["GEMINI.md"],
  settings: [
    { path: ".gemini/settings.json", read: readSettings },
    { path: /^\.gemini\/policies\/[^/]+\.toml$/, read: readPolicy },
  ],
  command: readBracedCommand,
  recognises: (fields) =>
    namesIn(fields.tools).some((name) => /^(?!mcp_)[a-z]+_/.test(name) && toolOf(name.replace(/\(.*/s, ""))),
  listsTools: true,
  keys: ["tools"],
  convert(fields, drop) {
    // What an agent does at another address is beyond any hook.
    if (fields.kind === "remote") return { tools: [] };
    return "tools" in fields ? limitsFromList(namesIn(fields.tools), toolOf, drop, SHELL_PREFIX) : {};
  },
  unescape: withPlaceholders,
};
