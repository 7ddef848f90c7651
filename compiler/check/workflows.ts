/** A workflow's jumps, reviews and nested workflows lead somewhere that makes sense. */

import {
  type Fields,
  flattenSteps,
  type NestedStep,
  type Step,
  WHOLE_CHANGE,
  type Workflow,
  type WorkStep,
} from "../../core/policy.ts";
import { suggest } from "../diagnostics/report.ts";
import type { Ir } from "../ir.ts";
import type { SourceRef } from "../load/source.ts";
import type { Scope } from "../lower/scope.ts";
import { jumpsOf } from "../lower/workflows.ts";
import { flawOfField } from "./field-schemas.lazy.ts";

/** The steps that have a name of their own: all but the bodies of loops. */
export function namedSteps(steps: Step[]): Step[] {
  return steps.flatMap((step) => (step.kind === "parallel" ? [step, ...namedSteps(step.children)] : [step]));
}

/** Returns the work steps among these steps, including those of nested workflows. */
export function workIn(steps: Step[], ir: Ir, seen = new Set<string>()): WorkStep[] {
  return flattenSteps(steps).flatMap((step) => {
    if (step.kind === "work") return [step];
    if (step.kind !== "workflow" || seen.has(step.workflow)) return [];
    return workIn(ir.workflows.find(({ name }) => name === step.workflow)?.steps ?? [], ir, seen.add(step.workflow));
  });
}

function checkSchemas(fields: Fields, ref: SourceRef, { report }: Scope): void {
  for (const [name, schema] of Object.entries(fields)) {
    const reason = flawOfField(name, schema);
    if (reason !== undefined) report.add("schema-invalid", ref.key(name), { name, reason });
  }
}

function checkReview(step: WorkStep, name: string, workflow: Workflow, ir: Ir, scope: Scope): void {
  const { report } = scope;
  const ref = scope.refOf(step).at("reviews");
  const named = namedSteps(workflow.steps);
  const target = named.find(({ id }) => id === name);
  if (!target && name === WHOLE_CHANGE) {
    if (workIn(workflow.steps, ir).some(({ role, reviews }) => role === step.role && reviews === undefined))
      report.add("self-review", scope.refOf(step).at("role"), { role: step.role, name });
    return;
  }
  if (!target)
    return void report.add("step-unknown", ref, {
      name,
      hint: suggest(
        name,
        named.map(({ id }) => id),
      ),
    });
  if (step.onFail !== undefined && name === WHOLE_CHANGE)
    report.add("step-key-misplaced", scope.refOf(step).key("onFail"), { key: "onFail", place: "the review of a step" });
  const positionOf = (inner: Step): number =>
    workflow.steps.findIndex((outer) => flattenSteps([outer]).includes(inner));
  const work = workIn([target], ir).filter((each) => each === target || each.reviews === undefined);
  if (positionOf(target) >= positionOf(step))
    report.add("review-invalid", ref, { id: step.id, name, problem: "does not come before it" });
  else if (work.length === 0) report.add("review-invalid", ref, { id: step.id, name, problem: "no role works on" });
  else if (work.some(({ role }) => role === step.role))
    report.add("self-review", scope.refOf(step).at("role"), { role: step.role, name });
}

function nestingPath(ir: Ir, from: string, to: string, seen = new Set<string>()): string[] | undefined {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const step of flattenSteps(ir.workflows.find(({ name }) => name === from)?.steps ?? [])) {
    const rest = step.kind === "workflow" ? nestingPath(ir, step.workflow, to, seen) : undefined;
    if (rest) return [from, ...rest];
  }
  return undefined;
}

function checkNested(step: NestedStep, workflow: Workflow, ir: Ir, scope: Scope): void {
  const { report } = scope;
  const ref = scope.refOf(step);
  const name = step.workflow;
  const cycle = nestingPath(ir, name, workflow.name);
  if (cycle) report.add("workflow-cycle", ref.at("workflow"), { cycle: [workflow.name, ...cycle].join(" > ") });
  const inner = ir.workflows.find((each) => each.name === name);
  if (!inner?.steps.length) return;
  for (const key of Object.keys(step.with)) {
    if (!Object.hasOwn(inner.input, key))
      report.add("workflow-input", ref.key("with", key), { name, problem: `has no input \`${key}\`` });
  }
  for (const [key, schema] of Object.entries(inner.input)) {
    if (!Object.hasOwn(step.with, key) && schema.default === undefined)
      report.add("workflow-input", ref.at("with"), { name, problem: `needs the input \`${key}\`` });
  }
}

export function checkWorkflow(workflow: Workflow, ir: Ir, scope: Scope): void {
  const { report } = scope;
  const named = namedSteps(workflow.steps);
  for (const step of named) {
    const isFirst = named.find(({ id }) => id === step.id) === step;
    if (!isFirst)
      report.add("name-duplicate", scope.refOf(step), { name: step.id, other: "another step of this workflow" });
  }
  checkSchemas(workflow.input, scope.refOf(workflow).at("input"), scope);
  const profile =
    ir.profiles.find(({ levels }) => levels.includes(workflow.level)) ?? ir.profiles.find((each) => each.default);
  for (const step of flattenSteps(workflow.steps)) {
    const ref = scope.refOf(step);
    const destinations = [...workflow.steps.map(({ id }) => id), "end"];
    for (const [key, name] of jumpsOf(step)) {
      const isRetry = key === "onFail" && name === step.id;
      if (name !== undefined && !isRetry && !destinations.includes(name))
        report.add("step-unknown", ref.at(key), { name, hint: suggest(name, destinations) });
    }
    if ("output" in step) checkSchemas(step.output, ref.at("output"), scope);
    if (step.kind === "workflow") checkNested(step, workflow, ir, scope);
    if (step.kind !== "work") continue;
    if (step.reviews !== undefined) checkReview(step, step.reviews, workflow, ir, scope);
    if (profile?.roles && step.role !== ir.lead && !profile.roles.includes(step.role)) {
      report.add("profile-short", ref.at("role"), { role: step.role, profile: profile.name });
    }
  }
}
