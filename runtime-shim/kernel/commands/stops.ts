import { isLeading } from "../../../core/caller.ts";
import type { Draft } from "../draft.ts";
import { hasSeen } from "../fold.ts";
import { childOf, descendantsOf, isFinished, isOpen, openBreaches, pendingRequests, stepsHeldBy } from "../queries.ts";
import { SELF, type StepRun, type Task } from "../state.ts";
import { dismiss } from "./children.ts";
import { actingAgent } from "./steps.ts";

/** How often a child that still holds its step is sent back to it. The lead is sent back once. */
const MAX_REFUSED_STOPS = 2;

function awaitsHuman(task: Task): boolean {
  const canWork = task.steps.some(({ phase }) => phase === "ready");
  return pendingRequests(task).some(({ kind }) => kind !== "risk" || !canWork);
}

/** Whether the lead could move the task on now, and is not in the middle of a talk with the user. */
function hasAbandonedWork(task: Task): boolean {
  if (task.inConversation || task.state === "blocked" || awaitsHuman(task)) return false;
  const isDue = ({ phase, owner }: StepRun): boolean => phase === "ready" || (phase === "running" && owner === SELF);
  return task.steps.some(isDue) || (task.steps.length > 0 && task.steps.every(isFinished));
}

export function noteUserTurn(draft: Draft): void {
  if (isOpen(draft.state) && !draft.state.inConversation) draft.emit({ type: "user.spoke" });
}

export interface RequestStop {
  call?: string;
  /** The caller's last message is a question. */
  asksUser?: boolean;
  /** Its report was to hand its step in. It hears why not even under `enforce: warn`, as a call's answer would say. */
  isHandInRefused?: boolean;
}

/** Emits `stop.refused` if the caller should carry on instead. */
export function requestStop(draft: Draft, { call, asksUser, isHandInRefused }: RequestStop): void {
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
  const isInBreach = ({ id }: StepRun): boolean => openBreaches(task).some(({ step }) => step === id);
  const hasWork = isLeading(agent)
    ? !asksUser && hasAbandonedWork(task)
    : stepsHeldBy(task, agent).some((step) => step.phase === "running" && !handsOver(step) && !isInBreach(step));
  const refusals = task.stops[who] ?? 0;
  const mustGoOn = isHandInRefused || (hasWork && draft.world.policy.enforce === "block");
  if (mustGoOn && !task.paused && refusals < (child ? MAX_REFUSED_STOPS : 1)) {
    draft.emit({ type: "stop.refused", who, call });
    return;
  }
  if (child && refusals > 0) draft.emit({ type: "stop.allowed", who });
  if (child) dismiss(draft, child);
}
