/** What hosts report besides tool calls: results, children, turns and stops. */

import { existsSync } from "node:fs";
import { instanceOf, isChild, isLeading, outsiderName } from "../../core/caller.ts";
import { own } from "../../core/json.ts";
import { wordRefusal } from "../../core/refusal.ts";
import { shellOf } from "../caller-shell.ts";
import { boundTaskIds } from "../journal/bindings.ts";
import { takeCompletion } from "../journal/completions.ts";
import { execute, refresh } from "../journal/execute.ts";
import { PROJECT_STREAM, readHead, streamDir } from "../journal/stream.ts";
import { readSummaries } from "../journal/summaries.ts";
import { findTask } from "../journal/tasks.ts";
import { type ChildReference, findChild } from "../kernel/commands/children.ts";
import { askerOf } from "../kernel/commands/gates.ts";
import { hasSeen } from "../kernel/fold.ts";
import { childOf, isOpen, isUnattended, pendingRequests, stepsHeldBy } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { nextMoves } from "../kernel/views/next.ts";
import { describeEnding, leadBrief } from "../operations/lead-texts.ts";
import { briefingFor } from "./admit.ts";
import { roleNamed } from "./agents.ts";
import { type HookContext, taskOf } from "./context.ts";
import { asksUser, isConversation } from "./conversation.ts";
import type { HookEvent, Outcome, ToolResult, ToolTable } from "./events.ts";
import { Notes } from "./notes.ts";
import { submitReport } from "./report.ts";
import { endRunStep, runningStepFor } from "./run-steps.ts";
import { actionOf } from "./tools.ts";

const OPEN_TASKS_TOLD = 10;

function advise(context: HookContext, task: Task): string {
  const { project } = context;
  const ending = task.state === "completed" ? [describeEnding(project, task.id)] : [];
  const moves = isOpen(task) ? nextMoves(project.policy, task, shellOf(context)) : ending;
  return [`rolepack: ${task.id} is ${task.state}.`, moves.join("\n")].filter(Boolean).join(" ");
}

/** Tells the lead of a task that somebody else's move has completed. */
function reportCompletion(context: HookContext): string | undefined {
  const { project, caller } = context;
  const id = isLeading(caller) ? takeCompletion(project, caller.conversation) : undefined;
  const task = id === undefined ? undefined : findTask(project, id);
  return task && advise(context, task);
}

function aliasKey({ caller }: HookContext, alias: string): string {
  return `${caller.conversation}:${alias}`;
}

function observeChildResult(
  context: HookContext,
  task: Task,
  call: string | undefined,
  child: NonNullable<ToolResult["child"]>,
): string | undefined {
  const { instance, running, alias } = child;
  if (call && alias) new Notes(context.project, context.host).set(aliasKey(context, alias), call);
  if (call && (instance || running))
    execute(context, task.id, { type: "identifyChild", call, instance, background: running });
  if (running) return undefined;
  const { state } = execute(context, task.id, { type: "endChild", call });
  return isLeading(context.caller) ? advise(context, state) : undefined;
}

/** A host that distrusts a command in a tool's result is told a `run` step's line by the hook. */
function lineToRun(context: HookContext, task: Task): string | undefined {
  const isWanted = own(context.project.policy.hosts, context.host)?.linesByHook && isLeading(context.caller);
  const isReady = task.steps.some(({ def, phase }) => def.kind === "run" && phase === "ready");
  return isWanted && isReady ? advise(context, task) : undefined;
}

