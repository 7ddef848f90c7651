/** Where a workflow can go from each of its steps. */
import { flattenSteps, isEmptyCheck, type Step, WHOLE_CHANGE } from "./policy.ts";

export const END = "end";

export interface Arrow {
  from: string;
  /** A step's id, or `end`. */
  to: string;
  label?: string;
}

export function arrowsOf(steps: Step[]): Arrow[] {
  return steps.flatMap((step, index): Arrow[] => {
    const from = step.id;
    const onward = step.next ?? steps[index + 1]?.id ?? END;
    const exits = flattenSteps([step]).flatMap((inner): Arrow[] => {
      if (inner.kind === "work" && inner.reviews && !inner.advisory) {
        const isOfStep = flattenSteps(steps).some(({ id }) => id === inner.reviews);
        const to = isOfStep || inner.reviews !== WHOLE_CHANGE ? inner.reviews : inner.onFail;
        return to === undefined ? [] : [{ from, to, label: "reject" }];
      }
      return inner.onFail === undefined ? [] : [{ from, to: inner.onFail, label: "fail" }];
    });
    if (step.kind !== "if") return [{ from, to: onward }, ...exits];
    return [
      { from, to: step.whenTrue ?? onward, label: "yes" },
      { from, to: step.whenFalse ?? onward, label: "no" },
    ];
  });
}

/** What a step does, in a few words. */
export function captionOf(step: Step): string {
  switch (step.kind) {
    case "work":
      return step.reviews === undefined ? step.role : `${step.role} reviews ${step.reviews}`;
    case "run":
      return isEmptyCheck(step) ? "no check is declared" : [step.command].flat().join(" ");
    case "if":
      return step.condition;
    case "each":
      return `${captionOf(step.body)}, for each of ${step.items}`;
    case "while":
      return `${captionOf(step.body)}, while ${step.condition}`;
    case "parallel":
      return "at once";
    case "workflow":
      return `workflow ${step.workflow}`;
    default:
      return step.question;
  }
}
