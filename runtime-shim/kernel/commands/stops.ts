import { isLeading } from "../../../core/caller.ts";
import type { Draft } from "../draft.ts";
import { hasSeen } from "../fold.ts";
import { childOf, descendantsOf, isOpen, pendingRequests, stepsHeldBy } from "../queries.ts";
import type { StepRun, Task } from "../state.ts";
import { dismiss } from "./children.ts";
import { actingAgent } from "./steps.ts";

const MAX_REFUSED_STOPS = 2;

function awaitsHuman(task: Task): boolean {
  const canWork = task.steps.some(({ phase }) => phase === "ready");
  return pendingRequests(task).some(({ kind }) => kind !== "risk" || !canWork);
}

/** Emits `stop.refused` if the caller should carry on instead. */
export function requestStop(draft: Draft, { call }: { call?: string }): void {
  const task = draft.state;
  if (!isOpen(task) || hasSeen(task, "stop.refused", call)) return;
  const agent = actingAgent(draft);
  const child = childOf(task, agent);
  const who = child?.call ?? "main";
  if (!isLeading(agent) && !child) return;
  const awaitsChild = task.children.some(({ gone, parent }) => !gone && (isLeading(agent) || parent === who));
  if (awaitsChild) return;

  // Where agents cannot nest, a manager has to leave for the lead to start its reports.
  const handsOver = (step: StepRun): boolean =>
    task.mode === "lead-flat" && descendantsOf(task, step).some(({ phase }) => phase === "ready");
  const hasWork = isLeading(agent)
    ? !awaitsHuman(task)
    : stepsHeldBy(task, agent).some((step) => step.phase === "running" && !handsOver(step));
  const refusals = task.stops[who] ?? 0;
  if (hasWork && !task.paused && draft.world.policy.enforce === "block" && refusals < MAX_REFUSED_STOPS) {
    draft.emit({ type: "stop.refused", who, call });
    return;
  }
  if (refusals > 0) draft.emit({ type: "stop.allowed", who });
  if (child) dismiss(draft, child);
}
