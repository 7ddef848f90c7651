import { stringify } from "smol-toml";
import { denialsOf } from "../../compiler/emit/denials.ts";
import { GENERATED } from "../../compiler/emit/formats.ts";
import { membersOf, modelOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { commandSkills } from "../shared/commands.ts";
import {
  CLAUDE_DENIAL,
  failClosedCommand,
  HOOK_TIMEOUT_SECONDS,
  handlerEntries,
  hookCommand,
  MCP_SERVER,
} from "../shared/hooks.ts";
import { leadBriefFile, rolePrompt, sharedBrief, skillFolder } from "../shared/prose.ts";
import { sandboxSettings } from "./sandbox.ts";
import { serverTables } from "./servers.ts";

export const HOOKS = ".codex/hooks.json";
export const CONFIG = ".codex/config.toml";
const TARGET = "codex";
/** TOML's literal string holds no control character but these two, and not its own quotes. */
const NOT_LITERAL = /[^\t\n -~\u0080-\uffff]/;

/** An agent file has no list of tools, and one unknown key drops the agent. Its `sandbox_mode` has no effect. */
function agentFile(ir: Ir, role: Role): FileOutput {
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
  };
  const prompt = rolePrompt(ir, role);
  // Where it can, the prompt stands as it is, so that people can read it.
  const isLiteral =
    prompt.every((piece) => !NOT_LITERAL.test(piece) && !piece.includes("'''")) &&
    Object.values(fields).every((value) => typeof value !== "object");
  const toml = isLiteral
    ? [`${stringify(fields)}developer_instructions = '''\n`, ...prompt, "'''\n"]
    : [stringify({ ...fields, developer_instructions: prompt.join("") })];
  return { path: `.codex/agents/${fields.name}.toml`, content: [`# ${GENERATED}\n`, ...toml] };
}

/** No matcher, since the name of the spawning tool depends on the model. */
function hookEntries(): Entry[] {
  const timeout = HOOK_TIMEOUT_SECONDS;
  const command = failClosedCommand(TARGET, CLAUDE_DENIAL);
  const observed = ["PostToolUse", "SessionStart", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop"];
  return [
    ...handlerEntries(["hooks"], ["PreToolUse"], { command, timeout }),
    ...handlerEntries(["hooks"], observed, { command: hookCommand(TARGET), timeout }),
  ];
}

/** The host's own rules can forbid a command by its first words. */
function ruleFiles(ir: Ir): FileOutput[] {
  const rules = denialsOf(ir).commands.map(
    (words) => `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "forbidden")\n`,
  );
  return rules.length > 0
    ? [{ path: ".codex/rules/rolepack.rules", content: `# ${GENERATED}\n${rules.join("")}` }]
    : [];
}

export function emit(ir: Ir): Output[] {
  const server = { ...MCP_SERVER, default_tools_approval_mode: "approve" };
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...skillFolder(ir, ".codex/skills"),
    ...commandSkills(ir, ".codex/skills"),
    ...ruleFiles(ir),
    { path: "AGENTS.md", block: sharedBrief(ir) },
    {
      path: CONFIG,
      block: stringify({ ...sandboxSettings(ir), mcp_servers: { [SERVER_NAME]: server, ...serverTables(ir) } }),
    },
    { path: HOOKS, entries: hookEntries() },
  ];
}
