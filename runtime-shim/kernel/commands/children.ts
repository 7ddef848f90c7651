/** Starting child agents, and taking their steps back when they are gone. */

import type { Agent } from "../../../core/caller.ts";
import { isLeading } from "../../../core/caller.ts";
import { own } from "../../../core/json.ts";
import { isReadOnly } from "../../../core/policy.ts";
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { escalate } from "../flow/requests.ts";
import { awaitsAssignments, childOf, findStep, isOpen, isUnattended, roleOf } from "../queries.ts";
import { requireStaffed } from "../staffing.ts";
import type { Child, StepRun, Task } from "../state.ts";
import { howToDelegate } from "../views/delegation.ts";
import { nextMoves } from "../views/next.ts";
import { stepOfPacket } from "../views/packet.ts";
import { requireMember } from "./access.ts";
import { actingAgent, delegatesOf, startStep } from "./steps.ts";

const MAX_INTERRUPTIONS = 5;

export function interrupt(draft: Draft, step: StepRun): void {
  // A manager in an unattended run has to leave for its assignments to start.
  const wasParked = step.phase === "blocked" || (isUnattended(draft.state) && awaitsAssignments(draft.state, step));
  draft.emit({ type: "step.released", step: step.id, interrupted: !wasParked });
  if (step.def.kind === "run" && !step.def.idempotent) {
    escalate(draft, `The command of step ${step.id} gave no result, and may or may not have happened.`, step);
  } else if (!wasParked && step.interruptions >= MAX_INTERRUPTIONS) {
    escalate(draft, `Step ${step.id} was interrupted ${MAX_INTERRUPTIONS} times in a row.`, step);
  }
}

export function dismiss(draft: Draft, child: Child): void {
  if (child.gone) return;
  draft.emit({ type: "child.ended", call: child.call });
  const step = draft.state.steps.find(({ owner }) => owner === child.call);
  if (step) interrupt(draft, step);
  for (const each of draft.state.children) if (each.parent === child.call && !each.background) dismiss(draft, each);
}

export function dismissAll(draft: Draft): void {
  for (const child of draft.state.children) dismiss(draft, child);
  for (const step of draft.state.steps) if (step.owner) interrupt(draft, step);
}

function mentions(prompt: string, id: string): boolean {
  return prompt.split(/[^\p{L}\p{N}\p{M}_[\]/-]+/u).includes(id);
}

function chooseStep(draft: Draft, agent: Agent, role: string, prompt: string): StepRun | undefined {
  const task = draft.state;
  const definition = own(draft.world.policy.roles, role);
  const assignedBy = (step: StepRun): string | undefined => {
    const parent = step.assigned ? findStep(task, step.parent) : undefined;
    return parent && roleOf(parent);
  };
  // A manager that starts a read-only role is consulting it, unless the step is one that it assigned.
  const mayTake = (step: StepRun): boolean =>
    isLeading(agent) || assignedBy(step) === agent.role || !(definition && isReadOnly(definition));
  const ready = task.steps.filter((step) => step.phase === "ready" && roleOf(step) === role && mayTake(step));
  return ready.find(({ id }) => mentions(prompt, id)) ?? ready[0];
}

function requireConsultable(draft: Draft, agent: Agent, role: string): void {
  const task = draft.state;
  const { policy } = draft.world;
  const definition = own(policy.roles, role);
  if (task.messages.some(({ to, blocking, replied }) => to === role && blocking && !replied)) return;
  if (!definition || !isReadOnly(definition)) {
    const next = isLeading(agent) ? nextMoves(policy, task).join(" ") : howToDelegate(policy, task, agent);
    const done = isLeading(agent) && task.steps.findLast((step) => roleOf(step) === role && step.phase === "done");
    const redo = done ? ` If the user wants step ${done.id} done differently, call step_reopen for it.` : "";
    refuse("step-not-ready", `${role} has no ready step in ${task.id}.`, next + redo);
  }
  const callers = agent.position === "unnamed" ? task.steps.flatMap((step) => (step.owner && roleOf(step)) || []) : [];
  // Where agents cannot nest that deep, the lead starts a manager's reports for it.
  if (isLeading(agent) && task.mode === "lead-flat") callers.push(...task.steps.flatMap((step) => roleOf(step) ?? []));
  if (![agent.role, ...callers].some((caller) => delegatesOf(draft, caller).includes(role))) {
    refuse(
      "delegate-limit",
      `${agent.role} does not delegate to ${role}, which has no ready step.`,
      "call task_status.",
    );
  }
  requireStaffed(draft, role);
}

export function startChild(draft: Draft, command: { call: string; role: string; prompt: string }): void {
  const task = draft.state;
  const { call, role, prompt } = command;
  const agent = actingAgent(draft);
  if (task.children.some((child) => child.call === call)) return;
  let step: StepRun | undefined;
  if (own(draft.world.policy.roles, role)) {
    requireMember(draft);
    if (role === task.lead) refuse("delegate-limit", `${role} is the main agent.`, "do not start it as a child.");
    step = chooseStep(draft, agent, role, prompt);
    if (step) startStep(draft, step, call, agent.evidence === "inferred" ? "inferred" : "observed");
    else requireConsultable(draft, agent, role);
  }
  draft.emit({ type: "child.started", child: { call, role, step: step?.id, parent: childOf(task, agent)?.call } });
}

export function identifyChild(draft: Draft, command: { call: string; instance?: string; background?: boolean }): void {
  const { call, background } = command;
  const child = draft.state.children.find((each) => each.call === call);
  const instance = command.instance ?? child?.instance;
  if (!child || (child.instance === instance && (child.background || !background))) return;
  draft.emit({ type: "child.identified", call, instance, background });
}

export interface ChildReference {
  call?: string;
  instance?: string;
  /** For hosts that give no id. With no `prompt`, it is ignored while two children of that role are at work. */
  role?: string;
  /** What the child was started with. A packet in it names its step. */
  prompt?: string;
}

export function findChild(task: Task, { call, instance, role, prompt }: ChildReference): Child | undefined {
  const live = task.children.filter(({ gone }) => !gone);
  const named = live.find((child) => child.call === call || (instance !== undefined && child.instance === instance));
  const sameRole = live.filter((child) => child.role === role);
  if (named || prompt === undefined) return named ?? (sameRole.length === 1 ? sameRole[0] : undefined);
  return sameRole.find((child) => child.step === stepOfPacket(prompt) && (instance === undefined || !child.instance));
}

export function claimChild(draft: Draft, reference: ChildReference): void {
  const { call, role, instance, prompt } = reference;
  const child =
    call === undefined && prompt === undefined
      ? draft.state.children.find((each) => each.role === role && !each.instance && !each.gone)
      : findChild(draft.state, reference);
  if (child) identifyChild(draft, { call: child.call, instance });
}

export function endChild(draft: Draft, reference: ChildReference): void {
  const child = findChild(draft.state, reference);
  if (child && isOpen(draft.state)) dismiss(draft, child);
}

/**
 * The main agent has the turn, so whatever it was waiting for in the foreground is over, reported or not.
 * `running` lists the background children that the host still knows, where it says.
 */
export function reconcile(draft: Draft, { running }: { running?: string[] }): void {
  const task = draft.state;
  if (!isOpen(task)) return;
  for (const child of task.children) {
    const isListed = running?.includes(child.instance ?? "") ?? child.background;
    if (running?.length === 0 || (child.parent === undefined && !isListed)) dismiss(draft, child);
  }
  for (const step of task.steps) if (step.def.kind === "run" && step.owner) interrupt(draft, step);
}
