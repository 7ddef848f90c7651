/** Counting tokens, stopping at a budget, and a human's raising it. */
import { own } from "../../../core/json.ts";
import { refuse } from "../../../core/refusal.ts";
import { formatTokens, parseTokens } from "../../../core/tokens.ts";
import type { Draft } from "../draft.ts";
import { ask } from "../flow/requests.ts";
import { isOpen, pendingRequests, roleOf } from "../queries.ts";
import type { Request, Tokens } from "../state.ts";
import { countOf, isKnown, limitOf, tokensOf, WHOLE_TASK } from "../tokens.ts";

function isSame(known: Tokens | undefined, tokens: Tokens): boolean {
  return known !== undefined && isKnown(known) === isKnown(tokens) && countOf(known) === countOf(tokens);
}

/**
 * Records all that a child has used so far. Tokens were spent whatever became of the task, so this holds for a former
 * owner and a closed task too. It stops nothing, so that the request which reached a limit can still hand its step in.
 */
export function measure(draft: Draft, { call, tokens }: { call: string; tokens: Tokens }): void {
  const child = draft.state.children.find((each) => each.call === call);
  const before = child?.tokens;
  // A host that is killed reports nothing, which must not erase what was counted while it ran.
  const latest = countOf(tokens) < countOf(before) ? { atLeast: countOf(before) } : tokens;
  if (!child || isSame(before, latest)) return;
  draft.emit({ type: "child.measured", call, tokens: latest });
  if (draft.world.policy.budget && !before && countOf(latest) === 0)
    draft.emit({ type: "budget.missed", by: child.route ?? child.role });
}

/** Records what the lead has used in the task's present conversation. */
export function measureLead(draft: Draft, { tokens }: { tokens: Tokens }): void {
  const { conversation = "", leadTokens = {} } = draft.state;
  if (countOf(tokens) > countOf(own(leadTokens, conversation)))
    draft.emit({ type: "lead.measured", conversation, tokens });
}

function stopAtLimit(draft: Draft, step: string | undefined): void {
  const task = draft.state;
  const limit = limitOf(draft.world.policy, task, step);
  const used = limit === undefined ? 0 : countOf(tokensOf(task, step));
  if (limit === undefined || used < limit) return;
  if (pendingRequests(task).some(({ budget }) => budget && budget.step === step)) return;
  for (const each of task.steps) {
    if (each.owner && roleOf(each) && (step === undefined || each.id === step))
      draft.emit({ type: "step.released", step: each.id, interrupted: false });
  }
  const more = draft.world.policy.budget?.[step === undefined ? "task" : "step"] ?? limit;
  const text =
    `${step === undefined ? task.id : `Step ${step}`} has used ${formatTokens(used)} tokens, and its budget is ${formatTokens(limit)}. ` +
    `\`retry\` allows ${formatTokens(more)} more, a number is its new budget, and \`override\` lifts the limit.`;
  ask(draft, undefined, {
    kind: "escalation",
    text,
    choices: ["retry", "override"],
    budget: { step, used, limit, more },
  });
  if (task.state !== "escalated") draft.emit({ type: "task.moved", to: "escalated" });
}

/** Escalates the task if it, or one of its steps, has reached its budget. */
export function checkBudget(draft: Draft): void {
  const task = draft.state;
  if (!draft.world.policy.budget || !isOpen(task) || task.paused) return;
  for (const step of new Set(task.children.flatMap((child) => child.step ?? []))) stopAtLimit(draft, step);
  stopAtLimit(draft, undefined);
}

/** Takes a human's answer to a budget's escalation. */
export function raiseBudget(draft: Draft, id: string, budget: NonNullable<Request["budget"]>, answer = ""): void {
  // Requests that were under way at the stop have been counted since.
  const used = countOf(tokensOf(draft.state, budget.step));
  const limit = answer === "override" ? null : (parseTokens(answer) ?? used + budget.more);
  if (limit !== null && limit <= used)
    refuse("answer-invalid", `${formatTokens(used)} tokens are used already.`, `answer ${id} with a larger number.`);
  draft.emit({ type: "budget.raised", of: budget.step ?? WHOLE_TASK, limit });
}
