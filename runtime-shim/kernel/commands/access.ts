/** Who may give a task which command, and when. */

import type { Human } from "../../../core/caller.ts";
import { isLed } from "../../../core/caller.ts";
import { own } from "../../../core/json.ts";
import { refuse } from "../../../core/refusal.ts";
import type { AnyDraft, Draft, World } from "../draft.ts";
import { findStep, isOpen, isTask, pendingRequests } from "../queries.ts";
import type { StepRun } from "../state.ts";
import { taskCommand } from "../views/human-command.ts";

const TELL_LEAD = "tell the lead in your report.";

export function requireRole({ policy }: Pick<World, "policy">, role: string): void {
  if (own(policy.roles, role)) return;
  const known = Object.keys(policy.roles);
  const more = known.length > 30 ? ", …" : ".";
  refuse("role-unknown", `The pack has no role "${role}".`, `use one of: ${known.slice(0, 30).join(", ")}${more}`);
}

/** An agent must be a role of the pack, and an open task must be its conversation's. */
export function requireMember(draft: AnyDraft): void {
  const { state, world } = draft;
  const { caller } = world;
  if (caller.kind !== "agent") return;
  if (caller.position === "outsider") {
    refuse("outside-agent", `${caller.role} is not a role of the pack.`, "report to the agent that started you.");
  }
  requireRole(world, caller.role);
  if (!isTask(state) || !isOpen(state) || state.conversation === caller.conversation) return;
  if (caller.evidence === "claimed") {
    refuse("claim-refused", `${state.id} runs under hooks, where roles are observed.`, "let the role act in its host.");
  }
  const takeOver = state.paused
    ? `if the user wants it taken over, they give ${taskCommand(world.policy, state, "resume")}.`
    : `call task_resume for ${state.id}, if the user wants it taken over.`;
  refuse(
    "other-conversation",
    `${state.id} does not belong to this conversation.`,
    isLed(caller) ? "stop and report this." : takeOver,
  );
}

/** `command` is what the user gives to do it. */
export function requireHuman({ world }: AnyDraft, what: string, command?: string): Human {
  if (world.caller.kind === "human") return world.caller;
  const ask = command ? `ask the user to give ${command}, and wait.` : "ask the user whether they will, and wait.";
  return refuse("human-only", `Only a human can ${what}.`, isLed(world.caller) ? TELL_LEAD : ask);
}

export function requireLead({ world: { caller } }: AnyDraft, what: string): void {
  if (isLed(caller)) refuse("lead-only", `Only the lead can ${what}.`, TELL_LEAD);
}

export function requireOpen({ state, world }: Draft): void {
  const next = isLed(world.caller) ? "end with a report." : "open a new task for further work.";
  if (!isOpen(state)) refuse("task-closed", `${state.id} is ${state.state}.`, next);
}

export function requireActive(draft: Draft, { finishing = false } = {}): void {
  const task = draft.state;
  requireOpen(draft);
  if (task.paused) refuse("task-on-hold", `${task.id} is paused.`, "wait until the user resumes it.");
  // Work that is already running may still be handed in.
  if (finishing) return;
  const orTellLead = (next: string): string => (isLed(draft.world.caller) ? TELL_LEAD : next);
  if (task.state === "blocked")
    refuse("task-on-hold", `${task.id} is blocked.`, orTellLead("call task_move to in_execution first."));
  const escalation = pendingRequests(task).find(({ kind }) => kind === "escalation");
  if (escalation)
    refuse("task-on-hold", `${task.id} is escalated.`, orTellLead(`wait until the user answers ${escalation.id}.`));
}

export function requireStep({ state }: Draft, id: string): StepRun {
  const known = (): string => state.steps.map((step) => step.id).join(", ") || "(none yet)";
  return findStep(state, id) ?? refuse("step-unknown", `${state.id} has no step "${id}".`, `use one of: ${known()}.`);
}
