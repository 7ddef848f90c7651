/** Windsurf is now Devin Desktop. Its Cascade agent is gone, so these are Devin Local's files. */

import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { membersOf, modelOf, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role, Rule } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { isReadOnly } from "../../core/policy.ts";
import { bareGlobs } from "../shared/bare-globs.lazy.ts";
import { commandSkills } from "../shared/commands.ts";
import {
  failClosedCommand,
  HOOK_TIMEOUT_SECONDS,
  handlerEntries,
  hookCommand,
  MCP_SERVER,
  REASON,
} from "../shared/hooks.ts";
import { leadBriefFile, NOTICE, rolePrompt, skillFolder, teamBrief } from "../shared/prose.ts";
import { ENV_PREFIXED, entriesUnder, serversFor, transportEntry } from "../shared/servers.ts";

export const HOOKS = ".devin/hooks.v1.json";
const TARGET = "windsurf";
/** The host's cap of 12,000 characters, less room for the front matter. */
const RULE_CHARS = 11_000;
const READING_TOOLS: Record<string, string[]> = { read: ["read", "grep", "glob", "exec"], web: ["webfetch"] };

/** No syntax for several globs is documented, so each gets a file. So does each part of a text past the cap. */
function ruleFiles({ name, globs, body }: Rule): FileOutput[] {
  const bare = globs.length > 0 ? bareGlobs(globs) : [];
  const triggers = bare.length > 0 ? bare.map((glob) => `trigger: glob\nglobs: ${glob}`) : ["trigger: always_on"];
  const parts = body.match(new RegExp(`.{1,${RULE_CHARS}}(?:(?<=\\n)|$)|.{${RULE_CHARS}}`, "gsu")) ?? [""];
  const contents = triggers.flatMap((trigger) => parts.map((part) => `---\n${trigger}\n---\n${NOTICE}${part}`));
  return contents.map((content, index) => ({
    path: `.devin/rules/${name}${index > 0 ? `.${index + 1}` : ""}.md`,
    content,
  }));
}

function agentFile(ir: Ir, role: Role): FileOutput {
  const fields = {
    name: ir.prefix + role.name,
    description: summaryOf(role),
    model: modelOf(ir, role, TARGET),
    // A list would also take away the operations, and only a read-only role's report may be relayed by the lead.
    "allowed-tools": isReadOnly(role) ? role.tools?.flatMap((tool) => READING_TOOLS[tool] ?? []) : undefined,
    ...role.targets[TARGET],
  };
  return {
    path: `.devin/agents/${fields.name}/AGENT.md`,
    content: [frontMatter(fields, GENERATED), ...rolePrompt(ir, role)],
  };
}

function hookEntries(): Entry[] {
  const timeout = HOOK_TIMEOUT_SECONDS;
  const command = failClosedCommand(TARGET, { decision: "block", reason: REASON });
  return [
    ...handlerEntries([], ["PreToolUse"], { command, timeout }),
    ...handlerEntries([], ["PostToolUse", "SessionStart", "UserPromptSubmit", "Stop"], {
      command: hookCommand(TARGET),
      timeout,
    }),
  ];
}

export function emit(ir: Ir): Output[] {
  const rules = [
    { name: "rolepack", globs: [], body: teamBrief(ir) },
    ...ir.rules.map((rule) => ({ ...rule, name: ir.prefix + rule.name })),
  ];
  const servers = serversFor(ir, TARGET, (server) => transportEntry(server, ENV_PREFIXED));
  return [
    ...rules.flatMap(ruleFiles),
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...skillFolder(ir, ".devin/skills"),
    ...commandSkills(ir, ".devin/skills"),
    { path: ".devin/mcp_config.json", entries: entriesUnder("mcpServers", { [SERVER_NAME]: MCP_SERVER, ...servers }) },
    { path: HOOKS, entries: hookEntries() },
  ];
}
