/** Rules for Gemini CLI's own policy engine. It knows which agent calls, which its hooks do not, but only an extension can bring rules. */
import { stringify } from "smol-toml";
import { denialsOf } from "../../compiler/emit/denials.ts";
import { GENERATED } from "../../compiler/emit/formats.ts";
import { listedToolsOf, membersOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { hasTool } from "../../core/policy.ts";
import { refusal, wordRefusal } from "../../core/refusal.ts";
import type { RefusalCode } from "../../core/refusal-codes.ts";
import { expandChoices, isExclusion } from "../../core/wildcards.ts";
import { NATIVE_TOOLS } from "./emit.ts";

/** With `commandPrefix`, the host rejects a list of tools, even of this one alone. */
const SHELL = "run_shell_command";
/** The highest that a rule may have. */
const PRIORITY = 999;

interface Match {
  toolName: string | string[];
  commandPrefix?: string[];
  mcpName?: string;
  subagent?: string;
}

function deny(match: Match, code: RefusalCode, problem: string, next: string): object[] {
  if (match.toolName.length === 0 || match.commandPrefix?.length === 0) return [];
  return [{ ...match, decision: "deny", priority: PRIORITY, denyMessage: wordRefusal(refusal(code, problem, next)) }];
}

/** The host has no wildcards and no exceptions, so only plain entries can be handed to it. The hook holds the rest. */
function plainExclusions(list: string[] = []): string[] {
  return list
    .filter(isExclusion)
    .flatMap((entry) => expandChoices(entry.slice(1)))
    .filter((entry) => /^[\w@%+=:,./ -]+$/.test(entry));
}

/** `tool` is `SERVER` or `SERVER/TOOL`. */
function mcpMatch(tool: string): Match {
  const [mcpName, toolName = "*"] = tool.split("/");
  return { mcpName, toolName };
}

function rulesFor(ir: Ir, role: Role): object[] {
  const subagent = ir.prefix + role.name;
  const next = "do without it, and say in your report what is left.";
  // A reader keeps the shell for commands that only read, which the hook tells from the others.
  const has = (tool: string): boolean =>
    tool === "shell" ? (listedToolsOf(ir, role)?.includes(tool) ?? true) : hasTool(role, tool);
  const lacked = Object.keys(NATIVE_TOOLS).filter(
    (tool) => !has(tool) || (tool === "write" && role.writes?.length === 0),
  );
  const excluded = plainExclusions(role.tools).flatMap((tool) => /^mcp:(.+)/.exec(tool)?.[1] ?? []);
  const tools = [{ toolName: lacked.flatMap((tool) => NATIVE_TOOLS[tool] ?? []) }, ...excluded.map(mcpMatch)];
  return [
    ...tools.flatMap((match) =>
      deny({ subagent, ...match }, "tool-limit", `${role.name} does not have this tool.`, next),
    ),
    ...deny(
      { subagent, toolName: SHELL, commandPrefix: plainExclusions(role.commands) },
      "command-limit",
      `${role.name} may not run this command.`,
      next,
    ),
  ];
}

export function policiesOf(ir: Ir): string {
  const { commands, tools } = denialsOf(ir);
  const why = ["A gate of the team forbids this, and nobody can approve it.", "tell the user what you need."] as const;
  const rule = [
    ...(ir.enforce === "block" ? membersOf(ir).flatMap((role) => rulesFor(ir, role)) : []),
    ...deny({ toolName: SHELL, commandPrefix: commands.map((words) => words.join(" ")) }, "gate-denied", ...why),
    ...tools.flatMap((tool) => deny(mcpMatch(tool), "gate-denied", ...why)),
  ];
  return `# ${GENERATED}\n${stringify({ rule })}\n`;
}
