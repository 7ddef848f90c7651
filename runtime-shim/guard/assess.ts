/** The guard's rules in order. It throws a `Refusal`, or says what must still happen; it records nothing. */

import { own } from "../../core/json.ts";
import { contains } from "../../core/paths.ts";
import { hasTool, type RolePolicy } from "../../core/policy.ts";
import { Refusal, refuse } from "../../core/refusal.ts";
import { roleOf, stepsHeldBy, stepsOpenTo } from "../kernel/queries.ts";
import type { Agent, StepRun, Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { checkLimits } from "./limits.ts";
import { nameOfPlace, touches } from "./paths.ts";

const READ_ONLY: RolePolicy = { tools: ["read", "web"], delegates: [] };
const SEE_STATUS = "call task_status to see whose turn it is.";

function assessOutsider({ role }: Agent, effects: Effects): void {
  const { action } = effects;
  const isHarmless = action.kind === "skill" || (action.kind === "delegate" && action.role?.startsWith("host:"));
  if (isHarmless || !checkLimits(role, READ_ONLY, effects)) return;
  refuse(
    "outside-agent",
    `${role} is not a role of the pack, so it is read-only during a task.`,
    "report what you found.",
  );
}

function checkFrozen({ policy }: Project, task: Task, { places }: Effects): void {
  for (const place of places) {
    const { path } = place;
    if (path === undefined) continue;
    if (policy.sources.some((source) => contains(source, path) || touches(place, source))) {
      refuse(
        "pack-frozen",
        `${nameOfPlace(place)} is part of the pack, which is frozen during ${task.id}.`,
        "suggest the change in your report.",
      );
    }
    const step = task.steps.find(({ frozen }) =>
      Object.keys(frozen?.hashes ?? {}).some((file) => touches(place, file)),
    );
    if (step) {
      const next = "leave it as it is. If it must change, call step_submit with `blocked` to tell the user.";
      refuse("file-frozen", `${nameOfPlace(place)} was accepted in step ${step.id}, and is frozen.`, next);
    }
  }
}

/** The step on whose behalf the agent may do this work. If the host names no caller, any running step will do. */
function stepFor(project: Project, task: Task, agent: Agent, effects: Effects): StepRun {
  const { roles } = project.policy;
  const check = (name = agent.role): Refusal | undefined => checkLimits(name, own(roles, name) ?? READ_ONLY, effects);
  const candidates = [...stepsHeldBy(task, agent), ...stepsOpenTo(task, agent)];
  const step = candidates.find((each) => !check(roleOf(each)));
  if (step && !step.waitsOn?.startsWith("M")) return step;
  if (step) refuse("not-step-owner", `Step ${step.id} waits for the reply to ${step.waitsOn}.`, "stop for now.");
  const noStep = `${agent.role} has no running step in ${task.id}, so it may not write or run commands.`;
  if (candidates[0]) throw check(roleOf(candidates[0]));
  throw (!agent.main && check()) || new Refusal("not-step-owner", noStep, SEE_STATUS);
}

/** Rules 4 to 8. Returns the step that the action is work for, if it is work. */
export function assessInTask(project: Project, task: Task, agent: Agent, effects: Effects): StepRun | undefined {
  const { action } = effects;
  const { roles } = project.policy;
  if (!own(roles, agent.role)) return void assessOutsider(agent, effects);
  if (effects.isWork) {
    const step = stepFor(project, task, agent, effects);
    checkFrozen(project, task, effects);
    return step;
  }
  // The kernel decides whom the lead may start. An agent that a skill starts is an outsider, so it is read-only.
  if (action.kind === "skill" || (action.kind === "delegate" && agent.main && action.role !== undefined))
    return undefined;
  const names = agent.unnamed
    ? [agent.role, ...stepsHeldBy(task, agent).flatMap((step) => roleOf(step) ?? [])]
    : [agent.role];
  const refusals = names.map((name) => checkLimits(name, own(roles, name) ?? READ_ONLY, effects));
  if (refusals.every(Boolean)) throw refusals[0];
  return undefined;
}

/** With no task in force, only the pack's own roles have limits. */
export function assessOutsideTask(
  { policy }: Project,
  agent: Agent,
  effects: Effects,
  { paused }: { paused: boolean },
): void {
  const { action, places } = effects;
  const role = agent.plain ? undefined : own(policy.roles, agent.role);
  const isPackSkill = action.kind === "skill" && policy.skills.includes(action.name);
  const refusal = role && !isPackSkill ? checkLimits(agent.role, role, effects) : undefined;
  if (refusal) throw refusal;
  const place =
    action.kind === "write" || action.kind === "shell" ? places.find(({ path }) => path !== undefined) : undefined;
  if (place && policy.requireTask !== false && !paused) {
    const workflows = Array.isArray(policy.requireTask)
      ? ` with one of these workflows: ${policy.requireTask.join(", ")}`
      : "";
    refuse(
      "task-required",
      `This project allows no write (${nameOfPlace(place)}) without a task.`,
      `have the main agent call task_create${workflows}.`,
    );
  }
}

/** True if no task could change the answer, which spares most calls a look at the journal. */
export function isAlwaysAllowed({ policy }: Project, agent: Agent, { action, isWork }: Effects): boolean {
  if (action.kind === "inert") return true;
  const role = own(policy.roles, agent.role);
  return (action.kind === "read" || (action.kind === "shell" && !isWork)) && (!role || hasTool(role, "read"));
}
