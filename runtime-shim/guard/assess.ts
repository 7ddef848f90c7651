/** The rules that depend on who calls and on the open task. They return their answer, and record nothing. */

import { type Agent, isLeading, isOrdinary } from "../../core/caller.ts";
import { own } from "../../core/json.ts";
import { contains, foldName } from "../../core/paths.ts";
import type { Policy, RolePolicy } from "../../core/policy.ts";
import { type Refusal, refusal } from "../../core/refusal.ts";
import { reviewedBy, roleOf, stepsHeldBy, stepsOpenTo } from "../kernel/queries.ts";
import type { StepRun, Task } from "../kernel/state.ts";
import { howToDelegate } from "../kernel/views/delegation.ts";
import { taskCommand } from "../kernel/views/human-command.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { checkLimits, firstOf, onlyChecks } from "./limits.ts";
import { nameOfPlace, type Place, touches } from "./paths.ts";

/** `step` is the step that an allowed action is work for, if it is work. */
export type Assessment = { refusal: Refusal; step?: undefined } | { refusal?: undefined; step?: StepRun };

const READ_ONLY: RolePolicy = { tools: ["read", "web"], delegates: [] };
/** A word with a star in it is matched in any case, as git matches the names of its settings. */
const HIDING_COMMANDS = [
  "git update-index {--assume-unchanged,--skip-worktree}",
  "git config core.excludesfile* *",
  "git config set core.excludesfile* *",
];

function checkRole(policy: Policy, name: string, effects: Effects): Refusal | undefined {
  return checkLimits(policy, name, own(policy.roles, name) ?? READ_ONLY, effects);
}

function checkOutsider(policy: Policy, { role }: Agent, effects: Effects): Refusal | undefined {
  const { action } = effects;
  const startsOutsider = action.kind === "delegate" && action.role !== undefined && !own(policy.roles, action.role);
  if (startsOutsider || !checkLimits(policy, role, READ_ONLY, effects)) return undefined;
  const problem = `${role} is not a role of the pack, so it is read-only during a task.`;
  return refusal("outside-agent", problem, "report what you found.");
}

function checkFrozen(policy: Policy, task: Task, place: Place): Refusal | undefined {
  const { path } = place;
  if (path === undefined) return undefined;
  if (policy.sources.some((source) => contains(source, path) || touches(place, source))) {
    const problem = `${nameOfPlace(place)} is part of the pack, which is frozen during ${task.id}.`;
    return refusal("pack-frozen", problem, "suggest the change in your report.");
  }
  const step = task.steps.find(({ frozen }) => Object.keys(frozen?.hashes ?? {}).some((file) => touches(place, file)));
  if (!step) return undefined;
  return refusal(
    "file-frozen",
    `${nameOfPlace(place)} was accepted in step ${step.id}, and is frozen.`,
    `leave it as it is. If it must change, say why with \`blocked\` in step_submit: the lead or the user can reopen step ${reviewedBy(step) ?? step.id}.`,
  );
}

/** A change to `.gitignore` is reviewed like any other, but these would take a file out of the snapshots unseen. */
function checkHiding(task: Task, { shell, places }: Effects): Refusal | undefined {
  const hides =
    shell?.calls.some(({ program, surelyMatches }) => program === "git" && HIDING_COMMANDS.some(surelyMatches)) ||
    places.some(({ real }) => foldName(real).endsWith("/.git/info/exclude"));
  if (!hides) return undefined;
  const problem = `This would hide a file from git, and so from the reviews of ${task.id}.`;
  return refusal("protected-file", problem, "leave the change in sight, or name a generated file in `.gitignore`.");
}

/** The lead usually tries work of its own because the user asked for it, so it is told what the user can do. */
function howToPause(policy: Policy, task: Task): string {
  return `If the user wants you to do this yourself, they first give ${taskCommand(policy, task, "pause")}.`;
}

function whoseTurn(policy: Policy, task: Task, agent: Agent): string {
  return isLeading(agent)
    ? `call task_status to see whose turn it is, or step_reopen to have a finished step redone. ${howToPause(policy, task)}`
    : "call task_status to see whose turn it is.";
}

