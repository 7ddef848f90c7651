import { flattenSteps, type Workflow } from "../../core/policy.ts";
import type { Ir } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import type { Scope } from "../lower/scope.ts";

/** Returns false if a workflow, with its nested workflows expanded, is too large to check further. */
export function checkNesting({ workflows }: Ir, scope: Scope): boolean {
  const byName = new Map(workflows.map((workflow) => [workflow.name, workflow]));
  const sizes = new Map<Workflow, { steps: number; depth: number }>();
  const sizeOf = (workflow: Workflow, above: number): { steps: number; depth: number } => {
    const known = sizes.get(workflow);
    if (known || above > LIMITS.workflowNesting) return known ?? { steps: 0, depth: 1 };
    // A cycle counts as nothing here. It has a diagnostic of its own.
    sizes.set(workflow, { steps: 0, depth: 0 });
    const steps = flattenSteps(workflow.steps);
    const inner = steps
      .flatMap((step) => (step.kind === "workflow" && byName.get(step.workflow)) || [])
      .map((each) => sizeOf(each, above + 1));
    const size = {
      steps: inner.reduce((sum, each) => sum + each.steps, steps.length),
      depth: 1 + Math.max(0, ...inner.map(({ depth }) => depth)),
    };
    sizes.set(workflow, size);
    return size;
  };
  const tooLarge = workflows.find((workflow) => {
    const { steps, depth } = sizeOf(workflow, 0);
    return steps > LIMITS.expandedSteps || depth > LIMITS.workflowNesting;
  });
  const limit = `${LIMITS.expandedSteps} steps and ${LIMITS.workflowNesting} levels`;
  if (tooLarge)
    scope.report.add("limit-exceeded", scope.refOf(tooLarge).key("steps"), {
      what: "With the workflows inside it, this one",
      limit,
    });
  return !tooLarge;
}
