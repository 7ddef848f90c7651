import { flattenSteps, type Step } from "../../core/policy.ts";
import type { PackWorkflow } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import type { Document } from "../load/pack.ts";
import type { RawWorkflow } from "../schema/workflow.ts";
import { lowerSteps, type StepContext } from "./steps.ts";
import { checkTrigger } from "./triggers.lazy.ts";

const DEFAULT_LEVEL = 2;

export function jumpsOf(step: Step): [key: string, target: string | undefined][] {
  const branches: [string, string | undefined][] =
    step.kind === "if"
      ? [
          ["then", step.whenTrue],
          ["else", step.whenFalse],
        ]
      : [];
  return [["next", step.next], ["onFail", step.onFail], ...branches];
}

/**
 * A jump back repeats every step after its target. Those that state no `attempts` get as many as the target has,
 * since they would otherwise run out first.
 */
function spreadAttempts(steps: Step[], stated: (step: Step) => boolean): void {
  const positionOf = (id: string | undefined): number =>
    steps.findIndex((step) => flattenSteps([step]).some((each) => each.id === id));
  for (const [last, holder] of steps.entries()) {
    const targets = flattenSteps([holder]).flatMap((step) => [
      step.kind === "work" ? step.reviews : undefined,
      ...jumpsOf(step).map(([, id]) => id),
    ]);
    for (const target of flattenSteps(steps).filter(({ id }) => targets.includes(id) && positionOf(id) <= last)) {
      for (const step of flattenSteps(steps.slice(positionOf(target.id))))
        if (!stated(step)) step.attempts = Math.max(step.attempts, target.attempts);
    }
  }
}

export function lowerWorkflow(name: string, { value, ref }: Document<RawWorkflow>, context: StepContext): PackWorkflow {
  const { scope } = context;
  const { description = "", level = DEFAULT_LEVEL, input = {}, since, triggers = [] } = value;
  const lowered = lowerSteps(value.steps ?? {}, ref.at("steps"), context);
  const isTooLong = flattenSteps(lowered).length > LIMITS.workflowSteps;
  if (isTooLong)
    scope.report.add("limit-exceeded", ref.key("steps"), {
      what: "The workflow",
      limit: `${LIMITS.workflowSteps} steps`,
    });
  const steps = isTooLong ? [] : lowered;
  spreadAttempts(steps, (step) => scope.refOf(step).has("attempts"));
  for (const [index, trigger] of triggers.entries()) checkTrigger(trigger, ref.at("triggers", index), scope.report);
  return scope.remember({ name, description: description.trim(), level, input, since, steps, triggers }, ref);
}
