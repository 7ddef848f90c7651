/** Evaluates a gate's `when`. */
import { asksAboutTree } from "../../core/gates.ts";
import type { CallContext } from "../context.ts";
import { gateConditionHolds } from "../kernel/expressions.ts";
import type { Task } from "../kernel/state.ts";
import { treeFacts } from "../tree/facts.ts";

/** The facts take a snapshot, so they are gathered only if the condition asks for them. */
export function conditionHolds(context: CallContext, task: Task | undefined, condition: string): boolean {
  return gateConditionHolds(condition, task, asksAboutTree(condition) ? treeFacts(context, task) : undefined);
}
