/** Sends a task back to an earlier step because the user or the lead wants it done differently. */
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { reopen } from "../flow/advance.ts";
import { findStep, isFinished, lineageOf, pendingRequests } from "../queries.ts";
import type { StepRun, Task } from "../state.ts";
import { reopenCommand } from "../views/human-command.ts";
import { requireHuman, requireLead, requireOpen, requireStep } from "./access.ts";

/** A loop's rounds, and what a manager assigned in a step that has ended, can only be done again as a whole. */
function isPartOfWhole(task: Task, step: StepRun): boolean {
  const parent = findStep(task, step.parent);
  return step.round !== undefined || (step.assigned === true && parent !== undefined && isFinished(parent));
}

/** A step that the task never reached is refused, since going there would skip what comes before it. */
function requireReached(task: Task, step: StepRun): void {
  const wasReached = ({ phase, entries }: StepRun): boolean => phase !== "waiting" && entries > 0;
  const whole = lineageOf(task, step).findLast((each) => isPartOfWhole(task, each))?.parent;
  if (whole !== undefined) refuse("input-invalid", `Step ${step.id} is a part of step ${whole}.`, `reopen ${whole}.`);
  if (wasReached(step)) return;
  const reached = task.steps.filter(wasReached).map(({ id }) => id);
  refuse("step-not-ready", `The task has not reached step ${step.id}.`, `reopen one of: ${reached.join(", ")}.`);
}

function requireWithinLeadsRights(draft: Draft, step: StepRun): void {
  const { state: task, world } = draft;
  if (task.paused) requireHuman(draft, "reopen a step of a paused task");
  const next = `ask the user to give ${reopenCommand(world.policy, task, step.id)}.`;
  if (step.entries >= step.def.attempts)
    refuse("human-only", `Step ${step.id} has used its ${step.def.attempts} attempts.`, next);
  if (step.verdict === "reject")
    refuse(
      "human-only",
      `Step ${step.id} rejected this work, which has not changed since.`,
      `have it mended, or ${next}`,
    );
  // Trying a failed command or a rejected approval again is the very thing that its escalation asks a human about.
  if (step.def.kind !== "work" && step.phase === "blocked")
    refuse("human-only", `Step ${step.id} waits for the user.`, `reopen an earlier step, or ${next}`);
}

/** Ends each escalation that the task has now left behind. One for lateness is not the lead's to end, and one for a budget needs its answer. */
function closeEscalations(draft: Draft, isByHuman: boolean): void {
  const task = draft.state;
  for (const { id, kind, step, budget } of pendingRequests(task)) {
    const stillHolds =
      step === undefined
        ? !isByHuman && task.sla === "escalated"
        : task.steps.some(({ waitsOn }) => waitsOn?.id === id);
    if (kind === "escalation" && !stillHolds && !budget) draft.emit({ type: "request.closed", id, status: "void" });
  }
}

export function reopenStep(draft: Draft, command: { step: string; reason: string }): void {
  const isByHuman = draft.world.caller.kind === "human";
  requireOpen(draft);
  requireLead(draft, "reopen a step");
  const step = requireStep(draft, command.step);
  requireReached(draft.state, step);
  if (!isByHuman) requireWithinLeadsRights(draft, step);
  const feedback = `The ${isByHuman ? "user" : "lead"} sent the task back to step ${step.id}: ${command.reason}`;
  reopen(draft, step, feedback, { renew: isByHuman });
  closeEscalations(draft, isByHuman);
}
