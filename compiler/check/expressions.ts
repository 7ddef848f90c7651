/** Type-checks every expression against the declared inputs and the outputs of the steps before it. */

import type { Json } from "../../core/json.ts";
import type { NestedStep, Step, Workflow } from "../../core/policy.ts";
import { PLACEHOLDER, soleExpression } from "../../runtime-shim/index.ts";
import { nearest } from "../diagnostics/report.ts";
import type { Ir } from "../ir.ts";
import { LIMITS } from "../limits.ts";
import type { SourceRef } from "../load/source.ts";
import type { WrittenRule } from "../lower/gates.ts";
import type { Scope } from "../lower/scope.ts";
import { CelTypes, scalarTypeOf } from "./expression-types.ts";

interface Context {
  ir: Ir;
  scope: Scope;
  types: CelTypes;
  variables: Record<string, string>;
  /** What to say of a wrong expression, if the advice for a workflow does not fit. */
  hint?: string;
}

const GENERAL_HINT =
  'Use `input`, `task`, `item` in a loop, or an earlier step as `steps.id` (`steps["my-id"]` if it has a hyphen).';

/** Returns the expression's type, which is `dyn` if it has an error. */
function checkExpression(
  expression: string,
  ref: SourceRef,
  { scope, types, variables, hint = GENERAL_HINT }: Context,
  wanted?: RegExp,
): string {
  if (expression.length > LIMITS.expressionChars) {
    scope.report.add("limit-exceeded", ref, { what: "The expression", limit: `${LIMITS.expressionChars} characters` });
    return "dyn";
  }
  const result = types.environment(variables).check(expression);
  const type = String(result.type ?? "dyn");
  if (result.valid && (type === "dyn" || !wanted || wanted.test(type))) return type;
  const reason = result.valid
    ? `it gives ${type.replace(/Record\d+/g, "a record")}, which does not fit here`
    : ((result.error as { summary?: string })?.summary ?? "it does not parse");
  const [, name] = /^(?:No such key|Unknown variable): (.+)/.exec(reason) ?? [];
  const best =
    name &&
    nearest(
      name,
      (reason.startsWith("No") ? types.fieldNames : Object.keys(variables)).filter((known) => known !== name),
    );
  const where = ref.find(name && expression.includes(`.${name}`) ? `.${name}` : expression.trim());
  scope.report.add("expression-invalid", where, {
    reason: reason.replace(/Record\d+/g, "record"),
    hint: best ? `Did you mean \`${best}\`?` : hint,
  });
  return "dyn";
}

function checkTemplates(value: Json | undefined, ref: SourceRef, context: Context): void {
  if (typeof value === "string") {
    // Past the last `}}`, each `${{` would search the whole rest in vain.
    const closed = value.slice(0, value.lastIndexOf("}}") + "}}".length);
    for (const [, expression = ""] of closed.matchAll(PLACEHOLDER)) checkExpression(expression, ref, context);
    if ((closed.replace(PLACEHOLDER, "") + value.slice(closed.length)).includes("${{")) {
      context.scope.report.add("expression-invalid", ref.find("${{"), {
        reason: "it is never closed",
        hint: "End it with `}}`.",
      });
    }
  } else if (value !== null && typeof value === "object") {
    for (const [key, item] of Object.entries(value)) checkTemplates(item, ref.at(key), context);
  }
}

function templatesOf(step: Step): Record<string, Json> {
  if (step.kind === "work")
    return { brief: step.brief, produces: step.produces, must: step.must, mustNot: step.mustNot };
  if (step.kind === "approval") return { approval: step.question, files: step.files };
  if (step.kind === "ask") return { ask: step.question };
  return step.kind === "run" ? { env: step.env } : {};
}

function checkArguments(step: NestedStep, ref: SourceRef, context: Context): void {
  const input = context.ir.workflows.find(({ name }) => name === step.workflow)?.input ?? {};
  for (const [key, value] of Object.entries(step.with)) {
    const expression = typeof value === "string" ? soleExpression(value) : undefined;
    const type = input[key]?.type === "array" ? "list.*" : scalarTypeOf(input[key])?.replace("double", "double|int");
    if (expression === undefined) checkTemplates(value, ref.at("with", key), context);
    else checkExpression(expression, ref.at("with", key), context, type ? new RegExp(`^(?:${type})$`) : undefined);
  }
}

function checkStep(step: Step, earlier: Step[], outer: Context): void {
  const ref = outer.scope.refOf(step);
  // A `while` step sees its own rounds so far.
  const visible = step.kind === "while" ? [...earlier, step] : earlier;
  const context = { ...outer, variables: { ...outer.variables, steps: outer.types.ofSteps(visible) } };
  const checkBody = (body: Step, item: string): void =>
    checkStep(body, visible, { ...outer, variables: { ...outer.variables, item } });
  checkTemplates(templatesOf(step), ref, context);
  if (step.kind === "if" || step.kind === "while")
    checkExpression(step.condition, ref.at(step.kind), context, /^bool$/);
  if (step.kind === "while") checkBody(step.body, "int");
  if (step.kind === "each")
    checkBody(
      step.body,
      /^list<(.+)>$/.exec(checkExpression(step.items, ref.at("each"), context, /^list/))?.[1]?.replace(/^T$/, "dyn") ??
        "dyn",
    );
  if (step.kind === "parallel") for (const child of step.children) checkStep(child, earlier, outer);
  if (step.kind === "workflow") checkArguments(step, ref, context);
}

export function checkWorkflowExpressions(workflow: Workflow, ir: Ir, scope: Scope): void {
  for (const [index, step] of workflow.steps.entries()) {
    if (!/\$\{\{|"(?:condition|items)":/.test(JSON.stringify(step))) continue;
    const types = new CelTypes(ir.workflows);
    checkStep(step, workflow.steps.slice(0, index), {
      ir,
      scope,
      types,
      variables: { input: types.ofFields(workflow.input), task: types.ofTask() },
    });
  }
}

/** A guard holds for every workflow, so it cannot know the shape of `input` and `steps`. */
export function checkGuardExpressions(ir: Ir, scope: Scope): void {
  const types = new CelTypes([]);
  const context = {
    ir,
    scope,
    types,
    variables: { task: types.ofTask(), input: "map<string, dyn>", steps: "map<string, dyn>" },
  };
  for (const screen of Object.values(ir.governance.screens)) {
    const variables = { facts: "map<string, dyn>" };
    if (screen.when) checkExpression(screen.when, scope.refOf(screen).at("when"), { ...context, variables }, /^bool$/);
  }
  for (const guard of ir.governance.guards) {
    for (const key of ["when", "require"] as const)
      checkExpression(guard[key] ?? "true", scope.refOf(guard).at(key), context, /^bool$/);
  }
}

export function checkGateConditions(ir: Ir, written: WrittenRule[], scope: Scope): void {
  for (const { rule, ref } of written) {
    if (rule.when === undefined) continue;
    const types = new CelTypes([]);
    const variables = { task: types.ofTask(), tree: types.ofTree() };
    const hint =
      "Use `task`, `tree.checked`, and the lists `tree.changed` and `tree.unreviewed`, as in `size(tree.unreviewed) > 0`.";
    checkExpression(rule.when, ref.at("when"), { ir, scope, types, variables, hint }, /^bool$/);
  }
}
