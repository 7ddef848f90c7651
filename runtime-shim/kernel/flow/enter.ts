/** What happens when the workflow reaches a step, for each kind of step. */

import { own } from "../../../core/json.ts";
import type { EachStep, NestedStep, Step, WhileStep, WorkStep } from "../../../core/policy.ts";
import { isEmptyCheck } from "../../../core/policy.ts";
import type { Draft } from "../draft.ts";
import { ExpressionError, evaluate, fillGlob, fillText, fillValues, holds } from "../expressions.ts";
import { checkFields } from "../fields.lazy.ts";
import { membersOf } from "../queries.ts";
import type { Entry, StepRun } from "../state.ts";
import { sealNamed } from "./artifacts.ts";
import { ask, escalate } from "./requests.ts";
import { basesOf, presentTrees, taskChange } from "./trees.ts";

export const MAX_ROUNDS = 200;

/** What the workflow does once a step has begun: wait for it, enter steps inside it, or take it as finished. */
export type Onward = { kind: "wait" } | { kind: "enter"; members: StepRun[] } | { kind: "finish"; branch?: string };

export function addSteps(draft: Draft, defs: Step[], scope: string, parent?: string): void {
  for (const def of defs) {
    const id = scope + def.id;
    draft.emit({ type: "step.added", step: id, spec: { id, def, scope, parent } });
    if (def.kind === "parallel") addSteps(draft, def.children, scope, id);
  }
}

function addRound(draft: Draft, loop: StepRun, body: Step, round: number): void {
  const id = `${loop.id}[${round}]`;
  draft.emit({ type: "step.added", step: id, spec: { id, def: body, scope: loop.scope, parent: loop.id, round } });
}

function enterWork(draft: Draft, step: StepRun, def: WorkStep, feedback?: string): void {
  // A step made on the spot holds a model's words, which are never templates.
  const text = (template: string): string => (step.assigned ? template : fillText(draft.state, step, template));
  const produces = def.produces.map((glob) => (step.assigned ? glob : fillGlob(draft.state, step, glob)));
  const entry = {
    brief: text(def.brief),
    must: def.must.map(text),
    mustNot: def.mustNot.map(text),
    produces,
    feedback,
  };
  const trees = step.from ? undefined : presentTrees(draft);
  draft.emit({ type: "step.entered", step: step.id, phase: "ready", entry, trees, bases: trees && basesOf(draft) });
}

function addRounds(draft: Draft, step: StepRun, def: EachStep): void {
  const items = evaluate(draft.state, step, def.items);
  if (!Array.isArray(items)) throw new ExpressionError(`\`${def.items}\` is not a list`);
  if (items.length > MAX_ROUNDS) throw new ExpressionError(`\`${def.items}\` has more than ${MAX_ROUNDS} items`);
  for (const round of items.keys()) addRound(draft, step, def.body, round);
}

function nestedInput(draft: Draft, step: StepRun, def: NestedStep): Entry["input"] {
  const fields = own(draft.state.workflows, def.workflow)?.input ?? {};
  const { value, problems } = checkFields(fields, fillValues(draft.state, step, def.with));
  if (problems.length > 0) throw new ExpressionError(`the input for ${def.workflow} is wrong: ${problems.join("; ")}`);
  return value;
}

function toFirstMember(draft: Draft, step: StepRun): Onward {
  const [first] = membersOf(draft.state, step.id);
  return first ? { kind: "enter", members: [first] } : { kind: "finish" };
}

export function nextRound(draft: Draft, step: StepRun, def: WhileStep): Onward {
  const round = membersOf(draft.state, step.id).length;
  if (!holds(draft.state, step, def.condition)) return { kind: "finish" };
  if (round >= def.max) {
    escalate(draft, `Step ${step.id} ran ${def.max} rounds and is still not done.`, step);
    return { kind: "wait" };
  }
  addRound(draft, step, def.body, round);
  return { kind: "enter", members: membersOf(draft.state, step.id).slice(round) };
}

export function begin(draft: Draft, step: StepRun, feedback?: string): Onward {
  const { def } = step;
  const task = draft.state;
  const entered = (phase: "ready" | "running", entry: Entry = {}): void =>
    draft.emit({ type: "step.entered", step: step.id, phase, entry: { ...entry, feedback } });

  switch (def.kind) {
    case "work":
      enterWork(draft, step, def, feedback);
      break;
    case "run": {
      const env = Object.entries(def.env).map(([name, value]) => [name, fillText(task, step, value)]);
      entered("ready", { env: Object.fromEntries(env), marker: draft.world.newMarker() });
      return { kind: isEmptyCheck(def) ? "finish" : "wait" };
    }
    case "approval": {
      const globs = def.files.map((glob) => fillGlob(task, step, glob));
      const files = globs.length > 0 ? sealNamed(draft, globs) : undefined;
      const changes = files ? (files.changes ?? []) : taskChange(draft);
      const text = fillText(task, step, def.question);
      entered("running", { produces: globs });
      draft.emit({ type: "step.shown", step: step.id, changes });
      ask(draft, step, {
        kind: "approval",
        text: def.grants ? `${text} (passes the gate "${def.grants}" once)` : text,
        files,
        changes: changes.length > 0 ? changes : undefined,
      });
      break;
    }
    case "ask":
      entered("running");
      ask(draft, step, { kind: "ask", text: fillText(task, step, def.question), choices: def.choices });
      break;
    case "if":
      entered("running");
      return { kind: "finish", branch: holds(task, step, def.condition) ? def.whenTrue : def.whenFalse };
    case "each":
      entered("running");
      addRounds(draft, step, def);
      return toFirstMember(draft, step);
    case "while":
      entered("running");
      return nextRound(draft, step, def);
    case "parallel":
      entered("running");
      return { kind: "enter", members: membersOf(task, step.id) };
    case "workflow":
      entered("running", { input: nestedInput(draft, step, def) });
      addSteps(draft, own(task.workflows, def.workflow)?.steps ?? [], `${step.id}/`, step.id);
      return toFirstMember(draft, step);
  }
  return { kind: "wait" };
}
