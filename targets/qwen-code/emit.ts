import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { operationsWithheldFrom } from "../../compiler/emit/operations.ts";
import { listedToolsOf, membersOf, modelOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { markdownCommands } from "../shared/braced-commands.ts";
import { CLAUDE_DENIAL, HOOK_TIMEOUT_SECONDS, handlerEntries, hookCommand, MCP_SERVER } from "../shared/hooks.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";
import { leadBriefFile, rolePrompt, sharedBrief, skillFolder } from "../shared/prose.ts";
import { httpUrlServers } from "../shared/servers.ts";

export const SETTINGS = ".qwen/settings.json";
const TARGET = "qwen-code";
/** The host puts here what the hook answered when the agent started, which is its task packet. */
export const PACKET = `\n\n\${hook_context}\n`;

export const NATIVE_TOOLS = {
  read: ["read_file", "grep_search", "glob", "zoom_image"],
  write: ["write_file", "edit", "notebook_edit"],
  shell: ["run_shell_command", "monitor"],
  web: ["web_fetch", "web_search"],
};

/** A list of tools cannot name a whole MCP server, so a role is told what it lacks instead. */
function agentFile(ir: Ir, role: Role): FileOutput {
  const tools = listedToolsOf(ir, role);
  const lacked = [
    ...Object.entries(NATIVE_TOOLS).flatMap(([tool, native]) => (tools && !tools.includes(tool) ? native : [])),
    ...(role.delegates.length > 0 ? [] : ["agent"]),
    ...operationsWithheldFrom(ir, role).map((name) => `mcp__${SERVER_NAME}__${name}`),
  ];
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    disallowedTools: lacked,
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
  };
  return {
    path: `.qwen/agents/${fields.name}.md`,
    content: [frontMatter(fields, GENERATED), ...withoutPlaceholders(rolePrompt(ir, role)), PACKET],
  };
}

function settings(): Entry[] {
  const handler = { name: "rolepack", timeout: HOOK_TIMEOUT_SECONDS };
  const observing = { ...handler, command: hookCommand(TARGET) };
  // Any other exit status lets the call through, and a missing `node` gives 127. On Windows its shell is cmd.
  const guarding = { ...handler, command: `${hookCommand(TARGET, { denial: CLAUDE_DENIAL })} || exit 2` };
  const unread = `^(?!(read_file|grep_search|glob|mcp__${SERVER_NAME}__.*)$)`;
  return [
    // Without this the host rewrites the file when it starts.
    { at: ["$version"], value: 4, scaffold: true, anyValue: true },
    ...handlerEntries(["hooks"], ["PreToolUse"], guarding),
    ...handlerEntries(["hooks"], ["PostToolUse", "PostToolUseFailure"], observing, unread),
    ...handlerEntries(
      ["hooks"],
      ["SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"],
      observing,
    ),
    { at: ["mcpServers", SERVER_NAME], value: { ...MCP_SERVER, trust: true, alwaysLoadTools: true } },
  ];
}

export function emit(ir: Ir): Output[] {
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...skillFolder(ir, ".qwen/skills", { "disable-model-invocation": true }),
    ...markdownCommands(ir, ".qwen/commands"),
    { path: SETTINGS, entries: httpUrlServers(ir, TARGET) },
    { path: "AGENTS.md", block: sharedBrief(ir) },
    { path: SETTINGS, entries: settings() },
  ];
}
