import { denialsOf } from "../../compiler/emit/denials.ts";
import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { operationsOf, operationsWithheldFrom } from "../../compiler/emit/operations.ts";
import { listedToolsOf, membersOf, modelOf, skillFiles, skillsOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { toolNamesIn } from "../../compiler/lower/tools.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { hasTool } from "../../core/policy.ts";
import {
  CLAUDE_DENIAL,
  CLAUDE_START,
  HOOK_TIMEOUT_SECONDS,
  handlerEntries,
  hookCommand,
  PROJECT_MCP,
} from "../shared/hooks.ts";
import { leadBriefFile, NOTICE, teamBrief, typedCommands } from "../shared/prose.ts";
import { projectServers } from "../shared/servers.ts";
import { packCommands } from "./commands.ts";
import { sandboxEntries } from "./sandbox.ts";
import { BOOKKEEPING, NATIVE_TOOLS, nativeTools, withPowerShell } from "./tools.ts";

export const SETTINGS = ".claude/settings.json";
export const LOCAL_SETTINGS = ".claude/settings.local.json";
const TARGET = "claude-code";

function agentFile(ir: Ir, role: Role): FileOutput {
  const { disallowedTools, ...extra } = role.targets[TARGET] ?? {};
  const denied = withPowerShell(toolNamesIn(disallowedTools as string | string[] | undefined));
  const asTool = (operation: string): string => `mcp__${SERVER_NAME}__${operation}`;
  const mayDelegate = role.delegates.length > 0;
  const tools = listedToolsOf(ir, role);
  // A list cannot say "every server", so such a role is told what it lacks instead.
  const lacked = Object.keys(NATIVE_TOOLS).filter(
    (tool) => !(tools?.includes(tool) ?? hasTool(role, tool)) && (tools || tool !== "shell"),
  );
  const listed =
    !tools || tools.includes("mcp:*")
      ? undefined
      : [
          ...tools.flatMap(nativeTools),
          ...BOOKKEEPING,
          ...(mayDelegate ? ["Agent"] : []),
          ...operationsOf(ir, role).map(asTool),
        ];
  const skills = skillsOf(ir, role).map(({ name }) => ir.prefix + name);
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    tools: listed?.filter((tool) => !denied.includes(tool)).join(", "),
    disallowedTools:
      [
        ...denied.filter((tool) => !listed?.includes(tool)),
        ...(listed ? [] : lacked.flatMap(nativeTools)),
        ...(listed || mayDelegate ? [] : ["Agent"]),
        ...(listed ? [] : operationsWithheldFrom(ir, role).map(asTool)),
      ].join(", ") || undefined,
    model: modelOf(ir, role, TARGET),
    skills: skills.length > 0 ? skills : undefined,
    ...extra,
  };
  return { path: `.claude/agents/${fields.name}.md`, content: [frontMatter(fields, GENERATED), role.body] };
}

/** Only typing starts a skill with `disable-model-invocation`, which is what makes its hook proof of a human. */
function commandFiles(ir: Ir): FileOutput[] {
  return typedCommands(ir, "Claude Code").map(({ name, description, hint, body }) => ({
    path: `.claude/skills/${name}/SKILL.md`,
    content:
      frontMatter({ name, description, "argument-hint": hint, "disable-model-invocation": true }, GENERATED) + body,
  }));
}

function ruleFiles(ir: Ir): FileOutput[] {
  const file = (name: string, globs: string[], body: string): FileOutput => ({
    path: `.claude/rules/${name}.md`,
    content: (globs.length > 0 ? frontMatter({ paths: globs }, GENERATED) : NOTICE) + body,
  });
  // The team's brief is a rule because a new CLAUDE.md would hide the project's AGENTS.md.
  return [
    file("rolepack", [], teamBrief(ir)),
    ...ir.rules.map(({ name, globs, body }) => file(ir.prefix + name, globs, body)),
  ];
}

function hookEntries(): Entry[] {
  const start = CLAUDE_START;
  const observing = { command: hookCommand(TARGET, { start }), timeout: HOOK_TIMEOUT_SECONDS };
  // Only a tool call is blocked when the shim is broken. The chat has to stay open for the repair.
  const guarding = { ...observing, command: hookCommand(TARGET, { start, denial: CLAUDE_DENIAL }), onFailure: "block" };
  const turns = ["SessionStart", "UserPromptSubmit", "UserPromptExpansion", "SubagentStop", "Stop", "ConfigChange"];
  return [
    ...handlerEntries(["hooks"], ["PreToolUse"], guarding),
    ...handlerEntries(
      ["hooks"],
      ["PostToolUse", "PostToolUseFailure"],
      observing,
      "^(?!(Read|Grep|Glob|mcp__rolepack__.*)$)",
    ),
    ...handlerEntries(["hooks"], turns, observing),
  ];
}

/** In a rule, one slash starts at the project and two at the root. `Edit` covers every tool that writes. */
function denyEntries(ir: Ir): Entry[] {
  const { commands, reads, writes, domains, tools } = denialsOf(ir);
  const anchored = (glob: string): string => (glob.startsWith("~/") ? glob : `/${glob}`);
  const rules = [
    ...commands.map((words) => `Bash(${words.join(" ")} *)`),
    ...reads.map((glob) => `Read(${anchored(glob)})`),
    ...writes.map((glob) => `Edit(${anchored(glob)})`),
    ...domains.map((domain) => `WebFetch(domain:${domain})`),
    ...tools.flatMap((tool) => nativeTools(`mcp:${tool}`)),
  ];
  return rules.map((value) => ({ at: ["permissions", "deny"], value, item: true }));
}

export function emit(ir: Ir): Output[] {
  const settings: Entry[] = [
    ...hookEntries(),
    { at: ["enabledMcpjsonServers"], value: SERVER_NAME, item: true },
    ...sandboxEntries(ir),
  ];
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...ir.skills.flatMap((skill) => skillFiles(ir, ".claude/skills", skill)),
    ...commandFiles(ir),
    ...packCommands(ir),
    ...ruleFiles(ir),
    PROJECT_MCP,
    projectServers(ir),
    { path: SETTINGS, entries: [...settings, ...denyEntries(ir)] },
    // Started in a subfolder, the host reads this file and not the other. Equal hooks in both run once.
    { path: LOCAL_SETTINGS, entries: settings, local: true },
  ];
}
