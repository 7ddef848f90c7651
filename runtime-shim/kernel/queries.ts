/** Questions about a task's state that the kernel, the guard and the views all ask. */

import { type Agent, isChild, isLeading } from "../../core/caller.ts";
import { WHOLE_CHANGE } from "../../core/policy.ts";
import { type Child, type Ledger, type Request, SELF, type StepRun, type Task } from "./state.ts";
import { indexOfSteps } from "./step-index.ts";

export function isTask(state: Ledger): state is Task {
  return "steps" in state;
}

export function isOpen(task: Pick<Task, "state">): boolean {
  return task.state !== "completed" && task.state !== "cancelled";
}

export function isFinished(step: StepRun): boolean {
  return step.phase === "done" || step.phase === "skipped";
}

export function findStep({ steps }: Task, id: string | undefined): StepRun | undefined {
  return id === undefined ? undefined : indexOfSteps(steps).byId.get(id);
}

function stepsUnder({ steps }: Task, parent: string | undefined): readonly StepRun[] {
  return indexOfSteps(steps).byParent.get(parent) ?? [];
}

export function roleOf(step: StepRun): string | undefined {
  return step.def.kind === "work" ? step.def.role : undefined;
}

/** The id of the step that this one reviews. */
export function reviewedBy(step: StepRun): string | undefined {
  return step.def.kind === "work" && step.def.reviews !== undefined ? step.scope + step.def.reviews : undefined;
}

/** The steps that a workflow wrote directly under `parent`, or at its top, in order. */
export function membersOf(task: Task, parent: string | undefined): StepRun[] {
  return stepsUnder(task, parent).filter(({ assigned }) => !assigned);
}

export function descendantsOf(task: Task, step: StepRun): StepRun[] {
  return stepsUnder(task, step.id).flatMap((each) => [each, ...descendantsOf(task, each)]);
}

/** The step, then each step that contains it. */
export function lineageOf(task: Task, step: StepRun): StepRun[] {
  const parent = findStep(task, step.parent);
  return parent ? [step, ...lineageOf(task, parent)] : [step];
}

export function pendingRequests(state: Ledger): Request[] {
  return state.requests.filter(({ status }) => status === "pending");
}

/** Time in this condition does not count against the SLA. */
export function isWaitingForHuman(task: Task): boolean {
  if (task.paused || task.state === "escalated") return true;
  const canWork = (step: StepRun): boolean =>
    step.phase === "ready" ? !awaitsAssignments(task, step) : step.phase === "running" && step.owner !== undefined;
  return pendingRequests(task).length > 0 && !task.steps.some(canWork);
}

export function awaitsAssignments(task: Task, step: StepRun): boolean {
  return !stepsUnder(task, step.id).every(isFinished);
}

/** What starts the conversation of a task that the engine drives. The rest names one process, or one Temporal workflow. */
export const RUN_PREFIX = "run:";

export function isUnattended({ conversation }: { conversation?: string }): boolean {
  return conversation?.startsWith(RUN_PREFIX) ?? false;
}

/** Parallel children start out of order, so a guess by role is made only if the host names no starting call. */
export function childOf(task: Task, agent: Agent): Child | undefined {
  if (!isChild(agent)) return undefined;
  return (
    task.children.findLast(({ instance }) => instance === agent.instance) ??
    task.children.find((child) =>
      agent.startedBy === undefined
        ? child.role === agent.role && !child.instance && !child.gone
        : child.call === agent.startedBy,
    )
  );
}

/** The steps whose work is in this agent's hands now. If the host names no caller, that is all of them. */
export function stepsHeldBy(task: Task, agent: Agent): StepRun[] {
  const call = childOf(task, agent)?.call;
  return task.steps.filter((step) => {
    if (step.owner === undefined || step.def.kind !== "work") return false;
    if (agent.position === "unnamed") return true;
    if (step.def.role !== agent.role) return false;
    return !isChild(agent) ? !isLeading(agent) || step.owner === SELF : step.owner === call;
  });
}

/** A child is given its step when it is started. Any other agent takes up a ready step of its role by itself. */
export function stepsOpenTo(task: Task, agent: Agent): StepRun[] {
  if (isChild(agent)) return [];
  return task.steps.filter((step) => step.phase === "ready" && roleOf(step) === agent.role);
}

/** Whether the step reviews the task's whole change, and not one step of it. */
export function reviewsWholeChange(task: Task, step: StepRun): boolean {
  return step.def.kind === "work" && step.def.reviews === WHOLE_CHANGE && !findStep(task, reviewedBy(step));
}

/** The requests about files that an agent changed without the right to, and that are not yet back or accepted. */
export function openBreaches(state: Ledger): Request[] {
  return pendingRequests(state).filter(({ kind }) => kind === "bounds");
}

/** The approvals that last until the task ends, for one role. */
export function standingApprovals({ requests }: Ledger, role: string): Request[] {
  return requests.filter(({ status, scope, gate }) => status === "approved" && scope === "task" && gate?.role === role);
}

export function gatesOpenTo(ledger: Ledger, role: string): string[] {
  return standingApprovals(ledger, role).flatMap(({ gate }) => gate?.names ?? []);
}
