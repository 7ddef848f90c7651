/** A role keeps to its `tools`, `writes`, `commands` and `delegates`. */

import { type Action, describeTool, namesAction } from "../../core/action.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { hasTool, type RolePolicy } from "../../core/policy.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import type { Effects } from "./effects.ts";
import { nameOfPlace, type Place } from "./paths.ts";
import type { ShellEffects } from "./shell/shell.lazy.ts";

const HAND_OVER = "leave this to a role that may do it, and say so in your report.";

function lacksTool(name: string, role: RolePolicy, what: string, next = HAND_OVER): Refusal {
  return refusal("tool-limit", `${name} may not ${what}: its tools are [${role.tools?.join(", ")}].`, next);
}

function checkPlace(name: string, role: RolePolicy, place: Place): Refusal | undefined {
  if (!hasTool(role, "write")) return lacksTool(name, role, `write ${nameOfPlace(place)}`);
  const { path } = place;
  if (path !== undefined && (!role.writes || matchesGlobs(role.writes, path.normalize("NFC") || ".", false)))
    return undefined;
  const allowed = role.writes ? role.writes.join(", ") || "nothing" : "the project";
  return refusal("write-limit", `${name} may not write ${nameOfPlace(place)}.`, `write only within: ${allowed}.`);
}

function checkCalls(name: string, role: RolePolicy, shell: ShellEffects): Refusal | undefined {
  const prefixes = hasTool(role, "shell") ? (role.commands ?? []) : [];
  const mayRead = hasTool(role, "read");
  const call = shell.calls.find(
    (each) =>
      each.needsRight && !(each.inspects && (mayRead || each.program === "cd")) && !prefixes.some(each.startsWith),
  );
  if (!call && shell.unresolved.length === 0) return undefined;
  const what = call ? `run \`${call.shown}\`` : `run this command, since ${shell.unresolved[0]}`;
  const allowed = [...prefixes, ...(mayRead ? ["cat", "ls", "rg", "git diff"] : [])].map((prefix) => `\`${prefix}\``);
  const next = allowed.length > 0 ? `use plain commands such as ${allowed.join(", ")}.` : HAND_OVER;
  return hasTool(role, "shell")
    ? refusal("command-limit", `${name} may not ${what}.`, next)
    : lacksTool(name, role, what, next);
}

function checkShell(
  name: string,
  role: RolePolicy,
  { places, writesBlindly }: Effects,
  shell: ShellEffects,
): Refusal | undefined {
  const isOpen = hasTool(role, "shell") && !role.commands;
  const refused = isOpen ? undefined : checkCalls(name, role, shell);
  if (refused) return refused;
  if (writesBlindly && (!isOpen || role.writes || !hasTool(role, "write"))) {
    return refusal("command-limit", `${name} may not write to a path that is not plain text.`, "spell the path out.");
  }
  // An open shell needs its temporary files, so outside the project only `writes` holds it.
  const judged = isOpen && !role.writes ? places.filter(({ path }) => path !== undefined) : places;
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

export function checkLimits(name: string, role: RolePolicy, effects: Effects): Refusal | undefined {
  const { action, shell, places } = effects;
  if (shell) return checkShell(name, role, effects, shell);
  if (action.kind === "write") return firstOf(places, (place) => checkPlace(name, role, place));
  if (action.kind === "delegate") return checkDelegate(name, role, action);
  if (action.kind === "inert" || action.kind === "operation") return undefined;
  const isAllowed = role.tools?.some((entry) => namesAction(entry, action)) ?? true;
  return isAllowed ? undefined : lacksTool(name, role, action.kind === "read" ? "read" : `use ${describeTool(action)}`);
}
