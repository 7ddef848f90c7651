import { type Agent, agentInRole, type Evidence, isChild, isLeading } from "../../../core/caller.ts";
import { type JsonObject, own } from "../../../core/json.ts";
import { isReadOnly, type WorkStep } from "../../../core/policy.ts";
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { checkFields } from "../fields.lazy.ts";
import { fail, finish, sendBack } from "../flow/advance.ts";
import { changeUnderReview, collectWork, sealReviewed } from "../flow/artifacts.ts";
import { ask } from "../flow/requests.ts";
import { changeBetween, followWorktree, pathsOf } from "../flow/trees.ts";
import {
  awaitsAssignments,
  descendantsOf,
  findStep,
  isFinished,
  openBreaches,
  reviewedBy,
  roleOf,
  stepsHeldBy,
  stepsOpenTo,
} from "../queries.ts";
import { requireStaffed } from "../staffing.ts";
import type { Task } from "../state.ts";
import { SELF, type StepRun, type Verdict } from "../state.ts";
import { listPaths } from "../views/paths.ts";
import { requireActive, requireStep } from "./access.ts";

export function startStep(draft: Draft, step: StepRun, owner: string, evidence: Evidence): void {
  const task = draft.state;
  const { policy } = draft.world;
  const role = roleOf(step) as string;
  requireActive(draft);
  requireStaffed(draft, role);
  // A manager that waits for its own assignments takes no place, or a limit of one would deadlock it.
  const running = task.steps.filter(
    (each) => each.phase === "running" && roleOf(each) && !awaitsAssignments(task, each),
  );
  if (running.length >= (policy.maxConcurrent ?? Number.POSITIVE_INFINITY)) {
    const names = running.map(({ id }) => id).join(", ");
    refuse("too-many-running", `At most ${policy.maxConcurrent} steps may run at once.`, `wait for one of: ${names}.`);
  }
  draft.emit({ type: "step.started", step: step.id, owner, role, evidence });
  if (reviewedBy(step) !== undefined) showChange(draft, step);
}

/** Notes the change that a review has before it, since its verdict stands for that and no other. */
export function showChange(draft: Draft, review: StepRun): void {
  const changes = changeUnderReview(draft, review);
  if (!review.shown || changeBetween(review.shown, changes).length > 0)
    draft.emit({ type: "step.shown", step: review.id, changes });
}

/** The steps whose roles a review must be independent of: its target or, for the whole change, all that changed a file. */
export function authorsOf(task: Task, target: StepRun | undefined): StepRun[] {
  if (target) return [target];
  return task.steps.filter(
    (step) => !reviewedBy(step) && Object.keys(step.result?.artifacts?.hashes ?? {}).length + step.written.length > 0,
  );
}

function requireUnchangedSinceShown(draft: Draft, review: StepRun): void {
  if (!review.shown) showChange(draft, review);
  const changed = pathsOf(changeBetween(review.shown ?? [], changeUnderReview(draft, review)));
  if (changed.length === 0) return;
  refuse(
    "review-stale",
    `These files changed after you were shown them: ${listPaths(changed)}.`,
    "call task_diff, look at them again, and then give your verdict.",
  );
}

function requireWithinBounds(draft: Draft, step: StepRun): void {
  const family = [step, ...descendantsOf(draft.state, step)].map(({ id }) => id);
  const breach = openBreaches(draft.state).find((request) => family.includes(request.step ?? ""));
  if (!breach) return;
  refuse(
    "out-of-bounds",
    `Step ${step.id} cannot be handed in while ${listPaths(pathsOf(breach.changes ?? []))} is changed out of bounds (${breach.id}).`,
    `call step_submit with \`restore\` to put it back. If the change is needed, or is not yours, end your turn and say that the user must answer ${breach.id}.`,
  );
}

/** On the command line the human may stand in for the lead, but never for another role. */
export function actingAgent({ world: { caller }, state }: Draft): Agent {
  return caller.kind === "agent" ? caller : agentInRole(state.lead, state.lead, "claimed");
}

/** A child can do nothing about a step that is not its own, so it is pointed back to that. Others get `advice`. */
function adviceOnOthersStep(draft: Draft, advice: string): string {
  const agent = actingAgent(draft);
  if (!isChild(agent)) return advice;
  const [held] = stepsHeldBy(draft.state, agent);
  return held ? `hand in only your own step, ${held.id}.` : "end with a report.";
}

/** Refuses unless the step is, or can now be put, in the caller's hands. */
export function takeUp(draft: Draft, step: StepRun): void {
  const task = draft.state;
  const agent = actingAgent(draft);
  const role = roleOf(step);
  if (stepsHeldBy(task, agent).includes(step)) return;
  // A host that names no caller may also keep operations from a read-only child, whose report the lead then relays.
  const wasStarted = step.phase === "ready" && step.interruptions > 0;
  const isRelayed = agent.position === "unnamed" && wasStarted && isReadOnly(own(draft.world.policy.roles, role) ?? {});
  if (isRelayed || stepsOpenTo(task, agent).includes(step)) {
    startStep(draft, step, SELF, agent.evidence);
  } else if (step.phase !== "ready" && step.phase !== "running") {
    refuse(
      "step-not-ready",
      `Step ${step.id} is ${step.phase}.`,
      adviceOnOthersStep(draft, "call task_status to see what comes next."),
    );
  } else {
    const byHand = agent.evidence === "claimed" && task.conversation === undefined;
    const next = byHand
      ? `submit it with --as ${role}.`
      : isLeading(agent)
        ? `have ${role} do it.`
        : "end with a report.";
    refuse(
      "not-step-owner",
      `Step ${step.id} ends only by the ${role} that was started for it.`,
      adviceOnOthersStep(draft, next),
    );
  }
}

