/** Counts an agent's tokens from its host's own record of them, and stops it at a budget. */
import { isChild, isLeading } from "../../core/caller.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { execute } from "../journal/execute.ts";
import { childOf, isUnattended } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import { budgetStop, countOf, limitOf, tokensOf, totalOf } from "../kernel/tokens.ts";
import { describeRequest } from "../kernel/views/next.ts";
import type { HookContext } from "./context.ts";
import type { ModelRequest } from "./events.ts";

/** A commit for every call would swell the journal, so a count is recorded when it has grown by this share of a budget. */
const RECORDED_SHARE = 0.02;

/** `hand-in` is a `step_submit` or a report that stands for one, `end` is the end of a turn or of a child, and `call` is any other tool call. */
export type Moment = "hand-in" | "end" | "call";

/** Returns the refusal of a child's call if a budget has stopped it. The lead stays free to talk with the user. */
export function meter(context: HookContext, task: Task, requests: ModelRequest[], moment: Moment): Refusal | undefined {
  const { caller, project, host } = context;
  const child = childOf(task, caller);
  const isLead = isLeading(caller) && !isUnattended(task);
  if (!child && !isLead) return undefined;
  const tokens = totalOf(requests.filter(({ at }) => at >= task.createdAt));
  const added = countOf(tokens) - countOf(child ? child.tokens : task.leadTokens?.[task.conversation ?? ""]);
  const mattersToLimit = [child?.step, undefined].some((step) => {
    const limit = limitOf(project.policy, task, step) ?? Number.POSITIVE_INFINITY;
    return added >= limit * RECORDED_SHARE || countOf(tokensOf(task, step)) + added >= limit;
  });
  if (added > 0 && (moment !== "call" || mattersToLimit))
    execute(context, task.id, child ? { type: "measure", call: child.call, tokens } : { type: "measureLead", tokens });
  // Finished work is taken even at the limit, since doing it again would only cost more.
  if (moment === "hand-in") return undefined;
  const state = project.policy.budget ? execute(context, task.id, { type: "checkBudget" }).state : task;
  const stop = budgetStop(state, child?.step);
  if (!stop || !isChild(caller) || moment !== "call") return undefined;
  return refusal("task-on-hold", describeRequest(project.policy, host, stop), "stop now, and say how far you got.");
}
