/** Takes a tool call through the guard's rules, in order. */

import type { Action } from "../../core/action.ts";
import { isLeading, isOrdinary } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { flattenSteps, isEmptyCheck, type Policy } from "../../core/policy.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { workingRoot } from "../context.ts";
import { type Assessment, assessInTask, assessOutsideTask, checkWorktree, isAlwaysAllowed } from "../guard/assess.ts";
import type { Effects } from "../guard/effects.ts";
import { effectsOf } from "../guard/effects.ts";
import { gatesFor } from "../guard/gates.ts";
import { isReadOnlyTool } from "../guard/limits.ts";
import { checkProtection } from "../guard/protection.ts";
import { issueTicket } from "../journal/tickets.ts";
import { isFinished, isUnattended } from "../kernel/queries.ts";
import type { StepRun, Task } from "../kernel/state.ts";
import { hasCalls } from "../tree/calls.ts";
import { type HookContext, taskOf } from "./context.ts";
import { admit, checkCheckouts, conditionHolds, denialBy, findRunStep, handOver } from "./engine.lazy.ts";
import type { Outcome } from "./events.ts";
import { beginCall } from "./watch.lazy.ts";

function refused(refusal: Refusal): Outcome {
  return { kind: "refuse", refusal };
}

/** Even a command that only reads may be a `run` step. Any other is spared a look at the journal. */
function resemblesRunStep({ workflows }: Policy, command: string): boolean {
  const steps = Object.values(workflows).flatMap((workflow) => flattenSteps(workflow.steps));
  // A line may quote the step's command, but its first word stands there as it is.
  const firstWord = (written: string | string[]): string => /[\w./-]+/.exec(String(written))?.[0] ?? "";
  return steps.some((step) => step.kind === "run" && !isEmptyCheck(step) && command.includes(firstWord(step.command)));
}

function isOpenRunStep(step: StepRun): boolean {
  return step.def.kind === "run" && step.phase !== "waiting" && !isFinished(step);
}

/** A write is worth noting only in a task, or while a command runs that could be blamed for it. */
function mayChangeFiles({ project }: HookContext, { action, isWork }: Effects, task: Task | undefined): boolean {
  if (action.kind === "write") return task !== undefined || hasCalls(project);
  return isWork || action.kind === "other" || (action.kind === "mcp" && !isReadOnlyTool(project.policy, action));
}

export function judge(context: HookContext, action: Action, call: { id?: string; dialog?: boolean }): Outcome {
  const { project, caller, cwd, host } = context;
  const { policy } = project;
  if (action.kind === "operation") {
    const ticket = { caller, host, cwd, call: call.id ?? randomToken(), issuedAt: Date.now() };
    issueTicket(project, action.name, action.args, ticket);
    return { kind: "grant" };
  }
  const effects = effectsOf(project, action, cwd);
  const forbidden = effects.unreadable ?? checkProtection(project, effects);
  if (forbidden) return refused(forbidden);
  const gates = gatesFor(project, effects, (when) => conditionHolds(context, taskOf(context), when));
  const denial = gates.length > 0 && denialBy(gates, effects);
  if (denial) return refused(denial);
  const fromEngine = gates.length > 0 && policy.enforce === "block" ? handOver(context, action) : undefined;
  if (fromEngine) return refused(fromEngine);
  const isLeadsCommand = action.kind === "shell" && isLeading(caller);
  const mayBeStep = isLeadsCommand && resemblesRunStep(policy, action.command);
  if (gates.length === 0 && !mayBeStep && isAlwaysAllowed(policy, caller, effects)) return { kind: "pass" };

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
