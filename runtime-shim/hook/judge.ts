/** Takes a tool call through the guard's rules, in order. */

import type { Action } from "../../core/action.ts";
import { type Agent, isLeading } from "../../core/caller.ts";
import { own } from "../../core/json.ts";
import { flattenSteps, hasTool, isEmptyCheck, type Policy } from "../../core/policy.ts";
import { isExclusion } from "../../core/wildcards.ts";
import { type Effects, effectsOf } from "../guard/effects.ts";
import { gatesFor } from "../guard/gates.ts";
import { checkProtection } from "../guard/protection.ts";
import { type HookContext, taskOf } from "./context.ts";
import { conditionHolds, denialBy, handOver } from "./engine.lazy.ts";
import type { Outcome } from "./events.ts";
import { grantOperation, judgeWork } from "./work.lazy.ts";

/** Even a command that only reads may be a `run` step. Any other is spared a look at the journal. */
function resemblesRunStep({ workflows }: Policy, command: string): boolean {
  const steps = Object.values(workflows).flatMap((workflow) => flattenSteps(workflow.steps));
  // A line may quote the step's command, but its first word stands there as it is.
  const firstWord = (written: string | string[]): string => /[\w./-]+/.exec(String(written))?.[0] ?? "";
  return steps.some((step) => step.kind === "run" && !isEmptyCheck(step) && command.includes(firstWord(step.command)));
}

/** Returns true if no task could change the answer, which spares most calls a look at the journal. */
function isAlwaysAllowed(policy: Policy, agent: Agent, { action, isWork, shell }: Effects): boolean {
  if (action.kind === "inert") return true;
  const role = own(policy.roles, agent.role);
  const onlyReads =
    action.kind === "read" || (shell !== undefined && !isWork && !shell.calls.some(({ fetches }) => fetches));
  return onlyReads && (!role || (hasTool(role, "read") && !(shell && role.commands?.some(isExclusion))));
}

export function judge(context: HookContext, action: Action, call: { id?: string; dialog?: boolean }): Outcome {
  const { project, caller, cwd } = context;
  const { policy } = project;
  if (action.kind === "operation") return grantOperation(context, action, call.id);
  const effects = effectsOf(project, action, cwd);
  const forbidden = effects.unreadable ?? checkProtection(project, effects);
  if (forbidden) return { kind: "refuse", refusal: forbidden };
  const gates = gatesFor(project, effects, (when) => conditionHolds(context, taskOf(context), when));
  const denial = gates.length > 0 && denialBy(gates, effects);
  if (denial) return { kind: "refuse", refusal: denial };
  const fromEngine = gates.length > 0 && policy.enforce === "block" ? handOver(context, action) : undefined;
  if (fromEngine) return { kind: "refuse", refusal: fromEngine };
  const mayBeStep = action.kind === "shell" && isLeading(caller) && resemblesRunStep(policy, action.command);
  if (gates.length === 0 && !mayBeStep && isAlwaysAllowed(policy, caller, effects)) return { kind: "pass" };
  return judgeWork(context, effects, gates, call);
}
