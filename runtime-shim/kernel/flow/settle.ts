/** What a task does by itself: after every command, and as time passes. */
import type { Policy } from "../../../core/policy.ts";
import type { Draft } from "../draft.ts";
import { tryMove } from "../lifecycle.ts";
import { findStep, isFinished, isOpen, pendingRequests, reviewedBy } from "../queries.ts";
import type { Sealed, StepRun, Task } from "../state.ts";
import { enter, reopen } from "./advance.ts";
import { changedSince } from "./artifacts.ts";
import { escalate } from "./requests.ts";

function startWorkflow(draft: Draft): void {
  if (draft.state.state === "created") tryMove(draft, "assessed");
  if (draft.state.state === "assessed") tryMove(draft, "in_execution");
  const [first] = draft.state.steps;
  if (first?.phase === "waiting" && draft.state.state === "in_execution") enter(draft, first);
}

function releaseAssignedReviews(draft: Draft): void {
  for (const step of draft.state.steps.filter(({ assigned, phase }) => assigned && phase === "waiting")) {
    const target = findStep(draft.state, reviewedBy(step));
    if (!target || target.phase === "skipped") draft.emit({ type: "step.skipped", step: step.id });
    else if (target.phase === "done") enter(draft, step);
  }
}

export function settle(draft: Draft): void {
  const task = draft.state;
  if (!isOpen(task)) return;
  if (task.state === "escalated" && !pendingRequests(task).some(({ kind }) => kind === "escalation")) {
    draft.emit({ type: "task.moved", to: task.previousState });
  }
  if (task.paused) return;
  releaseAssignedReviews(draft);
  if (task.workflow === undefined) return;
  startWorkflow(draft);
  if (task.steps.every(isFinished)) tryMove(draft, "completed");
}

export type Clock = Pick<Task, "level" | "createdAt" | "waitedMs" | "waitingSince">;

/** Working time so far as a share of the task's SLA, or 0 if it has none. */
export function slaUsed(policy: Policy, task: Clock, now: number): number {
  const limit = task.level && policy.slaMs[task.level];
  return limit ? ((task.waitingSince ?? now) - task.createdAt - task.waitedMs) / limit : 0;
}

function checkSla(draft: Draft): void {
  const task = draft.state;
  const used = slaUsed(draft.world.policy, task, draft.world.now);
  if (used > 1 && task.sla === "within") draft.emit({ type: "task.late", sla: "overdue" });
  if (used > 2 && task.sla === "overdue") {
    draft.emit({ type: "task.late", sla: "escalated" });
    escalate(draft, `${task.id} has taken more than twice the SLA of level ${task.level}.`);
  }
}

function differences(draft: Draft, step: StepRun, shown: Sealed): string[] {
  const matching = draft.world.files(shown.worktree).match(step.entry.produces ?? []);
  return [...changedSince(draft, shown), ...matching.filter((path) => !Object.hasOwn(shown.hashes, path))];
}

/** An approval is of exact files. If they change, before or after the answer, the human is asked again. */
function voidStaleApprovals(draft: Draft): void {
  for (const step of draft.state.steps.filter(({ def }) => def.kind === "approval")) {
    if (!draft.state.steps.includes(step)) continue;
    const shown = step.frozen ?? pendingRequests(draft.state).find(({ id }) => id === step.waitsOn?.id)?.files;
    const changed = shown ? differences(draft, step, shown) : [];
    if (changed.length > 0) reopen(draft, step, `These files changed: ${changed.join(", ")}.`, { renew: true });
  }
}

export function tick(draft: Draft): void {
  if (!isOpen(draft.state) || draft.state.paused) return;
  voidStaleApprovals(draft);
  checkSla(draft);
}
