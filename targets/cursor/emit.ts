import { frontMatter } from "../../compiler/emit/formats.ts";
import { membersOf, modelOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role, Rule } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR, SERVER_NAME } from "../../core/names.ts";
import { bareGlobs } from "../shared/bare-globs.lazy.ts";
import { HOOK_TIMEOUT_SECONDS, hookCommand, REASON } from "../shared/hooks.ts";
import { leadBriefFile, NOTICE, oneLine, rolePrompt, skillFolder, teamBrief } from "../shared/prose.ts";
import { packCommands } from "./commands.ts";
import { sandboxFiles } from "./sandbox.ts";
import { serverEntries } from "./servers.ts";

export const HOOKS = ".cursor/hooks.json";
const TARGET = "cursor";

/** Cursor reads this front matter by lines, not as YAML: globs stand bare, and commas part them. */
function ruleFile({ name, description, globs, body }: Rule): FileOutput {
  const bare = globs.length > 0 ? bareGlobs(globs) : [];
  const about = description && frontMatter({ description: oneLine(description) }).split("\n")[1];
  const lines = [about, bare.length > 0 && `globs: ${bare.join(",")}`, `alwaysApply: ${bare.length === 0}`].filter(
    Boolean,
  );
  return { path: `.cursor/rules/${name}.mdc`, content: `---\n${lines.join("\n")}\n---\n${NOTICE}${body}` };
}

/** `readonly` is never set: it would also take away the shell and the operations. */
function agentFile(ir: Ir, role: Role): FileOutput {
  const fields = {
    name: ir.prefix + role.name,
    description: oneLine(summaryOf(role)),
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
  };
  return { path: `.cursor/agents/${fields.name}.md`, content: [frontMatter(fields) + NOTICE, ...rolePrompt(ir, role)] };
}

function hookEntries(): Entry[] {
  const hook = (denial?: JsonObject): JsonObject => ({
    command: hookCommand(TARGET, { denial }),
    timeout: HOOK_TIMEOUT_SECONDS,
  });
  const deny = { permission: "deny", user_message: REASON, agent_message: REASON };
  const observed = ["postToolUse", "postToolUseFailure", "subagentStop", "stop", "sessionStart"];
  return [
    { at: ["version"], value: 1, scaffold: true },
    { at: ["hooks", "preToolUse"], value: { ...hook(deny), failClosed: true }, item: true },
    ...observed.map((event): Entry => ({ at: ["hooks", event], value: hook(), item: true })),
  ];
}

export function emit(ir: Ir): Output[] {
  const server = { type: "stdio", command: "node", args: [`\${workspaceFolder}/${ROLEPACK_DIR}/shim.cjs`, "mcp"] };
  return [
    ruleFile({ name: "rolepack", description: "How the team works.", globs: [], body: teamBrief(ir) }),
    ...ir.rules.map((rule) => ruleFile({ ...rule, name: ir.prefix + rule.name })),
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...skillFolder(ir, ".cursor/skills", { "disable-model-invocation": true }),
    ...packCommands(ir),
    { path: ".cursor/mcp.json", entries: [{ at: ["mcpServers", SERVER_NAME], value: server }, ...serverEntries(ir)] },
    { path: HOOKS, entries: hookEntries() },
    ...sandboxFiles(ir),
  ];
}
