import { type Json, type JsonObject, own } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";
import { messageOf } from "../../core/refusal.ts";
import { evaluateCel } from "./cel.lazy.ts";
import { findStep, lineageOf, membersOf, roleOf } from "./queries.ts";
import { currentDecision, currentRisk } from "./records.ts";
import type { StepRun, Task } from "./state.ts";
import { countOf, isKnown, tokensOf } from "./tokens.ts";

export const PLACEHOLDER = /\$\{\{(.*?)\}\}(?!\})/gs;

export class ExpressionError extends Error {}

type Variables = Record<string, unknown>;

/** JSON has one kind of number and CEL two, so the declared type decides; undeclared whole numbers are integers. */
function toCel(value: unknown, schema?: Json): unknown {
  const { type, items, properties } = (schema ?? {}) as { type?: Json; items?: Json; properties?: Fields };
  if (typeof value === "number") return type !== "number" && Number.isInteger(value) ? BigInt(value) : value;
  if (Array.isArray(value)) return value.map((item) => toCel(item, items));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toCel(item, own(properties ?? {}, key))]));
}

function fromCel(value: unknown): Json {
  return JSON.parse(JSON.stringify(value ?? null, (_key, item) => (typeof item === "bigint" ? Number(item) : item)));
}

function outputsOf(task: Task, steps: StepRun[]): Variables {
  const outputs: Variables = {};
  for (const step of steps) {
    if (step.def.kind === "parallel") Object.assign(outputs, outputsOf(task, membersOf(task, step.id)));
    const isLooping = step.def.kind === "while" && step.phase !== "skipped";
    if (step.phase === "done" || isLooping) outputs[step.def.id] = outputOf(task, step);
  }
  return outputs;
}

function outputOf(task: Task, step: StepRun): unknown {
  const { def, result, verdict } = step;
  const members = membersOf(task, step.id);
  if ("body" in def) return members.filter(({ phase }) => phase === "done").map((round) => outputOf(task, round));
  if (def.kind === "parallel" || def.kind === "workflow") return outputsOf(task, members);
  const reported = def.kind === "work" ? { summary: result?.summary ?? "", ...(verdict && { verdict }) } : {};
  return toCel({ ...reported, ...result?.output }, { properties: "output" in def ? def.output : {} });
}

/** `compiler/check/expression-types.ts` declares the same shape. */
function taskVariable(task: Task): unknown {
  const { id, title, state, progress } = task;
  const tokens = tokensOf(task);
  return toCel({
    id,
    title,
    state,
    progress,
    level: task.level ?? 0,
    tokens: countOf(tokens),
    tokensKnown: isKnown(tokens),
    profile: task.profile ?? "",
    workflow: task.workflow ?? "",
    risks: task.risks.map(currentRisk).map((risk) => ({ mitigation: "", accepted: false, ...risk })),
    decisions: task.decisions
      .map(currentDecision)
      .map((decision) => ({ ...decision, outcome: decision.outcome ?? "" })),
    steps: task.steps.map((step) => ({
      id: step.id,
      role: roleOf(step) ?? "",
      phase: step.phase,
      verdict: step.verdict ?? "",
    })),
  });
}

const NO_TASK = {
  id: "",
  title: "",
  state: "",
  progress: 0,
  level: 0,
  tokens: 0,
  tokensKnown: false,
  profile: "",
  workflow: "",
  risks: [],
  decisions: [],
  steps: [],
};

/** A gate whose condition cannot be evaluated applies. */
export function gateConditionHolds(condition: string, task: Task | undefined, tree?: object): boolean {
  try {
    return evaluateCel(condition, { task: task ? taskVariable(task) : toCel(NO_TASK), tree }) !== false;
  } catch {
    return true;
  }
}

function variablesFor(task: Task, step: StepRun | undefined): Variables {
  const lineage = step ? lineageOf(task, step) : [];
  const container = lineage.slice(1).find(({ def }) => def.kind === "workflow");
  const workflow = own(task.workflows, container?.def.kind === "workflow" ? container.def.workflow : task.workflow);
  let steps: Variables | undefined;
  let facts: unknown;
  // These two grow with the task, so each is worked out only for an expression that names it.
  const variables: Variables = {
    input: toCel(container?.entry.input ?? task.input, { properties: workflow?.input ?? {} }),
    get steps() {
      steps ??= outputsOf(task, membersOf(task, container?.id));
      return steps;
    },
    get task() {
      facts ??= taskVariable(task);
      return facts;
    },
  };
  const loop = step?.round === undefined ? undefined : findStep(task, step.parent);
  if (loop?.def.kind === "each") variables.item = (evaluate(task, loop, loop.def.items) as unknown[])[step?.round ?? 0];
  if (loop?.def.kind === "while") variables.item = BigInt(step?.round ?? 0);
  return variables;
}

/** Evaluates in the scope of `step`, or of the task's own workflow. */
export function evaluate(task: Task, step: StepRun | undefined, expression: string): unknown {
  const variables = variablesFor(task, step);
  try {
    return evaluateCel(expression, variables);
  } catch (error) {
    throw new ExpressionError(`\`${expression.trim()}\` failed: ${messageOf(error).split("\n")[0]}`);
  }
}

export function holds(task: Task, step: StepRun | undefined, condition: string): boolean {
  const value = evaluate(task, step, condition);
  if (typeof value !== "boolean") throw new ExpressionError(`\`${condition}\` is neither true nor false`);
  return value;
}

/** One pass only: a `${{ }}` inside a value stays text. */
export function fillText(task: Task, step: StepRun, template: string, quote = (text: string): string => text): string {
  return template.replace(PLACEHOLDER, (_whole, expression: string) => {
    const value = fromCel(evaluate(task, step, expression));
    return quote(typeof value === "string" ? value : JSON.stringify(value));
  });
}

export function fillGlob(task: Task, step: StepRun, template: string): string {
  return fillText(task, step, template, (text) => text.replace(/[\\*?[\]{}()!|]/g, "\\$&"));
}

/** The expression, if the text is nothing but one placeholder. */
export function soleExpression(text: string): string | undefined {
  const [first] = text.matchAll(PLACEHOLDER);
  return first?.[0] === text.trim() ? first[1] : undefined;
}

/** Text that is one placeholder keeps its value's type. */
export function fillValues(task: Task, step: StepRun, values: JsonObject): JsonObject {
  const fill = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(fill);
    if (value !== null && typeof value === "object") return fillValues(task, step, value);
    if (typeof value !== "string") return value;
    const expression = soleExpression(value);
    return expression === undefined ? fillText(task, step, value) : fromCel(evaluate(task, step, expression));
  };
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, fill(value)]));
}
