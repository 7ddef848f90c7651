import { frontMatter, GENERATED, jsonFile } from "../../compiler/emit/formats.ts";
import { operationsOf } from "../../compiler/emit/operations.ts";
import { rulesText } from "../../compiler/emit/rules.ts";
import { listedToolsOf, membersOf, modelOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { HOOK_TIMEOUT_SECONDS, hookCommand, PROJECT_MCP, REASON } from "../shared/hooks.ts";
import { leadBriefFile, rolePrompt, sharedBrief, skillFolder } from "../shared/prose.ts";
import { projectServers } from "../shared/servers.ts";
import { packCommands } from "./commands.ts";
import { agentName } from "./names.ts";

export const HOOKS = ".github/hooks/rolepack.json";
const TARGET = "copilot";
const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["read", "search"],
  write: ["edit"],
  shell: ["execute"],
  web: ["web"],
};

function nativeTools(tool: string): string[] {
  const native = NATIVE_TOOLS[tool];
  if (native) return native;
  const [server, name = "*"] = tool.replace(/^mcp:/, "").split("/");
  return [`${server}/${name}`];
}

function agentFile(ir: Ir, role: Role, rules: string): FileOutput {
  // Skills are nobody's limit, and the host offers them only to an agent that lists this tool.
  const hostTools = ["skill", ...(role.delegates.length > 0 ? ["agent"] : [])];
  const listed = listedToolsOf(ir, role);
  // A list cannot say "every server".
  const tools = listed?.includes("mcp:*") ? undefined : listed;
  const operations = operationsOf(ir, role).map((name) => `${SERVER_NAME}/${name}`);
  const fields = {
    name: agentName(ir.prefix + role.name),
    description: summaryOf(role),
    tools: tools?.flatMap(nativeTools).concat(operations, hostTools),
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
  };
  // A custom agent is given none of the project's instructions.
  const prompt = [...rolePrompt(ir, role), rules];
  return { path: `.github/agents/${fields.name}.agent.md`, content: [frontMatter(fields, GENERATED), ...prompt] };
}

function hooksFile(): FileOutput {
  const events = [
    "preToolUse",
    "postToolUse",
    "postToolUseFailure",
    "sessionStart",
    "userPromptSubmitted",
    "agentStop",
  ];
  const entries = events.map((event) => {
    const denial =
      event === "preToolUse" ? { permissionDecision: "deny", permissionDecisionReason: REASON } : undefined;
    // A payload does not name its event.
    const command = hookCommand(`${TARGET} ${event}`, { denial });
    return [event, [{ type: "command", bash: command, powershell: command, timeoutSec: HOOK_TIMEOUT_SECONDS }]];
  });
  return jsonFile(HOOKS, { version: 1, hooks: Object.fromEntries(entries) });
}

export function emit(ir: Ir): Output[] {
  const rules = rulesText(ir);
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role, rules)),
    ...skillFolder(ir, ".github/skills", { "disable-model-invocation": true }),
    { path: ".github/copilot-instructions.md", block: sharedBrief(ir) },
    ...packCommands(ir),
    PROJECT_MCP,
    projectServers(ir),
    hooksFile(),
  ];
}