export interface SubmitStep {
  step: string;
  summary?: string;
  output?: JsonObject;
  verdict?: Verdict;
  blocked?: string;
}

function requireWork(draft: Draft, step: StepRun): WorkStep {
  const { def, id } = step;
  if (def.kind === "work") return def;
  if (def.kind === "run") {
    refuse(
      "step-is-command",
      `Step ${id} passes only by its command's exit status.`,
      adviceOnOthersStep(draft, "call task_status for the line to run."),
    );
  }
  if (def.kind === "approval" || def.kind === "ask") {
    refuse(
      "human-only",
      `Step ${id} ends only by a human's answer to its request.`,
      adviceOnOthersStep(draft, "ask the user, and wait."),
    );
  }
  return refuse(
    "not-step-owner",
    `Step ${id} ends by itself.`,
    adviceOnOthersStep(draft, "call task_status to see what comes next."),
  );
}

function checkedOutput(step: StepRun, def: WorkStep, output: JsonObject = {}): JsonObject {
  if (Object.keys(def.output).length === 0) return output;
  const { value, problems } = checkFields(def.output, output);
  if (problems.length === 0) return value;
  const shape = JSON.stringify(def.output);
  return refuse(
    "output-invalid",
    `The output of ${step.id} is wrong: ${problems.join("; ")}.`,
    `give \`output\` these fields: ${shape}`,
  );
}

export function requireIndependent(draft: Draft, role: string, target: StepRun): void {
  const work = [target, ...descendantsOf(draft.state, target).filter((step) => reviewedBy(step) === undefined)];
  if (!work.some((step) => roleOf(step) === role || step.workers.includes(role))) return;
  refuse("self-review", `${role} took part in ${target.id}, and cannot review it.`, "have another role review it.");
}

function requireAssignmentsDone(draft: Draft, step: StepRun): void {
  const open = descendantsOf(draft.state, step).filter((member) => !isFinished(member));
  if (open.length === 0) return;
  const names = open.map((member) => `${member.id} (${roleOf(member)})`).join(", ");
  refuse(
    "step-incomplete",
    `Step ${step.id} assigned steps that are unfinished.`,
    `see these through first: ${names}.`,
  );
}

export function submitStep(draft: Draft, command: SubmitStep): void {
  requireActive(draft, { finishing: true });
  const step = requireStep(draft, command.step);
  const def = requireWork(draft, step);
  takeUp(draft, step);
  const awaited = draft.state.messages.find(({ id }) => id === step.waitsOn?.id);
  if (awaited) refuse("step-not-ready", `Step ${step.id} waits for the reply to ${awaited.id}.`, "stop for now.");
  if (command.blocked !== undefined) {
    ask(draft, step, { kind: "question", text: command.blocked });
    draft.emit({ type: "step.released", step: step.id, interrupted: false });
    return;
  }
  const { verdict } = command;
  const summary = command.summary ?? refuse("input-invalid", "`summary` is missing.", "say what was done.");
  const target = findStep(draft.state, reviewedBy(step));
  if (def.reviews === undefined && verdict)
    refuse("input-invalid", `Step ${step.id} is no review.`, "leave out `verdict`.");
  if (def.reviews !== undefined && !verdict) {
    refuse("input-invalid", `Step ${step.id} is a review.`, "give `verdict`: approve or reject.");
  }
  requireAssignmentsDone(draft, step);
  requireWithinBounds(draft, step);
  const result = {
    summary,
    output: checkedOutput(step, def, command.output),
    ...collectWork(draft, step),
  };

  const reviewed = reviewedBy(step);
  if (reviewed !== undefined && verdict) {
    const { role, advisory = false } = def;
    for (const each of authorsOf(draft.state, target)) requireIndependent(draft, role, each);
    if (verdict === "approve") requireUnchangedSinceShown(draft, step);
    const files = sealReviewed(draft, step);
    draft.emit({ type: "step.judged", step: step.id, of: reviewed, role, verdict, advisory, why: summary, files });
    if (verdict === "reject" && !advisory) {
      const reason = `${role} rejected ${reviewed}: ${summary}`;
      if (target) sendBack(draft, step, target, reason);
      else fail(draft, step, reason, result);
      return;
    }
  }
  finish(draft, step, result);
}

/** Called for a write or command that the guard has allowed. Only paths are kept, never contents. */
export function noteWork(draft: Draft, command: { step: string; paths: string[] }): void {
  const step = requireStep(draft, command.step);
  followWorktree(draft);
  takeUp(draft, step);
  const paths = command.paths.filter((path) => !step.written.includes(path));
  if (paths.length > 0) draft.emit({ type: "step.wrote", step: step.id, paths });
}

export function delegatesOf(draft: Draft, role: string): string[] {
  return own(draft.world.policy.roles, role)?.delegates ?? [];
}
