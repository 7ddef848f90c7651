/** What a task does by itself: after every command, and as time passes. */
import type { Policy } from "../../../core/policy.ts";
import type { AnyDraft, Draft } from "../draft.ts";
import { tryMove } from "../lifecycle.ts";
import {
  findStep,
  isFinished,
  isOpen,
  isTask,
  isUnattended,
  pendingRequests,
  reviewedBy,
  reviewsWholeChange,
} from "../queries.ts";
import type { Task } from "../state.ts";
import { enter } from "./advance.ts";
import { coverageOf, hasReview } from "./coverage.ts";
import { renewRequests } from "./freshness.ts";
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
    if (reviewsWholeChange(draft.state, step)) {
      if (draft.state.steps.every((each) => isFinished(each) || reviewsWholeChange(draft.state, each)))
        enter(draft, step);
    } else if (!target || target.phase === "skipped") draft.emit({ type: "step.skipped", step: step.id });
    else if (target.phase === "done") enter(draft, step);
  }
}

/** Returns whether anything is unreviewed. */
function noteUnreviewed(draft: Draft): boolean {
  if (!hasReview(draft.state)) return false;
  const coverage = coverageOf(draft);
  const unreviewed = [...new Set([...coverage.unreviewed, ...coverage.broken])].sort();
  if (unreviewed.join("\0") !== (draft.state.unreviewed ?? []).join("\0"))
    draft.emit({ type: "tree.assessed", unreviewed });
  return coverage.unreviewed.length > 0;
}

export function settle(draft: Draft): void {
  const task = draft.state;
  if (!isOpen(task)) return;
  if (task.state === "escalated" && !pendingRequests(task).some(({ kind }) => kind === "escalation")) {
    draft.emit({ type: "task.moved", to: task.previousState });
  }
  if (task.paused) return;
  releaseAssignedReviews(draft);
  if (task.workflow !== undefined) startWorkflow(draft);
  if (task.steps.length === 0 || !task.steps.every(isFinished)) return;
  // The lead is told of what is unreviewed, and may add a review. In an unattended run there is no lead to tell.
  const isHeld = noteUnreviewed(draft) && !isUnattended(task);
  if (task.workflow !== undefined && !isHeld) tryMove(draft, "completed");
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

export function tick(draft: AnyDraft): void {
  const { state } = draft;
  if (isTask(state) && !isOpen(state)) return;
  renewRequests(draft);
  if (isTask(state) && !state.paused) checkSla(draft as Draft);
}
