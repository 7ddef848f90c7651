/** What hosts report besides tool calls: results, children, turns and stops. Each returns text for the model, if any. */

import { existsSync } from "node:fs";
import { boundTaskIds } from "../journal/bindings.ts";
import { readCards } from "../journal/cards.ts";
import { execute, refresh, workingRoot } from "../journal/execute.ts";
import { PROJECT_STREAM, readHead, streamDir } from "../journal/stream.ts";
import { type ChildReference, findChild } from "../kernel/commands/children.ts";
import { askerOf } from "../kernel/commands/gates.ts";
import { hasSeen } from "../kernel/fold.ts";
import { childOf, isOpen, isUnattended, pendingRequests, stepsHeldBy } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { nextMoves } from "../kernel/views/next.ts";
import { readMarker, stepForLine } from "../kernel/views/run-line.ts";
import { briefingFor } from "./admit.ts";
import { taskOf, type Visit } from "./judge.ts";

const OPEN_TASKS_TOLD = 10;

function advise(visit: Visit, task: Task): string {
  return `rolepack: ${task.id} is ${task.state}. ${isOpen(task) ? nextMoves(visit.project.policy, task, workingRoot(visit)).join("\n") : ""}`.trim();
}

export interface CallResult {
  /** Absent where the host gives calls no id. A `run` step is then known by its `command`. */
  call?: string;
  command?: string;
  /** What a shell printed. */
  output?: string;
  /** The child that the call started, and whether it is still at work. */
  child?: Omit<ChildReference, "call"> & { running: boolean };
}

export function observeResult(visit: Visit, { call, command, output = "", child }: CallResult): string | undefined {
  const task = taskOf(visit);
  const stream = task?.id ?? PROJECT_STREAM;
  const ledger: Ledger = task ?? readHead(visit.project, stream).state;
  if (call && ledger.requests.some(({ dialog }) => dialog === call))
    execute(visit, stream, { type: "acceptDialog", call });
  if (!task) return undefined;

  const run =
    command === undefined
      ? task.steps.find(({ owner, def }) => owner === call && def.kind === "run")
      : stepForLine(task, workingRoot(visit), command);
  if (run?.owner)
    return advise(visit, execute(visit, stream, { type: "endRun", call: run.owner, ...readMarker(run, output) }).state);
  if (!child) return undefined;

  const { instance, running } = child;
  const started = call ?? findChild(task, child)?.call;
  if (started && (instance || running))
    execute(visit, stream, { type: "identifyChild", call: started, instance, background: running });
  if (running) return undefined;
  const { state } = execute(visit, stream, { type: "endChild", call: started });
  return visit.actor.main ? advise(visit, state) : undefined;
}

/**
 * Ties a child that has just begun to the call that started it: by its `prompt`, or else in the order of the calls.
 * Returns what it must be told, for a host in which its prompt could not be rewritten.
 */
export function observeChildStart(visit: Visit, prompt?: string): string | undefined {
  const { role, instance } = visit.actor;
  const task = taskOf(visit);
  if (!task) return undefined;
  const { state } = execute(visit, task.id, { type: "claimChild", role, instance, prompt });
  const child = state.children.findLast((each) => each.instance === instance && !each.gone);
  return child && briefingFor(visit.project, state, child);
}

/** The advice, if it holds a line to run. */
export function lineToRun(visit: Visit): string | undefined {
  const task = taskOf(visit);
  return task?.steps.some(({ def, phase }) => def.kind === "run" && phase === "ready")
    ? advise(visit, task)
    : undefined;
}

/** Ends the children that this agent asked for, and whose start the host never confirmed. */
export function observeFailedStarts(visit: Visit): void {
  const task = taskOf(visit);
  const starter = task && childOf(task, visit.actor)?.call;
  for (const { call, parent, instance, background, gone } of task?.children ?? []) {
    if (parent === starter && !instance && !background && !gone) observeChildEnd(visit, { call });
  }
}

export function observeChildEnd(visit: Visit, child: ChildReference): void {
  const task = taskOf(visit);
  if (task) execute(visit, task.id, { type: "endChild", ...child });
}

/** A dialog that the agent's turn has outlived was answered with "no". */
function closeDialogs(visit: Visit, stream: string, ledger: Ledger): void {
  const owner = askerOf(visit.actor);
  const calls = pendingRequests(ledger).flatMap(({ dialog, gate }) => (dialog && gate?.asker === owner ? dialog : []));
  if (calls.length > 0) execute(visit, stream, { type: "declineDialogs", calls });
}

function endTurn(visit: Visit): Task | undefined {
  const task = taskOf(visit);
  if (task) closeDialogs(visit, task.id, task);
  else if (existsSync(streamDir(visit.project, PROJECT_STREAM))) {
    closeDialogs(visit, PROJECT_STREAM, readHead(visit.project, PROJECT_STREAM).state);
  }
  return task;
}

/** The main agent is about to take a turn. */
export function observeTurn(visit: Visit): string | undefined {
  const task = endTurn(visit);
  if (!task || isUnattended(task)) return undefined;
  execute(visit, task.id, { type: "reconcile" });
  return advise(visit, refresh(visit, task.id));
}

/** `running` lists the background children that the host still has. Returns why the agent must go on, if it must. */
export function observeStop(
  visit: Visit,
  { call, running }: { call?: string; running?: string[] },
): string | undefined {
  const { actor } = visit;
  const open = endTurn(visit);
  if (!open) return undefined;
  const child = childOf(open, actor);
  if (child && actor.instance)
    execute(visit, open.id, { type: "identifyChild", call: child.call, instance: actor.instance });
  if (actor.main && running) execute(visit, open.id, { type: "reconcile", running });
  refresh(visit, open.id);
  const { state, events } = execute(visit, open.id, { type: "requestStop", call });
  if (!events.some(({ type }) => type === "stop.refused") && !hasSeen(state, "stop.refused", call)) return undefined;
  if (actor.main)
    return `${advise(visit, state)}\nThe task is still open, so do not stop yet. If it cannot go on, call task_move to escalated.`;
  const [step] = stepsHeldBy(state, actor);
  return `rolepack: step ${step?.id} of ${state.id} is still yours. Call step_submit with a summary, or with \`blocked\` and your question.`;
}

/** `restarted`: the host's process is new, so none of the conversation's children are left. */
export function observeStart(visit: Visit, { restarted }: { restarted: boolean }): string | undefined {
  const { project } = visit;
  const task = taskOf(visit);
  if (isUnattended(visit.actor)) {
    // This shows the engine that the host runs the hooks.
    const { startedBy: call = "", instance } = visit.actor;
    if (task) execute(visit, task.id, { type: "identifyChild", call, instance });
    return undefined;
  }
  if (task) {
    if (restarted) execute(visit, task.id, { type: "reconcile", running: [] });
    return advise(visit, refresh(visit, task.id));
  }
  const { cards: tasks, damaged } = readCards(project);
  const open = tasks.filter(isOpen).slice(-OPEN_TASKS_TOLD);
  const lost = [
    ...new Set([...damaged, ...boundTaskIds(project).filter((id) => !tasks.some((each) => each.id === id))]),
  ];
  const lines = [
    ...open.map(({ id, title, state }) => `${id} (${state}) is open: ${JSON.stringify(title)}.`),
    ...(open.length > 0 ? ["Call task_resume only if the user wants one continued here."] : []),
    ...lost.map((id) => `The journal of ${id} is damaged or gone.`),
  ];
  return lines.length > 0 ? `rolepack: ${lines.join(" ")}` : undefined;
}
