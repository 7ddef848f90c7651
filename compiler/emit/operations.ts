/** Which of rolepack's operations a role is offered. A shorter list costs fewer tokens, and invites fewer wrong calls. */
import { memoizeFor } from "../../core/memoize.ts";
import { OPERATION_NAMES } from "../../runtime-shim/index.ts";
import type { Ir, Role, Rule, Skill } from "../ir.ts";
import { skillsOf, stepsOf } from "./team.ts";

/** What a packet can ask of any step's owner. */
const FOR_EVERY_STEP = ["task_status", "task_diff", "step_submit", "memory_read", "message_send", "message_read"];
/** A search for the underscore is several times quicker than one for the first letters, which are common. */
const ANY_OPERATION = new RegExp(OPERATION_NAMES.map((name) => `${name.replace(/^[^_]*/, "")}(?<=${name})`).join("|"));

/** Every target asks, and a role's body is long. */
const cache = new WeakMap<Role, string[]>();

function namedIn(text: string): string[] {
  return ANY_OPERATION.test(text) ? OPERATION_NAMES.filter((name) => text.includes(name)) : [];
}

/** Many roles share a skill, and all share the rules. */
const namedInSkill = memoizeFor(({ body }: Skill) => namedIn(body));
const namedInRules = memoizeFor((rules: Rule[]) => [...new Set(rules.flatMap(({ body }) => namedIn(body)))]);

function namedFor(ir: Ir, role: Role): string[] {
  return [
    ...[role.body, ...stepsOf(ir, role).flatMap(({ brief, must }) => [brief, ...must])].flatMap(namedIn),
    ...skillsOf(ir, role).flatMap(namedInSkill),
    ...namedInRules(ir.rules),
  ];
}

/** Returns those that any step needs, `step_assign` for a manager, and those that the role's own texts name. */
export function operationsOf(ir: Ir, role: Role): string[] {
  const known = cache.get(role);
  if (known) return known;
  const wanted = new Set([
    ...FOR_EVERY_STEP,
    ...(role.delegates.length > 0 ? ["step_assign"] : []),
    ...namedFor(ir, role),
  ]);
  const operations = OPERATION_NAMES.filter((name) => wanted.has(name));
  cache.set(role, operations);
  return operations;
}

/** The rest, for a host in which tools can only be taken away. */
export function operationsWithheldFrom(ir: Ir, role: Role): string[] {
  const offered = operationsOf(ir, role);
  return OPERATION_NAMES.filter((name) => !offered.includes(name));
}
