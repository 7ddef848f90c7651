import { frontMatter, GENERATED, shimLoader } from "../../compiler/emit/formats.ts";
import { membersOf, modelOf, skillFiles, skillsOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { toolNamesIn } from "../../compiler/lower/tools.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../runtime-shim/operations/table.ts";
import * as templates from "../../templates/index.ts";
import { teamBrief } from "../prose.ts";
import { nativeTools } from "./tools.ts";

export const SETTINGS = ".claude/settings.json";
export const LOCAL_SETTINGS = ".claude/settings.local.json";
const TARGET = "claude-code";
const HOOK_TIMEOUT_SECONDS = 30;

const HUMAN_COMMANDS = {
  approve: { description: "Approve a request that waits for you.", hint: "[A001]" },
  reject: { description: "Reject a request that waits for you.", hint: "[A001] [reason]" },
  answer: { description: "Answer a question, or end an escalation with retry or override.", hint: "[A001] text" },
  task: {
    description: "Show, open, pause, resume or cancel a task.",
    hint: "[status | new title | pause | resume T001 | cancel]",
  },
};

function agentFile(ir: Ir, role: Role): FileOutput {
  const { disallowedTools, ...extra } = role.targets[TARGET] ?? {};
  const denied = toolNamesIn(disallowedTools as string | string[] | undefined);
  const mayDelegate = role.delegates.length > 0;
  const listed = role.tools && [
    ...role.tools.flatMap(nativeTools),
    ...(mayDelegate ? ["Agent"] : []),
    `mcp__${SERVER_NAME}`,
  ];
  const skills = skillsOf(ir, role).map(({ name }) => ir.prefix + name);
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    tools: listed?.filter((tool) => !denied.includes(tool)).join(", "),
    disallowedTools:
      [...denied.filter((tool) => !listed?.includes(tool)), ...(listed || mayDelegate ? [] : ["Agent"])].join(", ") ||
      undefined,
    model: modelOf(ir, role, TARGET),
    skills: skills.length > 0 ? skills : undefined,
    ...extra,
  };
  return { path: `.claude/agents/${fields.name}.md`, content: frontMatter(fields, GENERATED) + role.body };
}

/** Only typing starts a skill with `disable-model-invocation`, which is what makes its hook proof of a human. */
function commandFiles(ir: Ir): FileOutput[] {
  const commands = [
    ...ir.workflows.map(({ name, description, input }) => ({
      name,
      description,
      hint: Object.keys(input)
        .map((key) => `[${key}]`)
        .join(" "),
      opensTask: true,
    })),
    ...Object.entries(HUMAN_COMMANDS).map(([name, command]) => ({ name, ...command, opensTask: false })),
  ];
  return commands.map(({ name, description, hint, opensTask }) => {
    const command = ir.prefix + name;
    const fields = { name: command, description, "argument-hint": hint || undefined, "disable-model-invocation": true };
    return {
      path: `.claude/skills/${command}/SKILL.md`,
      content: frontMatter(fields, GENERATED) + templates.typedCommand({ command, opensTask }),
    };
  });
}

function ruleFiles(ir: Ir): FileOutput[] {
  const file = (name: string, globs: string[], body: string): FileOutput => ({
    path: `.claude/rules/${name}.md`,
    content: (globs.length > 0 ? frontMatter({ paths: globs }, GENERATED) : `<!-- ${GENERATED} -->\n`) + body,
  });
  // The team's brief is a rule because a new CLAUDE.md would hide the project's AGENTS.md.
  return [
    file("rolepack", [], teamBrief(ir)),
    ...ir.rules.map(({ name, globs, body }) => file(ir.prefix + name, globs, body)),
  ];
}

function hookEntries(): Entry[] {
  const command = (failure: string): string => `node -e "${shimLoader(failure)}" hook ${TARGET}`;
  const deny =
    "console.log(JSON.stringify({hookSpecificOutput:{hookEventName:'PreToolUse',permissionDecision:'deny',permissionDecisionReason:m}}));process.exitCode=2";
  const hook = { type: "command", timeout: HOOK_TIMEOUT_SECONDS };
  // Only a tool call is blocked when the shim is broken. The chat has to stay open for the repair.
  const guarding = { hooks: [{ ...hook, command: command(deny), onFailure: "block" }] };
  const observing = { hooks: [{ ...hook, command: command("process.exitCode=1") }] };
  const afterWork = { matcher: "^(?!(Read|Grep|Glob|mcp__rolepack__.*)$)", ...observing };
  const events = {
    PreToolUse: guarding,
    PostToolUse: afterWork,
    PostToolUseFailure: afterWork,
    ...Object.fromEntries(
      ["SessionStart", "UserPromptSubmit", "UserPromptExpansion", "SubagentStop", "Stop", "ConfigChange"].map(
        (event) => [event, observing],
      ),
    ),
  };
  return Object.entries(events).map(([event, value]) => ({ at: ["hooks", event], value, item: true }));
}

export function emit(ir: Ir): Output[] {
  const server = {
    type: "stdio",
    command: "node",
    args: ["-e", shimLoader("process.exitCode=1"), "mcp"],
    alwaysLoad: true,
  };
  const settings: Entry[] = [...hookEntries(), { at: ["enabledMcpjsonServers"], value: SERVER_NAME, item: true }];
  return [
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...ir.skills.flatMap((skill) => skillFiles(ir, ".claude/skills", skill)),
    ...commandFiles(ir),
    ...ruleFiles(ir),
    { path: ".mcp.json", entries: [{ at: ["mcpServers", SERVER_NAME], value: server }] },
    { path: SETTINGS, entries: settings },
    // Started in a subfolder, the host reads this file and not the other. Equal hooks in both run once.
    { path: LOCAL_SETTINGS, entries: settings, local: true },
  ];
}
