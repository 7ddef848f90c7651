/** Takes a child's final report as its `step_submit`, if the report ends with the line that says so. */
import { isChild } from "../../core/caller.ts";
import { isRefusal, type Refusal } from "../../core/refusal.ts";
import { stepsHeldBy } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import { handInOf } from "../kernel/views/hand-in.ts";
import { perform } from "../operations/perform.ts";
import type { HookContext } from "./context.ts";

/** Returns why the step was not taken, if it was not. A line about a step that the child does not hold is only text. */
export function submitReport(context: HookContext, task: Task, report: string | undefined): Refusal | undefined {
  const { caller } = context;
  const handIn = isChild(caller) ? handInOf(report) : undefined;
  if (!handIn || !stepsHeldBy(task, caller).some(({ id }) => id === handIn.step)) return undefined;
  try {
    perform(context, "step_submit", { task: task.id, ...handIn });
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return error;
    throw error;
  }
}
