import { isLeading } from "../../../core/caller.ts";
import { own } from "../../../core/json.ts";
import { DEFAULT_ATTEMPTS, WHOLE_CHANGE, type WorkStep } from "../../../core/policy.ts";
import { refuse } from "../../../core/refusal.ts";
import { unicodePattern } from "../../../core/unicode-pattern.ts";
import type { Draft } from "../draft.ts";
import { enter } from "../flow/advance.ts";
import { findStep, isFinished, lineageOf, reviewedBy, roleOf, stepsHeldBy, stepsOpenTo } from "../queries.ts";
import { requireStaffed } from "../staffing.ts";
import type { StepRun } from "../state.ts";
import { requireActive, requireRole, requireStep } from "./access.ts";
import { actingAgent, authorsOf, delegatesOf, requireIndependent, takeUp } from "./steps.ts";

const STEP_ID = unicodePattern(String.raw`^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_-]{0,63}$`);

export interface AssignStep extends Partial<Pick<WorkStep, "produces" | "must" | "mustNot" | "model" | "reviews">> {
  step: string;
  role: string;
  brief?: string;
}

/** The manager's own step that the new one belongs to, or nothing if the lead makes it for the task. */
function chooseParent(draft: Draft, command: AssignStep): StepRun | undefined {
  const task = draft.state;
  const agent = actingAgent(draft);
  const manages = (step: StepRun): boolean => delegatesOf(draft, roleOf(step) ?? "").includes(command.role);
  const isLead = isLeading(agent) && !(agent.position === "unnamed" && stepsHeldBy(task, agent).some(manages));
  // A workflow's order is fixed, but once it has run, the lead may add the review that completion asks for.
  const mayAdd = task.workflow === undefined || (command.reviews !== undefined && task.steps.every(isFinished));
  if (isLead && mayAdd) return undefined;
  const candidates = [...stepsHeldBy(task, agent), ...stepsOpenTo(task, agent)];
  const parent = candidates.find(manages) ?? candidates[0];
  if (!parent) {
    const problem = isLeading(agent)
      ? `${task.id} follows the workflow ${task.workflow}.`
      : `${agent.role} has no running step.`;
    const redo = isLeading(agent) ? ", or step_reopen to have an earlier step done differently" : "";
    refuse(
      "assign-forbidden",
      `${problem} No step can be added here.`,
      `call task_status to see what comes next${redo}.`,
    );
  }
  takeUp(draft, parent);
  return parent;
}

function requireAuthority(draft: Draft, parent: StepRun | undefined, role: string): void {
  const assigner = (parent && roleOf(parent)) ?? draft.state.lead;
  const allowed = delegatesOf(draft, assigner);
  if (draft.world.caller.kind === "human" || allowed.includes(role) || (!parent && role === assigner)) return;
  const next = allowed.length > 0 ? `assign it to one of: ${allowed.join(", ")}.` : "do the work yourself.";
  refuse("delegate-limit", `${assigner} does not delegate to ${role}.`, next);
}

/** Whoever helps with a step can no longer review it, which would leave its review with no owner. */
function requireNotReviewer(draft: Draft, parent: StepRun, role: string): void {
  const family = lineageOf(draft.state, parent).map(({ id }) => id);
  const review = draft.state.steps.find((step) => roleOf(step) === role && family.includes(reviewedBy(step) ?? ""));
  if (review) refuse("self-review", `${role} reviews this work in step ${review.id}.`, "assign it to another role.");
}

function requireReviewable(draft: Draft, parent: StepRun | undefined, { role, reviews }: AssignStep): void {
  if (reviews === WHOLE_CHANGE && !parent && !findStep(draft.state, reviews)) {
    for (const author of authorsOf(draft.state, undefined)) requireIndependent(draft, role, author);
    return;
  }
  const target = requireStep(draft, reviews as string);
  const inLoop = lineageOf(draft.state, target).some(({ round }) => round !== undefined);
  const inReach = parent ? target.parent === parent.id : !(target.assigned && target.parent) && !inLoop;
  if (!inReach || target.phase === "skipped" || ["approval", "ask", "if", "run"].includes(target.def.kind)) {
    refuse("assign-forbidden", `Step ${target.id} is not work that can be reviewed from here.`, "name another step.");
  }
  requireIndependent(draft, role, target);
}

export function assignStep(draft: Draft, command: AssignStep): void {
  const { step: id, role, reviews, model, brief = "", produces = [], must = [], mustNot = [] } = command;
  const { policy } = draft.world;
  requireActive(draft);
  requireRole(draft.world, role);
  if (!STEP_ID.test(id)) refuse("input-invalid", `"${id}" cannot name a step.`, "use letters, digits, - and _.");
  if (!brief && reviews === undefined) refuse("input-invalid", "`brief` is missing.", "say what is to be done.");
  if (model !== undefined && !own(policy.models, model)) {
    const known = Object.keys(policy.models).join(", ") || "(the pack has none)";
    refuse("input-invalid", `There is no model category "${model}".`, `use one of: ${known}.`);
  }
  const parent = chooseParent(draft, command);
  requireAuthority(draft, parent, role);
  requireStaffed(draft, role);
  if (findStep(draft.state, id)) refuse("step-exists", `There is already a step "${id}".`, "choose another id.");
  if (reviews !== undefined) requireReviewable(draft, parent, command);
  else if (parent) requireNotReviewer(draft, parent, role);

  const packet = { brief, produces, must, mustNot, model };
  const def: WorkStep = {
    kind: "work",
    id,
    role,
    reviews,
    ...packet,
    output: {},
    attempts: DEFAULT_ATTEMPTS,
  };
  draft.emit({ type: "step.added", step: id, spec: { id, def, scope: "", parent: parent?.id, assigned: true } });
  if (reviews === undefined) enter(draft, requireStep(draft, id));
}
