import type { Draft } from "../draft.ts";
import type { NewRequest, StepRun } from "../state.ts";

/** Asks a human, and parks the step until they answer. */
export function ask(draft: Draft, step: StepRun | undefined, request: Omit<NewRequest, "id" | "step">): string {
  const id = draft.world.newId("A");
  draft.emit({ type: "request.opened", request: { id, step: step?.id, ...request } });
  if (step) draft.emit({ type: "step.parked", step: step.id, on: id });
  return id;
}

export function escalate(draft: Draft, text: string, step?: StepRun, retry?: NewRequest["retry"]): void {
  if (step?.owner) draft.emit({ type: "step.released", step: step.id, interrupted: false });
  const resumeAt = retry ?? (step && { step: step.id, feedback: step.entry.feedback });
  ask(draft, step, { kind: "escalation", text, choices: ["retry", "override"], retry: resumeAt });
  if (draft.state.state !== "escalated") draft.emit({ type: "task.moved", to: "escalated" });
}

/** Withdraws what a step had asked or been allowed. An escalation stays, because only a human ends one. */
export function voidRequestsOf(draft: Draft, step: StepRun, { approvals }: { approvals: boolean }): void {
  for (const { id, kind, status, step: asker, usedBy, dialog } of draft.state.requests) {
    if (asker !== step.id || kind === "escalation") continue;
    const isStanding = status === "approved" && (kind === "gate" ? usedBy === undefined : approvals);
    // The step has moved on and the call never ran, so the person said no.
    if (status === "pending" && dialog)
      draft.emit({ type: "request.closed", id, status: "rejected", channel: "dialog" });
    else if (status === "pending" || isStanding) draft.emit({ type: "request.closed", id, status: "void" });
  }
}
