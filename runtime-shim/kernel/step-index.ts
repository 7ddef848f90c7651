/** Finds a task's steps by id and by parent, so that no walk over thousands of them searches the list for each. */
import type { StepRun } from "./state.ts";

interface StepIndex {
  byId: Map<string, StepRun>;
  /** In the list's order. The steps at the top are under `undefined`. */
  byParent: Map<string | undefined, StepRun[]>;
}

/** The fold adds a step through `insertStep`, and makes a new list when it removes one, so no index goes stale. */
const INDEXES = new WeakMap<StepRun[], StepIndex>();

function register({ byId, byParent }: StepIndex, step: StepRun): void {
  byId.set(step.id, step);
  if (!byParent.has(step.parent)) byParent.set(step.parent, []);
  byParent.get(step.parent)?.push(step);
}

export function indexOfSteps(steps: StepRun[]): StepIndex {
  let index = INDEXES.get(steps);
  if (!index) {
    index = { byId: new Map(), byParent: new Map() };
    for (const step of steps) register(index, step);
    INDEXES.set(steps, index);
  }
  return index;
}

/** `position` must come after the step's siblings. */
export function insertStep(steps: StepRun[], position: number, step: StepRun): void {
  register(indexOfSteps(steps), step);
  steps.splice(position, 0, step);
}