function observeResult(context: HookContext, tools: ToolTable, result: ToolResult): string | undefined {
  const { tool, child } = result;
  const task = taskOf(context);
  const stream = task?.id ?? PROJECT_STREAM;
  const ledger: Ledger = task ?? readHead(context.project, stream).state;
  const call = tool.id;
  if (call && ledger.requests.some(({ dialog }) => dialog === call))
    execute(context, stream, { type: "acceptDialog", call });
  if (!task) return reportCompletion(context);
  if (result.hasWaited && isLeading(context.caller)) return advise(context, refresh(context, task.id));

  const action = call === undefined ? actionOf(tools, tool, context.project.policy) : undefined;
  if (action?.kind === "operation") return lineToRun(context, task);
  // Any role may run a check, so the same command from another agent is not the step's.
  const command = action?.kind === "shell" && isLeading(context.caller) ? action : call;
  const run = command === undefined ? undefined : runningStepFor(context, task, command);
  if (run) return advise(context, endRunStep(context, task, run, result));
  const reference = action?.kind === "delegate" && {
    role: action.role,
    prompt: child?.name ? undefined : action.prompt,
  };
  const started = reference ? findChild(task, reference)?.call : call;
  return child && observeChildResult(context, task, started, child);
}

/**
 * Ties a child that has just begun to the call that started it: by that call's id, by its `prompt`, or else in order.
 * Returns what it must be told, for a host in which its prompt could not be rewritten.
 */
function observeChildStart(context: HookContext, prompt?: string): string | undefined {
  const { role } = context.caller;
  const instance = instanceOf(context.caller);
  const call = isChild(context.caller) ? context.caller.startedBy : undefined;
  const task = taskOf(context);
  if (!task) return undefined;
  const { state } = execute(context, task.id, { type: "claimChild", call, role, instance, prompt });
  const child = state.children.findLast((each) => each.instance === instance && !each.gone);
  return child && briefingFor(context.project, state, child);
}

/** Ends the children that this agent asked for, and whose start the host never confirmed. */
function observeFailedStarts(context: HookContext): void {
  const task = taskOf(context);
  const starter = task && childOf(task, context.caller)?.call;
  for (const { call, parent, instance, background, gone } of task?.children ?? []) {
    if (parent === starter && !instance && !background && !gone) endChild(context, { call });
  }
}

function endChild(context: HookContext, child: ChildReference): void {
  const task = taskOf(context);
  if (task) execute(context, task.id, { type: "endChild", ...child });
}

/** A dialog that the agent's turn has outlived was answered with "no". */
function closeDialogs(context: HookContext, stream: string, ledger: Ledger): void {
  const owner = askerOf(context.caller);
  const calls = pendingRequests(ledger).flatMap(({ dialog, gate }) => (dialog && gate?.asker === owner ? dialog : []));
  if (calls.length > 0) execute(context, stream, { type: "declineDialogs", calls });
}

function endTurn(context: HookContext): Task | undefined {
  const task = taskOf(context);
  if (task) closeDialogs(context, task.id, task);
  else if (existsSync(streamDir(context.project, PROJECT_STREAM))) {
    closeDialogs(context, PROJECT_STREAM, readHead(context.project, PROJECT_STREAM).state);
  }
  return task;
}

function noteTyped(context: HookContext, task: Task, typed: string | undefined): void {
  if (typed !== undefined && isConversation(context.project.policy, typed))
    execute(context, task.id, { type: "noteUserTurn" });
}

/** The main agent is about to take a turn. */
function observeTurn(context: HookContext, typed: string | undefined): string | undefined {
  const task = endTurn(context);
  if (!task) return reportCompletion(context);
  if (isUnattended(task)) return undefined;
  execute(context, task.id, { type: "reconcile" });
  noteTyped(context, task, typed);
  return advise(context, refresh(context, task.id));
}

