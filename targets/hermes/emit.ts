/** Only a profile has an identity in Hermes, so each role is one, and roles hand work over through Kanban. */

import { stringify } from "yaml";
import { GENERATED } from "../../compiler/emit/formats.ts";
import { rulesText } from "../../compiler/emit/rules.ts";
import { modelOf, skillFiles, skillsHeldBy, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { FileOutput, Output } from "../../compiler/target.ts";
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR, SERVER_NAME } from "../../core/names.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { commandSkills } from "../shared/commands.ts";
import { HOOK_TIMEOUT_SECONDS, hookCommand, MCP_SERVER, REASON } from "../shared/hooks.ts";
import { commandSkill, oneLine, rolePrompt } from "../shared/prose.ts";
import { serversFor, transportEntry, WITHOUT_DEFAULT } from "../shared/servers.ts";

export const FOLDER = `${ROLEPACK_DIR}/hermes`;
const TARGET = "hermes";
const KANBAN =
  "To start another role, call `kanban_create` with that role as `assignee`. `delegate_task` is refused.\n\n";
const PATHS = "A `cd` lasts for one command. Relative paths start in the folder where you were started.\n\n";

export interface ProfileConfig {
  hooks: Record<string, JsonObject[]>;
  mcp_servers: JsonObject;
  model?: JsonObject;
}

/** Consent is given for an exact command, so it must not change between versions. An installed profile names its `root`. */
export function configOf(ir: Ir, role: Role, root?: string): ProfileConfig {
  const words = [TARGET, ir.prefix + role.name, ...(root ? [shellQuote(root)] : [])].join(" ");
  const start = "process.argv[4]||process.cwd()";
  const observing = { command: hookCommand(words, { start }), timeout: HOOK_TIMEOUT_SECONDS };
  const guarding = {
    ...observing,
    command: hookCommand(words, { start, denial: { action: "block", message: REASON } }),
    fail_closed: true,
  };
  const model = role.targets[TARGET]?.model ?? modelOf(ir, role, TARGET);
  return {
    hooks: {
      pre_tool_call: [guarding],
      post_tool_call: [
        { ...observing, matcher: "terminal|process.*|execute_code|write_file|patch|mcp_.*|kanban_create" },
      ],
      pre_llm_call: [observing],
    },
    mcp_servers: {
      ...serversFor(ir, TARGET, (server) => transportEntry(server, WITHOUT_DEFAULT)),
      [SERVER_NAME]: root ? { command: "node", args: [`${root}/${ROLEPACK_DIR}/shim.cjs`, "mcp"] } : MCP_SERVER,
    },
    ...(model && { model: { default: model } }),
  };
}

/** With paths from the profile's own folder. */
export function profileFiles(ir: Ir, role: Role): FileOutput[] {
  const isLead = role.name === ir.lead;
  // No HTML comment marks these as generated: the host's scanner may drop a file that has one.
  const soul = [isLead || role.delegates.length > 0 ? KANBAN : "", PATHS, ...rolePrompt(ir, role), rulesText(ir)];
  return [
    { path: "SOUL.md", content: soul },
    ...skillsHeldBy(ir, role).flatMap((skill) => skillFiles(ir, "skills", skill)),
    ...(isLead ? ir.workflows.map((workflow) => commandSkill(ir, "skills", workflow)) : []),
    ...(isLead ? commandSkills(ir, "skills") : []),
  ];
}

export function emit(ir: Ir): Output[] {
  return ir.roles.flatMap((role) => {
    const name = ir.prefix + role.name;
    const yaml = (path: string, value: object): FileOutput => ({
      path,
      content: `# ${GENERATED}\n${stringify(value, { lineWidth: 0, version: "1.1", directives: false, aliasDuplicateObjects: false })}`,
    });
    const files = [
      yaml("distribution.yaml", { name, version: ir.version, description: oneLine(summaryOf(role)) }),
      yaml("config.yaml", configOf(ir, role)),
      ...profileFiles(ir, role),
    ];
    return files.map((file) => ({ ...file, path: `${FOLDER}/${name}/${file.path}` }));
  });
}
