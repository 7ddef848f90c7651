/** What a task has used, and what it may use. */
import { own } from "../../core/json.ts";
import type { Policy } from "../../core/policy.ts";
import { pendingRequests } from "./queries.ts";
import type { Request, Task, Tokens } from "./state.ts";

/** Input and output together, as far as they were reported. */
export function countOf({ input = 0, output = 0, atLeast = 0 }: Tokens = {}): number {
  return Math.max(input + output, atLeast);
}

export function isKnown(tokens: Tokens | undefined): boolean {
  return tokens?.input !== undefined && tokens.output !== undefined;
}

/** A sum is unknown if one of its parts is. What was reported then still counts, as `atLeast`. */
export function totalOf(parts: Tokens[]): Tokens {
  const sum = (key: "input" | "output"): number | undefined =>
    parts.length > 0 && parts.every((part) => part[key] !== undefined)
      ? parts.reduce((total, part) => total + (part[key] as number), 0)
      : undefined;
  const total = { input: sum("input"), output: sum("output") };
  const atLeast = parts.reduce((count, part) => count + countOf(part), 0);
  return atLeast > countOf(total) ? { ...total, atLeast } : total;
}

/** Of one step through all its attempts, or else of the whole task with its lead. */
export function tokensOf(task: Task, step?: string): Tokens {
  const children = task.children.filter((child) => step === undefined || child.step === step);
  const leads = step === undefined ? Object.values(task.leadTokens ?? {}) : [];
  return totalOf([...children.map(({ tokens = {} }) => tokens), ...leads]);
}

/** The key in `Task.budgets` of the task's own limit. No step has this id. */
export const WHOLE_TASK = "";

/** Returns undefined if there is none, or a human has lifted it. */
export function limitOf({ budget }: Pick<Policy, "budget">, task: Task, step?: string): number | undefined {
  const declared = step === undefined ? budget?.task : budget?.step;
  const raised = own(task.budgets ?? {}, step ?? WHOLE_TASK);
  return declared === undefined || raised === null ? undefined : Math.max(declared, raised ?? 0);
}

/** The open escalation that stops a role on this step, or on none, from using more. */
export function budgetStop(task: Task, step: string | undefined): Request | undefined {
  return pendingRequests(task).find(({ budget }) => budget && (budget.step === undefined || budget.step === step));
}
