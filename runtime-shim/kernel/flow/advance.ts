/** Where the workflow goes when a step ends: onward, past skipped steps, or back. */

import { isEmptyCheck } from "../../../core/policy.ts";
import { END } from "../../../core/workflow-graph.ts";
import type { Draft } from "../draft.ts";
import { ExpressionError } from "../expressions.ts";
import { descendantsOf, findStep, isFinished, lineageOf, membersOf, reviewedBy } from "../queries.ts";
import type { StepResult, StepRun, Task } from "../state.ts";
import { begin, nextRound, type Onward } from "./enter.ts";
import { escalate, voidRequestsOf } from "./requests.ts";

/** The step itself or its container, whichever stands in its workflow's running order. */
function anchorOf(task: Task, step: StepRun): StepRun {
  const inOrder = ({ parent }: StepRun): boolean => (findStep(task, parent)?.def.kind ?? "workflow") === "workflow";
  return lineageOf(task, step).find(inOrder) as StepRun;
}

function laterThan(task: Task, step: StepRun): StepRun[] {
  if (step.assigned || findStep(task, step.parent)?.def.kind === "parallel") return [];
  const members = membersOf(task, step.parent);
  return members.slice(members.indexOf(step) + 1);
}

/** A failed expression stops the workflow for a human, rather than sending it down either branch. */
function goOn(draft: Draft, step: StepRun, start: () => Onward): void {
  let onward: Onward;
  try {
    onward = start();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    escalate(draft, `Step ${step.id} cannot go on: ${error.message}.`, step);
    return;
  }
  if (onward.kind === "finish") finish(draft, step, {}, onward.branch);
  if (onward.kind !== "enter") return;
  // Entering one member can end the whole step, or enter the next.
  for (const member of onward.members)
    if (member.phase === "waiting" && step.phase === "running") enter(draft, member, step.entry.feedback);
}

export function enter(draft: Draft, step: StepRun, feedback?: string): void {
  if (step.entries < step.def.attempts) goOn(draft, step, () => begin(draft, step, feedback));
  else
    escalate(draft, `Step ${step.id} has used its ${step.def.attempts} attempts.`, step, { step: step.id, feedback });
}

function skip(draft: Draft, step: StepRun): void {
  for (const each of [step, ...descendantsOf(draft.state, step)]) {
    if (isFinished(each)) continue;
    voidRequestsOf(draft, each, { approvals: false });
    draft.emit({ type: "step.skipped", step: each.id });
  }
}

function reset(draft: Draft, step: StepRun): void {
  const task = draft.state;
  if (step.phase === "waiting") return;
  if (step.def.kind === "parallel") {
    for (const member of membersOf(task, step.id)) reset(draft, member);
  } else {
    // Rounds, nested steps and a manager's assignments are made anew on the next entry.
    const made = descendantsOf(task, step);
    for (const each of made) voidRequestsOf(draft, each, { approvals: true });
    if (made.length > 0) draft.emit({ type: "steps.removed", steps: made.map(({ id }) => id) });
  }
  voidRequestsOf(draft, step, { approvals: true });
  draft.emit({ type: "step.reset", step: step.id });
}

/** Resets `target` and every later step, verdicts and approvals included, and enters it again. */
export function reopen(draft: Draft, target: StepRun, feedback?: string, { renew = false } = {}): void {
  const task = draft.state;
  const lineage = target.assigned ? [target] : lineageOf(task, target);
  const affected = [target, ...lineage.flatMap((step) => laterThan(task, step))];
  for (const step of affected) reset(draft, step);
  for (const container of lineage.slice(1)) {
    if (container.phase !== "running") draft.emit({ type: "step.reopened", step: container.id });
  }
  const staleReviews = task.steps.filter((step) => {
    const reviewed = step.assigned ? reviewedBy(step) : undefined;
    return reviewed !== undefined && findStep(task, reviewed)?.phase !== "done";
  });
  for (const review of staleReviews) reset(draft, review);
  if (renew) {
    for (const step of [...affected, ...staleReviews].flatMap((each) => [each, ...descendantsOf(task, each)])) {
      if (step.entries > 0) draft.emit({ type: "step.renewed", step: step.id });
    }
  }
  enter(draft, target, feedback);
}

/** Attempts are counted before anything is reset, so that a human's `override` can go on from `from`. */
export function sendBack(draft: Draft, from: StepRun, target: StepRun, feedback?: string): void {
  if (target.entries < target.def.attempts) {
    reopen(draft, target, feedback);
  } else {
    const text = `Step ${target.id} has used its ${target.def.attempts} attempts. ${feedback ?? ""}`.trim();
    escalate(draft, text, from, { step: target.id, feedback });
  }
}

function earlierStep(task: Task, from: StepRun, name: string | undefined): StepRun | undefined {
  const target = name === undefined || name === END ? undefined : findStep(task, from.scope + name);
  return target && task.steps.indexOf(target) <= task.steps.indexOf(from) ? target : undefined;
}

function goForward(draft: Draft, from: StepRun, name: string | undefined, feedback?: string): void {
  const task = draft.state;
  const anchor = anchorOf(task, from);
  skip(draft, anchor);
  for (const step of laterThan(task, anchor)) {
    if (name === undefined || step.def.id === name) {
      enter(draft, step, feedback);
      return;
    }
    skip(draft, step);
  }
  const container = findStep(task, anchor.parent);
  if (container) finish(draft, container, {});
}

function markDone(draft: Draft, step: StepRun, result: StepResult): void {
  const helpers = descendantsOf(draft.state, step).flatMap((each) => (reviewedBy(each) ? [] : each.workers));
  voidRequestsOf(draft, step, { approvals: false });
  for (const member of descendantsOf(draft.state, step)) skip(draft, member);
  if (isEmptyCheck(step.def)) draft.emit({ type: "step.skipped", step: step.id });
  else draft.emit({ type: "step.finished", step: step.id, result, helpers });
}

export function finish(draft: Draft, step: StepRun, result: StepResult, branch?: string): void {
  const task = draft.state;
  const next = branch ?? step.def.next;
  // An override accepts where the workflow stands; it never sends it round again.
  const earlier = earlierStep(task, step, next);
  if (earlier && !result.overridden) {
    sendBack(draft, step, earlier, result.summary && `Step ${step.id} reported: ${result.summary}`);
    return;
  }
  markDone(draft, step, result);
  if (step.assigned) return;

  const parent = findStep(task, step.parent);
  if (parent?.def.kind === "while") {
    const { def } = parent;
    goOn(draft, parent, () => nextRound(draft, parent, def));
  } else if (parent?.def.kind === "each") {
    const [round] = laterThan(task, step);
    if (round) enter(draft, round, parent.entry.feedback);
    else finish(draft, parent, {});
  } else if (parent?.def.kind === "parallel") {
    if (membersOf(task, parent.id).every(isFinished)) finish(draft, parent, {});
  } else {
    goForward(draft, step, earlier ? undefined : next);
  }
}

/** A failed command or a refused approval: follow `onFail`, or else ask a human. */
export function fail(draft: Draft, step: StepRun, reason: string, result: StepResult = {}): void {
  const { onFail } = step.def;
  const earlier = earlierStep(draft.state, step, onFail);
  if (onFail === undefined) {
    escalate(draft, reason, step);
  } else if (earlier) {
    sendBack(draft, step, earlier, reason);
  } else {
    markDone(draft, step, { ...result, failed: true });
    goForward(draft, step, onFail, reason);
  }
}
