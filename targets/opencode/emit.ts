import { denialsOf } from "../../compiler/emit/denials.ts";
import { frontMatter, GENERATED } from "../../compiler/emit/formats.ts";
import { operationsWithheldFrom } from "../../compiler/emit/operations.ts";
import { depthOf, membersOf, modelOf, skillFiles, summaryOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import type { Entry, FileOutput, Output } from "../../compiler/target.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { hasTool } from "../../core/policy.ts";
import * as templates from "../../templates/index.ts";
import { leadBriefFile, NOTICE, rolePrompt, sharedBrief, typedCommands } from "../shared/prose.ts";
import { packCommands } from "./commands.ts";
import { serverEntries } from "./servers.ts";

export const CONFIG = ".opencode/opencode.json";
const TARGET = "opencode";
const BRIEF = `${ROLEPACK_DIR}/${TARGET}/team.md`;
/** A rule that matches every tool, under a key that no user writes. The plugin takes it out once it has loaded. */
export const LOCK = "**?";
const LOCKED =
  "If you have no tools at all, rolepack's plugin did not load. Tell the user to run `rolepack doctor`.\n\n";

export const PERMISSIONS: Record<string, string[]> = {
  read: ["read", "grep", "glob", "list"],
  write: ["edit"],
  shell: ["bash"],
  web: ["webfetch", "websearch"],
};

/** The last matching rule wins. Only delegation is ever allowed here, as an `allow` would override the user's `ask`. */
function permissionOf(ir: Ir, role: Role): object {
  const permission: Record<string, unknown> = {};
  // A reader needs the shell too, which the plugin narrows.
  const has = (tool: string): boolean => hasTool(role, tool) || (tool === "shell" && hasTool(role, "read"));
  for (const tool in PERMISSIONS) for (const name of (!has(tool) && PERMISSIONS[tool]) || []) permission[name] = "deny";
  for (const name of operationsWithheldFrom(ir, role)) permission[name] = "deny";
  // A key of digits alone would be moved in front of the `*`.
  const allowed = role.delegates.map((name) => [(ir.prefix + name).replace(/^\d+$/, "$&*"), "allow"]);
  permission.task = allowed.length > 0 ? { "*": "deny", ...Object.fromEntries(allowed) } : "deny";
  permission[LOCK] = "deny";
  return permission;
}

function agentFile(ir: Ir, role: Role): FileOutput {
  const fields = {
    description: summaryOf(role),
    mode: "subagent",
    model: modelOf(ir, role, TARGET),
    ...role.targets[TARGET],
    permission: permissionOf(ir, role),
  };
  return {
    path: `.opencode/agents/${ir.prefix}${role.name}.md`,
    content: [frontMatter(fields, GENERATED), ...rolePrompt(ir, role)],
  };
}

/**
 * The keys end in a star so that they never replace a user's own `bash` or `read` when the host merges its configs.
 * The host's star also crosses folders, and it matches a path from the project's root.
 */
function denyEntries(ir: Ir): Entry[] {
  const { commands, reads, writes } = denialsOf(ir);
  const patternsOf = (glob: string): string[] => {
    const [, anywhere, rest = ""] = /^(\*\*\/)?(.*)$/s.exec(glob) ?? [];
    if (/^[~/]|[[?]/.test(rest) || (!anywhere && /(?<!\*)\*(?!\*)/.test(rest)) || rest.includes("**/")) return [];
    return [rest, ...(anywhere ? [`*/${rest}`] : [])].map((each) => each.replace("**", "*"));
  };
  const patterns = {
    "bash*": commands.map((words) => `${words.join(" ")} *`),
    "read*": reads.flatMap(patternsOf),
    "edit*": writes.flatMap(patternsOf),
  };
  return Object.entries(patterns).flatMap(([tool, list]) =>
    list.map((pattern) => ({ at: ["permission", tool, pattern], value: "deny" })),
  );
}

function configEntries(ir: Ir): Entry[] {
  return [
    // The host writes this key into a config that lacks it.
    { at: ["$schema"], value: "https://opencode.ai/config.json", scaffold: true },
    { at: ["instructions"], value: BRIEF, item: true },
    ...serverEntries(ir),
    ...denyEntries(ir),
    { at: ["permission", LOCK], value: "deny" },
    ...(depthOf(ir) > 1 ? [{ at: ["subagent_depth"], value: depthOf(ir) }] : []),
  ];
}

export function emit(ir: Ir): Output[] {
  return [
    leadBriefFile(ir, TARGET),
    ...membersOf(ir).map((role) => agentFile(ir, role)),
    ...ir.skills.flatMap((skill) => skillFiles(ir, ".opencode/skills", skill)),
    ...typedCommands(ir, "OpenCode").map(({ name, description, body }) => ({
      path: `.opencode/commands/${name}.md`,
      content: frontMatter({ description }, GENERATED) + body,
    })),
    ...packCommands(ir),
    { path: BRIEF, content: NOTICE + LOCKED + sharedBrief(ir) },
    // A plugin that ends in .mjs is ignored.
    {
      path: ".opencode/plugins/rolepack.js",
      content: templates.opencodePlugin({ generated: GENERATED, lock: JSON.stringify(LOCK) }),
    },
    { path: CONFIG, entries: configEntries(ir) },
  ];
}