/** `running` lists the background children that the host still has. Returns why the agent must go on, if it must. */
function observeStop(
  context: HookContext,
  { id: call, running, message }: Omit<HookEvent & { kind: "stop" }, "kind">,
): string | undefined {
  const { caller } = context;
  const open = endTurn(context);
  if (!open) return undefined;
  const child = childOf(open, caller);
  if (child && isChild(caller))
    execute(context, open.id, { type: "identifyChild", call: child.call, instance: caller.instance });
  if (isLeading(caller) && running) execute(context, open.id, { type: "reconcile", running });
  const refusal = submitReport(context, refresh(context, open.id), message);
  const stop = { call, asksUser: asksUser(message), isHandInRefused: refusal !== undefined };
  const { state, events } = execute(context, open.id, { type: "requestStop", ...stop });
  if (!events.some(({ type }) => type === "stop.refused") && !hasSeen(state, "stop.refused", call)) return undefined;
  if (isLeading(caller))
    return `${advise(context, state)}\nWork is ready, so carry on. If you are waiting for the user, stop again. If the task cannot go on, call task_move to escalated.`;
  if (refusal)
    return `${wordRefusal(refusal)}\nThe step is still yours. A whole new report can hand it in, as step_submit can.`;
  const [step] = stepsHeldBy(state, caller);
  return `rolepack: step ${step?.id} of ${state.id} is still yours. Call step_submit with a summary, or with \`blocked\` and your question.`;
}

/** Tells a new session of its own task, or else of the tasks that are open elsewhere. */
function observeStart(
  context: HookContext,
  { restarted, typed }: { restarted: boolean; typed?: string },
): string | undefined {
  const { project } = context;
  const task = taskOf(context);
  if (isUnattended(context.caller) && isChild(context.caller)) {
    // This shows the engine that the host runs the hooks.
    const { startedBy: call = "", instance } = context.caller;
    if (task) execute(context, task.id, { type: "identifyChild", call, instance });
    return undefined;
  }
  if (task) {
    if (restarted) execute(context, task.id, { type: "reconcile", running: [] });
    noteTyped(context, task, typed);
    // A conversation that was compacted may have lost the brief.
    return [leadBrief(context), advise(context, refresh(context, task.id))].filter(Boolean).join("\n\n");
  }
  const { summaries: tasks, damaged } = readSummaries(project);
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

function observeChildEnd(context: HookContext, { instance, name, alias }: HookEvent & { kind: "child-end" }): void {
  const { project, caller, host } = context;
  if (name !== undefined) endChild(context, { role: roleNamed(project.policy, name) ?? outsiderName(name) });
  else if (instance !== undefined)
    endChild(context, { instance, call: alias && new Notes(project, host).get(aliasKey(context, alias)) });
  else endChild(context, isChild(caller) ? { instance: caller.instance } : { role: caller.role });
}

function observePrompt(
  context: HookContext,
  { prompt, typed, greets }: HookEvent & { kind: "turn-start" },
): string | undefined {
  if (isLeading(context.caller))
    return observeTurn(context, typed) ?? (greets ? observeStart(context, { restarted: false }) : undefined);
  // A child's prompt holds its packet already, and shows which call started it.
  if (prompt !== undefined && isChild(context.caller)) observeChildStart(context, prompt);
  return undefined;
}

function tell(text: string | undefined): Outcome {
  return text ? { kind: "tell", text } : { kind: "pass" };
}

function hold(reason: string | undefined): Outcome {
  return reason ? { kind: "hold", reason } : { kind: "pass" };
}

export function observe(context: HookContext, tools: ToolTable, event: HookEvent): Outcome {
  switch (event.kind) {
    case "tool-result":
      return tell(observeResult(context, tools, event));
    case "session-start":
      return tell(observeStart(context, event));
    case "turn-start":
      return tell(observePrompt(context, event));
    case "child-start":
      return tell(observeChildStart(context, event.prompt));
    case "stop":
      return hold(observeStop(context, event));
    case "hand-back":
      return hold(isLeading(context.caller) ? undefined : observeStop(context, event));
    case "hooks-off":
      return hold(
        taskOf(context)?.paused === false
          ? "rolepack: hooks stay on while a task is open. Pause or cancel it first."
          : undefined,
      );
    case "child-end":
      observeChildEnd(context, event);
      break;
    case "starts-settled":
      observeFailedStarts(context);
      break;
  }
  return { kind: "pass" };
}
