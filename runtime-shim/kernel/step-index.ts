/** Finds a task's steps by id and by parent, so that no walk over thousands of them searches the list for each. */
import { memoizeFor } from "../../core/memoize.ts";
import type { StepRun } from "./state.ts";

interface StepIndex {
  byId: Map<string, StepRun>;
  /** In the list's order. The steps at the top are under `undefined`. */
  byParent: Map<string | undefined, StepRun[]>;
}

function register({ byId, byParent }: StepIndex, step: StepRun): void {
  byId.set(step.id, step);
  if (!byParent.has(step.parent)) byParent.set(step.parent, []);
  byParent.get(step.parent)?.push(step);
}

/** The fold adds a step through `insertStep`, and makes a new list when it removes one, so no index goes stale. */
export const indexOfSteps = memoizeFor((steps: StepRun[]): StepIndex => {
  const index: StepIndex = { byId: new Map(), byParent: new Map() };
  for (const step of steps) register(index, step);
  return index;
});

/** `position` must come after the step's siblings. */
export function insertStep(steps: StepRun[], position: number, step: StepRun): void {
  register(indexOfSteps(steps), step);
  steps.splice(position, 0, step);
}
