/** The engine's commands in an unattended run. `run` is the conversation that the engine believes to own the task. */
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { escalate } from "../flow/requests.ts";
import { tick } from "../flow/settle.ts";
import { findStep, isOpen } from "../queries.ts";
import type { Child, TaskOrigin } from "../state.ts";
import { requireActive, requireOpen, requireStep } from "./access.ts";
import { checkBudget } from "./budget.ts";
import { dismiss, dismissAll, interrupt } from "./children.ts";
import { startRun } from "./runs.ts";
import { startStep } from "./steps.ts";

export const RUNNER = "runner";

export function placeOfRun(conversation: string): Pick<TaskOrigin, "conversation" | "host" | "mode"> {
  return { conversation, host: RUNNER, mode: "lead-flat" };
}

function requireOwner({ state }: Draft, run: string | undefined): void {
  if (state.conversation !== run)
    refuse("other-conversation", `${state.id} was taken over by another run or conversation.`, "leave it to that one.");
}

/** If several runs try to take over from the same former owner, only the first succeeds. */
export function takeOver(draft: Draft, { from, run }: { from?: string; run: string }): void {
  requireOpen(draft);
  requireOwner(draft, from);
  draft.emit({ type: "task.resumed", place: placeOfRun(run) });
  dismissAll(draft);
}

/** Takes back the steps of every call that the engine no longer has running. */
export function sweep(draft: Draft, { run, live }: { run: string; live: string[] }): void {
  const task = draft.state;
  if (!isOpen(task) || task.conversation !== run) return;
  // This comes first, so that a role which stopped at the limit does not count as interrupted.
  checkBudget(draft);
  for (const child of task.children) {
    if (child.gone) continue;
    const starter = task.children.find(({ call }) => call === child.parent);
    if (starter ? starter.gone : !live.includes(child.call)) dismiss(draft, child);
  }
  for (const step of task.steps) {
    if (step.def.kind === "run" && step.owner && !live.includes(step.owner)) interrupt(draft, step);
  }
  tick(draft);
}

/** Starts a role on its ready step or, with no step, only to be consulted. */
export function dispatchRole(draft: Draft, { run, child }: { run: string; child: Child }): void {
  requireOwner(draft, run);
  requireActive(draft);
  if (child.step !== undefined) {
    const step = requireStep(draft, child.step);
    if (step.phase !== "ready") refuse("step-not-ready", `Step ${step.id} is ${step.phase}.`, "look again.");
    startStep(draft, step, child.call, "observed");
  }
  draft.emit({ type: "child.started", child });
}

export function dispatchCommand(draft: Draft, { run, ...command }: { run: string; step: string; call: string }): void {
  requireOwner(draft, run);
  startRun(draft, command);
}

/** The engine cannot get this done, and trying again at once would not help. */
export function giveUp(draft: Draft, command: { run: string; call: string; step?: string; why: string }): void {
  const task = draft.state;
  if (!isOpen(task) || task.conversation !== command.run) return;
  const step = findStep(task, command.step);
  const isStillIts = step?.owner === command.call || step?.phase === "ready";
  if (isStillIts || command.step === undefined) escalate(draft, command.why, step);
}
