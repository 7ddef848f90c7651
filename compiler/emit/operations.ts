/** Which of rolepack's operations a role is offered. A shorter list costs fewer tokens, and invites fewer wrong calls. */
import { OPERATION_NAMES } from "../../runtime-shim/index.ts";
import type { Ir, Role } from "../ir.ts";
import { skillsOf, workStepsOf } from "./team.ts";

/** What a packet can ask of any step's owner. */
const FOR_EVERY_STEP = ["task_status", "task_diff", "step_submit", "memory_read", "message_send", "message_read"];
/** A search for the underscore is several times quicker than one for the first letters, which are common. */
const ANY_OPERATION = new RegExp(OPERATION_NAMES.map((name) => `${name.replace(/^[^_]*/, "")}(?<=${name})`).join("|"));

/** Every target asks, and a role's body is long. */
const cache = new WeakMap<Role, string[]>();

function textsFor(ir: Ir, role: Role): string[] {
  const steps = workStepsOf(ir).filter((step) => step.role === role.name);
  return [
    role.body,
    ...steps.flatMap(({ brief, must }) => [brief, ...must]),
    ...[...skillsOf(ir, role), ...ir.rules].map(({ body }) => body),
  ];
}

/** Returns those that any step needs, `step_assign` for a manager, and those that the role's own texts name. */
export function operationsOf(ir: Ir, role: Role): string[] {
  const known = cache.get(role);
  if (known) return known;
  const wanted = new Set([
    ...FOR_EVERY_STEP,
    ...(role.delegates.length > 0 ? ["step_assign"] : []),
    ...textsFor(ir, role)
      .filter((text) => ANY_OPERATION.test(text))
      .flatMap((text) => OPERATION_NAMES.filter((name) => text.includes(name))),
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
