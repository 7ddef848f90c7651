/** Whom an agent can call on at this point of a task, in words that follow "Next:". */
import { type Agent, isLeading } from "../../../core/caller.ts";
import { own } from "../../../core/json.ts";
import { isReadOnly, type Policy } from "../../../core/policy.ts";
import { stepsHeldBy } from "../queries.ts";
import { isStaffed } from "../staffing.ts";
import type { Task } from "../state.ts";

const ROLES_LISTED = 30;

/** A role that only reads can be consulted at any time. Any other needs a step, which only a step's owner can assign. */
export function howToDelegate(policy: Policy, task: Task, agent: Agent): string {
  if (isLeading(agent)) return "call task_status to see whom to start.";
  const delegates = own(policy.roles, agent.role)?.delegates.filter((role) => isStaffed(policy, task, role)) ?? [];
  const readers = delegates.filter((role) => isReadOnly(own(policy.roles, role) ?? {}));
  const mayAssign = stepsHeldBy(task, agent).length > 0 && task.state !== "blocked" && task.state !== "escalated";
  const workers = mayAssign ? delegates.filter((role) => !readers.includes(role)) : [];
  const list = (roles: string[]): string => roles.slice(0, ROLES_LISTED).join(", ");
  const ways = [
    ...(workers.length > 0 ? [`call step_assign for one of: ${list(workers)}, and then start it`] : []),
    ...(readers.length > 0 ? [`start one of: ${list(readers)}`] : []),
  ];
  return `${ways.join(". Or ") || "do the work yourself"}.`;
}
