import braces from "braces";
import { frontMatter, GENERATED, shimLoader } from "../../compiler/emit/formats.ts";
import { membersOf, modelOf, skillFiles, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role, Rule } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../runtime-shim/operations/table.ts";
import { hasTool, type Workflow } from "../../runtime-shim/policy.ts";
import { HOME } from "../../runtime-shim/project.ts";
import * as templates from "../../templates/index.ts";
import { describeInput, oneLine, rolePrompt, teamBrief } from "../prose.ts";

export const HOOKS = ".cursor/hooks.json";
const TARGET = "cursor";
const NOTICE = `<!-- ${GENERATED} -->\n`;

/** Cursor reads this front matter by lines, not as YAML: globs stand bare, and commas part them. */
function ruleFile({ name, description, globs, body }: Rule): FileOutput {
  const bare = globs.flatMap((glob) => braces.expand(glob)).map((glob) => glob.replace(/[,\s]/g, "?"));
  const about = description && frontMatter({ description: oneLine(description) }).split("\n")[1];
  const lines = [about, bare.length > 0 && `globs: ${bare.join(",")}`, `alwaysApply: ${bare.length === 0}`].filter(
    Boolean,
  );
  return { path: `.cursor/rules/${name}.mdc`, content: `---\n${lines.join("\n")}\n---\n${NOTICE}${body}` };
}

function agentFile(ir: Ir, role: Role): FileOutput {
  const fields = {
    name: ir.prefix + role.name,
    description: oneLine(summaryOf(role)),
    model: modelOf(ir, role, TARGET),
    // Narrower than a role that has a shell but may not write. Cursor has nothing in between.
    readonly: !hasTool(role, "write") || undefined,
    ...role.targets[TARGET],
  };
  return { path: `.cursor/agents/${fields.name}.md`, content: frontMatter(fields) + NOTICE + rolePrompt(ir, role) };
}

/** No hook tells a typed command from a model's text here, so the command only asks the agent to open the task. */
function commandFile({ prefix }: Ir, { name, description, input }: Workflow): FileOutput {
  const fields = { name: prefix + name, description: oneLine(description), "disable-model-invocation": true };
  return {
    path: `.cursor/skills/${fields.name}/SKILL.md`,
    content: frontMatter(fields) + NOTICE + templates.askedCommand({ name, input: describeInput(input) }),
  };
}

function hookEntries(): Entry[] {
  const hook = (failure: string): { command: string; timeout: number } => ({
    command: `node -e "${shimLoader(failure)}" hook ${TARGET}`,
    timeout: 30,
  });
  const deny = "console.log(JSON.stringify({permission:'deny',user_message:m,agent_message:m}));process.exitCode=2";
  const observed = ["postToolUse", "postToolUseFailure", "subagentStop", "stop", "sessionStart"];
  return [
    { at: ["version"], value: 1, scaffold: true },
    { at: ["hooks", "preToolUse"], value: { ...hook(deny), failClosed: true }, item: true },
    ...observed.map((event): Entry => ({ at: ["hooks", event], value: hook("process.exitCode=1"), item: true })),
  ];
}

export function emit(ir: Ir): Output[] {
  const server = { type: "stdio", command: "node", args: [`\${workspaceFolder}/${HOME}/shim.cjs`, "mcp"] };
  return [
    ruleFile({ name: "rolepack", description: "How the team works.", globs: [], body: teamBrief(ir) }),
    ...ir.rules.map((rule) => ruleFile({ ...rule, name: ir.prefix + rule.name })),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...ir.skills.flatMap((skill) => skillFiles(ir, ".cursor/skills", skill)),
    ...ir.workflows.map((workflow) => commandFile(ir, workflow)),
    { path: ".cursor/mcp.json", entries: [{ at: ["mcpServers", SERVER_NAME], value: server }] },
    { path: HOOKS, entries: hookEntries() },
  ];
}
