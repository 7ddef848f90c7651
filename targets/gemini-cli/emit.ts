import { stringify } from "smol-toml";
import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { operationsOf } from "../../compiler/emit/operations.ts";
import { listedToolsOf, membersOf, modelOf, skillFiles, skillsOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import type { Workflow } from "../../core/policy.ts";
import { tomlCommands } from "../shared/braced-commands.ts";
import {
  failClosedCommand,
  GEMINI_DENIAL,
  HOOK_TIMEOUT_SECONDS,
  handlerEntries,
  hookCommand,
  MCP_SERVER,
} from "../shared/hooks.ts";
import { withoutPlaceholders } from "../shared/placeholders.ts";
import { askedCommand, leadBriefFile, oneLine, rolePrompt, sharedBrief } from "../shared/prose.ts";
import { httpUrlServers } from "../shared/servers.ts";
import { sandboxEntries, sandboxFiles } from "./sandbox.ts";

export const SETTINGS = ".gemini/settings.json";
const TARGET = "gemini-cli";

export const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["read_file", "list_directory", "glob", "grep_search"],
  write: ["write_file", "replace"],
  shell: ["run_shell_command"],
  web: ["web_fetch", "google_web_search"],
};

function nativeTools(tool: string): string[] {
  const [server, name = "*"] = tool.replace(/^mcp:/, "").split("/");
  return NATIVE_TOOLS[tool] ?? [server === "*" ? "mcp_*" : `mcp_${server}_${name}`];
}

export function agentPath(ir: Ir, role: Role): string {
  return `.gemini/agents/${ir.prefix}${role.name}.md`;
}

/** One unknown key or tool drops the agent. */
function agentFile(ir: Ir, role: Role): FileOutput {
  const skills = skillsOf(ir, role).length > 0 ? ["activate_skill"] : [];
  const tools = listedToolsOf(ir, role);
  const operations = operationsOf(ir, role).map((name) => `mcp:${SERVER_NAME}/${name}`);
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    tools: tools && [...[...tools, ...operations].flatMap(nativeTools), ...skills],
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
  };
  return {
    path: agentPath(ir, role),
    content: [frontMatter(fields, GENERATED), ...withoutPlaceholders(rolePrompt(ir, role))],
  };
}

function commandFile({ prefix }: Ir, workflow: Workflow): FileOutput {
  // In a command, `!{ }` runs a shell and `@{ }` reads a file.
  const prompt = `${askedCommand(workflow).replace(/([!@{])(?=\{)/g, "$1 ")}\nTheir message: {{args}}\n`;
  return {
    path: `.gemini/commands/${prefix}${workflow.name}.toml`,
    content: `# ${GENERATED}\n${stringify({ description: oneLine(workflow.description), prompt })}`,
  };
}

function settings(): Entry[] {
  const handler = { name: "rolepack", timeout: HOOK_TIMEOUT_SECONDS * 1000 };
  const observing = { ...handler, command: hookCommand(TARGET) };
  return [
    ...handlerEntries(["hooks"], ["BeforeTool"], {
      ...handler,
      command: failClosedCommand(TARGET, GEMINI_DENIAL),
    }),
    ...handlerEntries(["hooks"], ["AfterTool"], observing, "^(?!read_|list_|glob$|grep_)"),
    ...handlerEntries(["hooks"], ["SessionStart", "BeforeAgent", "AfterAgent"], observing),
    { at: ["mcpServers", SERVER_NAME], value: { ...MCP_SERVER, trust: true } },
  ];
}

export function emit(ir: Ir): Output[] {
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...ir.skills.flatMap((skill) => skillFiles(ir, ".gemini/skills", skill)),
    ...ir.workflows.map((workflow) => commandFile(ir, workflow)),
    ...tomlCommands(ir, ".gemini/commands"),
    { path: SETTINGS, entries: httpUrlServers(ir, TARGET) },
    { path: "GEMINI.md", block: sharedBrief(ir) },
    { path: SETTINGS, entries: [...settings(), ...sandboxEntries(ir)] },
    ...sandboxFiles(ir),
  ];
}