/** Finds the step on whose behalf the agent may do this work. If the host names no caller, any running step will do. */
function assessWork(policy: Policy, task: Task, agent: Agent, effects: Effects): Assessment {
  const check = (name = agent.role): Refusal | undefined => checkRole(policy, name, effects);
  const candidates = [...stepsHeldBy(task, agent), ...stepsOpenTo(task, agent)];
  const step = candidates.find((each) => !check(roleOf(each)));
  if (!step) {
    const beyondLimits = candidates[0] ? check(roleOf(candidates[0])) : isLeading(agent) ? undefined : check();
    const problem = `${agent.role} has no running step in ${task.id}, so it may not write or run commands.`;
    if (beyondLimits && isLeading(agent) && agent.position !== "unnamed")
      return { refusal: { ...beyondLimits, next: `${beyondLimits.next} ${howToPause(policy, task)}` } };
    // A limit's own advice names work that is within it, and an agent with no step may not do that either.
    const next = whoseTurn(policy, task, agent);
    if (beyondLimits && beyondLimits.code !== "tool-limit" && !candidates[0])
      return { refusal: { ...beyondLimits, next } };
    return { refusal: beyondLimits ?? refusal("not-step-owner", problem, next) };
  }
  if (step.waitsOn?.kind === "message") {
    const problem = `Step ${step.id} waits for the reply to ${step.waitsOn.id}.`;
    return { refusal: refusal("not-step-owner", problem, "stop for now.") };
  }
  const refused = firstOf(effects.places, (place) => checkFrozen(policy, task, place)) ?? checkHiding(task, effects);
  return refused ? { refusal: refused } : { step };
}

/** The limits of a step's role, and what is frozen, whatever has become of the step since. */
export function checkWorkOfStep(policy: Policy, task: Task, step: StepRun, effects: Effects): Refusal | undefined {
  const role = roleOf(step);
  // A `run` step's command is the pack's own, so no role's limits bind it.
  if (role === undefined) return undefined;
  return checkRole(policy, role, effects) ?? firstOf(effects.places, (place) => checkFrozen(policy, task, place));
}

/** An agent in a linked worktree is there so that it leaves the other checkouts alone. */
export function checkWorktree(ownRoot: string, { mainRoot }: Project, { places }: Effects): Refusal | undefined {
  const place =
    ownRoot === mainRoot ? undefined : places.find(({ path, root }) => path !== undefined && root !== ownRoot);
  return (
    place &&
    refusal(
      "write-limit",
      `${place.real} is in another checkout than this agent's.`,
      `write ${place.path} in ${ownRoot} instead.`,
    )
  );
}

export function assessInTask(policy: Policy, task: Task, agent: Agent, effects: Effects): Assessment {
  const { action } = effects;
  if (agent.position === "outsider") return { refusal: checkOutsider(policy, agent, effects) };
  const work = effects.isWork ? assessWork(policy, task, agent, effects) : undefined;
  // A check needs no step, so whoever may read can run one at any time.
  if (work && !(work.refusal && onlyChecks(policy, effects))) return work;
  // The kernel decides whom the lead may start. An agent that a skill starts is an outsider, so it is read-only.
  if (action.kind === "skill" || (action.kind === "delegate" && isLeading(agent) && action.role !== undefined))
    return {};
  const working = agent.position === "unnamed" ? stepsHeldBy(task, agent).flatMap((step) => roleOf(step) ?? []) : [];
  const refusals = [agent.role, ...working].map((name) => checkRole(policy, name, effects));
  const refused = refusals.every(Boolean) ? refusals[0] : undefined;
  return {
    refusal: refused?.code === "delegate-limit" ? { ...refused, next: howToDelegate(policy, task, agent) } : refused,
  };
}

/** With no task in force, only the pack's own roles have limits. */
export function assessOutsideTask(
  policy: Policy,
  agent: Agent,
  effects: Effects,
  { paused }: { paused: boolean },
): Assessment {
  const { places } = effects;
  const role = isOrdinary(agent) ? undefined : own(policy.roles, agent.role);
  const beyondLimits = role && checkLimits(policy, agent.role, role, effects);
  if (beyondLimits) return { refusal: beyondLimits };
  const place = effects.isWork ? places.find(({ path }) => path !== undefined) : undefined;
  if (!place || policy.requireTask === false || paused) return {};
  const workflows = Array.isArray(policy.requireTask)
    ? ` with one of these workflows: ${policy.requireTask.join(", ")}`
    : "";
  const problem = `This project allows no write (${nameOfPlace(place)}) without a task.`;
  return { refusal: refusal("task-required", problem, `have the main agent call task_create${workflows}.`) };
}
