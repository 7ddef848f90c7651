/** A role keeps to its `tools`, `writes`, `commands` and `delegates`. */

import { type Action, describeTool, namesAction } from "../../core/action.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { hasTool, type Policy, type RolePolicy } from "../../core/policy.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { isExclusion, matchesList } from "../../core/wildcards.ts";
import type { Effects } from "./effects.ts";
import { nameOfPlace, type Place } from "./paths.ts";
import type { ShellCall, ShellEffects } from "./shell/shell.lazy.ts";

const HAND_OVER = "leave this to a role that may do it, and say so in your report.";

function lacksTool(name: string, role: RolePolicy, what: string, next = HAND_OVER): Refusal {
  return refusal("tool-limit", `${name} may not ${what}: its tools are [${role.tools?.join(", ")}].`, next);
}

function checkPlace(name: string, role: RolePolicy, place: Place): Refusal | undefined {
  if (!hasTool(role, "write")) return lacksTool(name, role, `write ${nameOfPlace(place)}`);
  const { path, isTemporary } = place;
  if (isTemporary) return undefined;
  if (path !== undefined && (!role.writes || matchesGlobs(role.writes, path.normalize("NFC") || ".", false)))
    return undefined;
  const allowed = role.writes?.join(", ") ?? "the project";
  const next = allowed ? `write only within: ${allowed}.` : HAND_OVER;
  return refusal("write-limit", `${name} may not write ${nameOfPlace(place)}.`, next);
}

/** The commands that a role may run besides those that read. Undefined means any. */
function allowedCommands(role: RolePolicy): string[] | undefined {
  if (!hasTool(role, "shell")) return [];
  return !role.commands || role.commands.includes("*") ? undefined : role.commands.filter((each) => !isExclusion(each));
}

/** A role's `!` entries hold as a gate's do, however the command is spelt. */
function checkExclusions(name: string, role: RolePolicy, { calls }: ShellEffects): Refusal | undefined {
  return firstOf(role.commands?.filter(isExclusion) ?? [], (entry) => {
    const call = calls.find((each) => each.mayMatch(entry.slice(1)));
    return (
      call &&
      refusal("command-limit", `${name} may not run \`${call.shown}\`: its commands say \`${entry}\`.`, HAND_OVER)
    );
  });
}

function checkCalls(
  policy: Policy,
  name: string,
  role: RolePolicy,
  prefixes: string[],
  shell: ShellEffects,
): Refusal | undefined {
  const mayRead = hasTool(role, "read");
  const checks = mayRead ? Object.values(policy.checks) : [];
  const isAllowed = (call: ShellCall): boolean =>
    (call.inspects && (mayRead || call.program === "cd")) ||
    (call.fetches && hasTool(role, "web")) ||
    prefixes.some(call.startsWith) ||
    checks.some(call.isPartOf);
  const call = shell.calls.find((each) => each.needsRight && !isAllowed(each));
  if (!call && shell.unresolved.length === 0) return undefined;
  const what = call
    ? `run \`${call.shown}\`${call.fetches ? ", which needs `web`" : ""}`
    : `run this command, since ${shell.unresolved[0]}`;
  const allowed = [...new Set([...prefixes, ...checks, ...(mayRead ? ["cat", "ls", "rg", "git diff"] : [])])].filter(
    (each) => !role.commands?.some((entry) => `!${each} `.startsWith(`${entry} `)),
  );
  const next =
    allowed.length > 0 ? `use plain commands such as ${allowed.map((each) => `\`${each}\``).join(", ")}.` : HAND_OVER;
  return hasTool(role, "shell")
    ? refusal("command-limit", `${name} may not ${what}.`, next)
    : lacksTool(name, role, what, next);
}

function isCheckAsWritten({ checks }: Policy, action: Action): boolean {
  return action.kind === "shell" && Object.values(checks).includes(action.command.trim());
}

/** Whether a command runs the project's checks, and otherwise only reads. */
export function onlyChecks(policy: Policy, effects: Effects): boolean {
  return (
    effects.shell !== undefined && !checkShell(policy, "", { tools: ["read"], delegates: [] }, effects, effects.shell)
  );
}

function checkShell(
  policy: Policy,
  name: string,
  role: RolePolicy,
  effects: Effects,
  shell: ShellEffects,
): Refusal | undefined {
  const { action, places, writesBlindly } = effects;
  const excluded = checkExclusions(name, role, shell);
  if (excluded || (hasTool(role, "read") && isCheckAsWritten(policy, action))) return excluded;
  const prefixes = allowedCommands(role);
  const refused = prefixes && checkCalls(policy, name, role, prefixes, shell);
  if (refused) return refused;
  const isBlind = writesBlindly && !shell.writes.every(({ path }) => path.known || path.text.startsWith("/tmp/tmp."));
  if (isBlind && (prefixes || role.writes || !hasTool(role, "write"))) {
    return refusal("command-limit", `${name} may not write to a path that is not plain text.`, "spell the path out.");
  }
  // Outside the project, only `writes` holds an open shell.
  const judged = !prefixes && !role.writes ? places.filter(({ path }) => path !== undefined) : places;
  return firstOf(judged, (place) => checkPlace(name, role, place));
}

export function firstOf<T>(items: T[], check: (item: T) => Refusal | undefined): Refusal | undefined {
  return items.reduce<Refusal | undefined>((found, item) => found ?? check(item), undefined);
}

function checkDelegate(name: string, role: RolePolicy, action: Action & { kind: "delegate" }): Refusal | undefined {
  if (action.role !== undefined && role.delegates.includes(action.role)) return undefined;
  const next =
    role.delegates.length > 0 ? `start one of: ${role.delegates.slice(0, 30).join(", ")}.` : "do the work yourself.";
  return refusal("delegate-limit", `${name} may not start ${action.role ?? "an agent this way"}.`, next);
}

export function isReadOnlyTool({ readOnlyTools }: Pick<Policy, "readOnlyTools">, action: Action): boolean {
  return action.kind === "mcp" && matchesList(readOnlyTools, (entry) => namesAction(entry, action));
}

/** Whether the role's `tools` allow a call that is neither a command, a write nor a delegation. */
export function allowsTool(policy: Pick<Policy, "readOnlyTools">, { tools }: RolePolicy, action: Action): boolean {
  const countsAsRead = isReadOnlyTool(policy, action);
  return !tools || matchesList(tools, (entry) => namesAction(entry, action) || (entry === "read" && countsAsRead));
}

export function checkLimits(policy: Policy, name: string, role: RolePolicy, effects: Effects): Refusal | undefined {
  const { action, shell, places } = effects;
  if (shell) return checkShell(policy, name, role, effects, shell);
  if (action.kind === "write") return firstOf(places, (place) => checkPlace(name, role, place));
  if (action.kind === "delegate") return checkDelegate(name, role, action);
  if (action.kind === "inert" || action.kind === "operation" || action.kind === "skill") return undefined;
  if (allowsTool(policy, role, action)) return undefined;
  return lacksTool(name, role, action.kind === "read" ? "read" : `use ${describeTool(action)}`);
}
