import { isLeading, nameOf } from "../../../core/caller.ts";
import { type JsonObject, own } from "../../../core/json.ts";
import { flattenSteps, type Level, type Policy, type Workflow } from "../../../core/policy.ts";
import { refuse } from "../../../core/refusal.ts";
import type { AnyDraft, Draft, World } from "../draft.ts";
import { checkFields } from "../fields.lazy.ts";
import { addSteps } from "../flow/enter.ts";
import { escalate } from "../flow/requests.ts";
import { followWorktree } from "../flow/trees.ts";
import { exitsOf, moveTo, obstaclesTo, tryMove } from "../lifecycle.ts";
import { isTask } from "../queries.ts";
import { staff } from "../staffing.ts";
import { taskCommand } from "../views/human-command.ts";
import { titleFor } from "../views/title.ts";
import { requireHuman, requireLead, requireOpen, requireRole } from "./access.ts";
import { dismissAll } from "./children.ts";
import { placeOfRun } from "./dispatch.ts";

export interface CreateTask {
  title?: string;
  workflow?: string;
  input?: JsonObject;
  host?: string;
}

function withNested(policy: Policy, workflow: Workflow): Workflow[] {
  const nested = flattenSteps(workflow.steps).flatMap((step) =>
    step.kind === "workflow" ? (own(policy.workflows, step.workflow) ?? []) : [],
  );
  return [workflow, ...nested.flatMap((each) => withNested(policy, each))];
}

function chooseWorkflow(policy: Policy, name: string | undefined): Workflow | undefined {
  const workflow = own(policy.workflows, name);
  if (name !== undefined && !workflow) {
    const known = Object.keys(policy.workflows).join(", ") || "(the pack has none)";
    refuse("workflow-unknown", `There is no workflow "${name}".`, `use one of: ${known}.`);
  }
  const allowed = policy.requireTask;
  if (Array.isArray(allowed) && !allowed.includes(name ?? "")) {
    refuse("task-required", "This pack allows tasks only in certain workflows.", `use one of: ${allowed.join(", ")}.`);
  }
  return workflow;
}

/** Refuses a bad request before an id is spent on it. Returns the input with its defaults. */
export function checkNewTask({ policy, caller }: Pick<World, "policy" | "caller">, command: CreateTask): JsonObject {
  if (caller.kind === "agent" && !isLeading(caller)) {
    refuse("lead-only", "Only the lead can open a task.", "tell the lead in your report.");
  }
  const workflow = chooseWorkflow(policy, command.workflow);
  if (!workflow) {
    if (!command.title) refuse("input-invalid", "A task without a workflow needs a title.", "give `title`.");
    return command.input ?? {};
  }
  const { value, problems } = checkFields(workflow.input, command.input ?? {});
  if (problems.length === 0) return value;
  const shape = JSON.stringify(workflow.input);
  return refuse(
    "input-invalid",
    `The input for ${workflow.name} is wrong: ${problems.join("; ")}.`,
    `give \`input\` these fields: ${shape}`,
  );
}

export function createTask(ledger: AnyDraft, command: CreateTask & { id: string; run?: string }): void {
  const { policy, caller } = ledger.world;
  // Two engines may open one trigger's task at once.
  if (isTask(ledger.state)) return;
  const input = checkNewTask(ledger.world, command);
  const workflow = own(policy.workflows, command.workflow);
  const workflows = Object.fromEntries((workflow ? withNested(policy, workflow) : []).map((each) => [each.name, each]));
  const { id, host } = command;
  ledger.emit({
    type: "task.created",
    origin: {
      id,
      host,
      input,
      workflows,
      workflow: workflow?.name,
      lead: policy.lead,
      title: command.title ?? (workflow ? titleFor(workflow, command.input ?? {}) : id),
      mode: own(policy.hosts, host)?.mode,
      conversation: caller.kind === "system" ? undefined : caller.conversation,
      ...(command.run && placeOfRun(command.run)),
    },
  });
  const draft = ledger as Draft;
  followWorktree(draft, draft.world.worktree, workflow?.since);
  if (workflow) {
    draft.emit({ type: "task.assessed", level: workflow.level });
    addSteps(draft, workflow.steps, "");
  }
  staff(draft);
}

