/** The team as a marketplace with one plugin. The plugin's running server answers the hooks, so they start no process. */
import { jsonFile } from "../../compiler/emit/formats.ts";
import type { Ir } from "../../compiler/ir.ts";
import type { Packaging } from "../../compiler/plugin/packaging.ts";
import type { FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR, SERVER_NAME } from "../../core/names.ts";
import { BRIEF_ARGUMENT, HOOK_TOOL, JSON_FIELD, pluginName } from "../../core/plugin.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { HOOK_TIMEOUT_SECONDS, PROJECT_MCP } from "../shared/hooks.ts";
import {
  briefFiles,
  editFrontMatter,
  entriesUnder,
  hooksWith,
  moveFiles,
  PLUGIN_ROOT,
  pluginLoader,
  withNamespace,
} from "../shared/packaging.ts";
import { emit, SETTINGS } from "./emit.ts";
import type { Payload } from "./hook.ts";

const TARGET = "claude-code";
/** The host shows only the start of a longer addition to the context. */
const BRIEF_CHARS = 9000;
/** The host calls no server's tool at a session's start, and a change of settings may be what ends the server. */
const BY_COMMAND = ["SessionStart", "ConfigChange"];

/** The server is given only the fields that are named here. The type keeps the list in step with the adapter. */
const FIELDS: Record<keyof Payload, "text" | "json"> = {
  hook_event_name: "text",
  session_id: "text",
  transcript_path: "text",
  cwd: "text",
  permission_mode: "text",
  agent_id: "text",
  agent_type: "text",
  tool_name: "text",
  tool_input: "json",
  tool_use_id: "text",
  tool_response: "json",
  error: "text",
  is_interrupt: "json",
  last_assistant_message: "text",
  prompt: "text",
  source: "text",
  file_path: "text",
  command_name: "text",
  command_args: "text",
  background_tasks: "json",
};

function served(ir: Ir, argument?: string): JsonObject {
  const fields = Object.entries(FIELDS).map(([name, kind]) => [
    kind === "json" ? JSON_FIELD + name : name,
    `\${${name}}`,
  ]);
  return {
    type: "mcp_tool",
    server: `plugin:${pluginName(ir.name)}:${SERVER_NAME}`,
    tool: HOOK_TOOL,
    input: { ...Object.fromEntries(fields), ...(argument && { argument }) },
    timeout: HOOK_TIMEOUT_SECONDS,
  };
}

function command(...argument: string[]): JsonObject {
  const args = ["-e", pluginLoader(`process.env.${PLUGIN_ROOT}`), "plugin-hook", TARGET, ...argument];
  return { type: "command", command: "node", args, timeout: HOOK_TIMEOUT_SECONDS };
}

function hooksOf(ir: Ir, outputs: Output[], briefParts: number): JsonObject {
  const hooks = hooksWith(entriesUnder(outputs, SETTINGS, "hooks"), (event, { onFailure }) => ({
    ...(BY_COMMAND.includes(event) ? command() : served(ir)),
    ...(onFailure && { onFailure }),
  }));
  const briefs = Array.from({ length: briefParts }, (_each, part) => BRIEF_ARGUMENT + part);
  return {
    ...hooks,
    SessionStart: [...(hooks.SessionStart ?? []), { hooks: briefs.map((brief) => command(brief)) }],
    SubagentStart: [...(hooks.SubagentStart ?? []), { hooks: briefs.map((brief) => served(ir, brief)) }],
  };
}

function serversOf(outputs: Output[]): JsonObject {
  const servers = Object.fromEntries(entriesUnder(outputs, PROJECT_MCP.path, "mcpServers"));
  const args = [`\${${PLUGIN_ROOT}}/${ROLEPACK_DIR}/shim.cjs`, "plugin-mcp", TARGET];
  return { ...servers, [SERVER_NAME]: { ...servers[SERVER_NAME], args } };
}

/** How the host spells a plugin's server in the names of its tools. */
export function serverInPlugin(ir: Pick<Ir, "name">, server: string): string {
  return `plugin_${pluginName(ir.name)}_${server}`;
}

/** The host drops a plugin's server for an equal one of the project's, so the config's servers keep both names. */
function withPluginTools(ir: Ir, servers: string[], frontMatter: string): string {
  const spellings = (tool: string, server: string): string => {
    const inPlugin = tool.replace(`mcp__${server}`, `mcp__${serverInPlugin(ir, server)}`);
    if (server === SERVER_NAME) return inPlugin;
    return servers.includes(server) ? `${tool}, ${inPlugin}` : tool;
  };
  return frontMatter.replace(/^(?:tools|disallowedTools|allowed-tools): .*/gm, (line) =>
    line.replace(/\bmcp__([\w-]+?)(?:__[\w*-]+|(?![\w-]))/g, spellings),
  );
}

export const packaging: Packaging<FileOutput> = {
  kind: "plugins",
  isNamespaced: true,
  startVariable: "CLAUDE_PROJECT_DIR",
  installedIn: [".claude/plugins/"],
  installCommands: (folder, name) => [
    `claude plugin marketplace add ${shellQuote(folder)}`,
    `claude plugin install ${name}@${name}`,
  ],
  emit(ir) {
    const outputs = emit(withNamespace(ir));
    const servers = serversOf(outputs);
    const brief = briefFiles(ir, TARGET, BRIEF_CHARS);
    const moves = Object.fromEntries(["agents", "skills", "commands"].map((kind) => [`.claude/${kind}`, kind]));
    return [
      ...moveFiles(ir, TARGET, outputs, moves).map((file) =>
        editFrontMatter(file, (text) => withPluginTools(ir, Object.keys(servers), text)),
      ),
      ...brief,
      jsonFile("hooks/hooks.json", { hooks: hooksOf(ir, outputs, brief.length) }),
      jsonFile(PROJECT_MCP.path, { mcpServers: servers }),
    ];
  },
  manifests: (identity, ir) => [jsonFile(".claude-plugin/plugin.json", { ...identity, author: { name: ir.name } })],
  listings: ({ name, description }, ir) => [
    jsonFile(".claude-plugin/marketplace.json", {
      name,
      description,
      owner: { name: ir.name },
      plugins: [{ name, source: `./${packaging.kind}/${name}`, description }],
    }),
  ],
};
