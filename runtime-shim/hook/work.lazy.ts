/** The rules that depend on who calls and on the open task. Most calls that only read never come here. */

import type { Action } from "../../core/action.ts";
import { isLeading, isOrdinary } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { workingRoot } from "../context.ts";
import { type Assessment, assessInTask, assessOutsideTask, checkWorktree } from "../guard/assess.ts";
import type { Effects } from "../guard/effects.ts";
import type { GateMatch } from "../guard/gates.ts";
import { isReadOnlyTool } from "../guard/limits.ts";
import { issueTicket } from "../journal/tickets.ts";
import { isFinished, isUnattended } from "../kernel/queries.ts";
import type { StepRun, Task } from "../kernel/state.ts";
import { hasCalls } from "../tree/calls-folder.ts";
import { type HookContext, taskOf } from "./context.ts";
import { admit, checkCheckouts, findRunStep } from "./engine.lazy.ts";
import type { Outcome } from "./events.ts";
import { beginCall } from "./watch.lazy.ts";

function refused(refusal: Refusal): Outcome {
  return { kind: "refuse", refusal };
}

function isOpenRunStep(step: StepRun): boolean {
  return step.def.kind === "run" && step.phase !== "waiting" && !isFinished(step);
}

/** A write is worth noting only in a task, or while a command runs that could be blamed for it. */
function mayChangeFiles({ project }: HookContext, { action, isWork }: Effects, task: Task | undefined): boolean {
  if (action.kind === "write") return task !== undefined || hasCalls(project);
  return isWork || action.kind === "other" || (action.kind === "mcp" && !isReadOnlyTool(project.policy, action));
}

export function grantOperation(context: HookContext, action: Action & { kind: "operation" }, id?: string): Outcome {
  const { project, caller, cwd, host } = context;
  issueTicket(project, action.name, action.args, {
    caller,
    host,
    cwd,
    call: id ?? randomToken(),
    issuedAt: Date.now(),
  });
  return { kind: "grant" };
}

/** `gates` are those that the call has yet to pass. */
export function judgeWork(
  context: HookContext,
  effects: Effects,
  gates: GateMatch[],
  call: { id?: string; dialog?: boolean },
): Outcome {
  const { project, caller } = context;
  const { policy } = project;
  const { action } = effects;
  const isLeadsCommand = action.kind === "shell" && isLeading(caller);
  const open = taskOf(context);
  const task = open?.paused ? undefined : open;
  if (!task && isUnattended(caller))
    return refused(refusal("task-on-hold", "This run's task is paused or over.", "stop now."));
  const run = task && isLeadsCommand && task.steps.some(isOpenRunStep) ? findRunStep(context, task, action) : undefined;
  const leavesBuild = task && !!effects.shell?.checkouts.length && checkCheckouts(project, task.id, effects);
  if (leavesBuild) return refused(leavesBuild);
  const assessment: Assessment = run
    ? {}
    : task
      ? assessInTask(policy, task, caller, effects)
      : assessOutsideTask(policy, caller, effects, { paused: open !== undefined });
  if (assessment.refusal) return refused(assessment.refusal);
  const { step } = assessment;
  const hasLimits = effects.isWork && !run && (task || !isOrdinary(caller));
  const elsewhere = hasLimits ? checkWorktree(workingRoot(context), project, effects) : undefined;
  if (elsewhere) return refused(elsewhere);

  const needsRecord = gates.length > 0 || run || step || action.kind === "delegate";
  const outcome: Outcome = needsRecord
    ? admit(context, { effects, gates, task: open, step, run, call })
    : { kind: "pass" };
  if (mayChangeFiles(context, effects, task))
    beginCall(context, { id: call.id, effects, task, step: (run ?? step)?.id, gates: gates.map(({ name }) => name) });
  return outcome;
}