export function assessTask(draft: Draft, command: { level?: Level; reason?: string; profile?: string }): void {
  requireOpen(draft);
  requireLead(draft, "assess a task");
  const current = draft.state.level;
  const level = command.level ?? current ?? refuse("input-invalid", "`level` is missing.", "give a level from 1 to 4.");
  if (current !== undefined && level < current) requireHuman(draft, `lower a level (it is ${current})`);
  draft.emit({ type: "task.assessed", level, reason: command.reason });
  staff(draft, command.profile);
  if (draft.state.state === "created") tryMove(draft, "assessed");
}

export function cancelTask(draft: Draft, { reason }: { reason?: string }): void {
  requireHuman(draft, "cancel a task", taskCommand(draft.world.policy, draft.state, "cancel"));
  requireOpen(draft);
  moveTo(draft, "cancelled", reason);
}

function followEdge(draft: Draft, to: string, reason?: string): void {
  const { id, state, paused } = draft.state;
  const { policy } = draft.world;
  requireLead(draft, "move a task");
  if (paused) requireHuman(draft, "move a paused task");
  if (state === "escalated") {
    refuse(
      "task-on-hold",
      `${id} is escalated.`,
      "call task_status for what the user can answer, or step_reopen if they want an earlier step done differently.",
    );
  }
  const exits = exitsOf(policy, state);
  if (!exits.includes(to)) {
    const open = exits.filter((exit) => obstaclesTo(policy, draft.state, exit).length === 0);
    refuse(
      "move-invalid",
      `${id} cannot move from ${state} to ${to}.`,
      `move to one of: ${[...open, "escalated"].join(", ")}.`,
    );
  }
  const obstacles = obstaclesTo(policy, draft.state, to);
  if (obstacles.length > 0)
    refuse("guard-unmet", `${id} cannot move to ${to}. ${obstacles.join(" ")}`, "supply what is missing.");
  moveTo(draft, to, reason);
}

export function moveTask(draft: Draft, { to, reason }: { to: string; reason?: string }): void {
  requireOpen(draft);
  if (to === "cancelled") cancelTask(draft, { reason });
  else if (to !== "escalated" || draft.state.state === "escalated") followEdge(draft, to, reason);
  else escalate(draft, `Escalated by ${nameOf(draft.world.caller)}: ${reason ?? "no reason was given."}`);
}

export function reportProgress(draft: Draft, { message, percent }: { message: string; percent?: number }): void {
  requireOpen(draft);
  draft.emit({ type: "task.progressed", message, percent });
}

export function pauseTask(draft: Draft): void {
  requireHuman(draft, "pause a task");
  requireOpen(draft);
  if (!draft.state.paused) draft.emit({ type: "task.paused" });
}

export function resumeTask(draft: Draft, { host }: { host?: string }): void {
  const { caller } = draft.world;
  const task = draft.state;
  requireOpen(draft);
  requireLead(draft, "resume a task");
  if (task.paused) requireHuman(draft, "resume a paused task", taskCommand(draft.world.policy, task, "resume"));
  if (caller.kind === "agent") requireRole(draft.world, caller.role);
  if (caller.kind === "agent" && caller.evidence === "claimed" && task.conversation !== undefined) {
    refuse("claim-refused", `${task.id} runs under hooks, where roles are observed.`, "resume it without --as.");
  }
  const conversation = caller.kind === "system" ? undefined : caller.conversation;
  const place =
    conversation === undefined ? undefined : { conversation, host, mode: own(draft.world.policy.hosts, host)?.mode };
  draft.emit({ type: "task.resumed", place });
  dismissAll(draft);
}
