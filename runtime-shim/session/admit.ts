/** What must be recorded, and can still refuse, once the guard's rules allow a call: gates, steps and children. */

import { lstatSync } from "node:fs";
import type { Action } from "../../core/action.ts";
import { unlessMissing } from "../../core/disk.ts";
import { digest, randomToken } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import type { RunStep } from "../../core/policy.ts";
import { type Refusal, refuse } from "../../core/refusal.ts";
import { type Effects, effectsOf } from "../guard/effects.ts";
import { describeGated, gatesFor } from "../guard/gates.ts";
import { type Caller, execute, recordRefusal, refresh, workingRoot } from "../journal/execute.ts";
import { PROJECT_STREAM } from "../journal/stream.ts";
import { gateRequest } from "../kernel/commands/gates.ts";
import { childOf, findStep } from "../kernel/queries.ts";
import type { Agent, Child, Ledger, StepRun, Task } from "../kernel/state.ts";
import { humanCommand } from "../kernel/views/next.ts";
import { packetFor, unreadFor } from "../kernel/views/packet.ts";
import { runLine, stepForLine } from "../kernel/views/run-line.ts";
import type { Project } from "../project.ts";
import { recallFor } from "../records/memory.ts";
import { type Call, type Ruling, taskOf, type Visit } from "./judge.ts";

export interface Admission {
  effects: Effects;
  gates: string[];
  task?: Task;
  /** The step that this call is work for. */
  step?: StepRun;
  /** The `run` step whose line this call is. */
  run?: StepRun;
  call: Call;
}

export function findRunStep(visit: Visit, task: Task, { command }: { command: string }): StepRun | undefined {
  const step = stepForLine(task, workingRoot(visit), command);
  if (step || !task.steps.some(({ def, phase }) => def.kind === "run" && phase === "ready")) return step;
  return refuse(
    "step-is-command",
    "This is not the line that was issued.",
    "call task_status, and run its line unchanged.",
  );
}

export function noteRefusal(visit: Visit, refusal: Refusal, how: { call?: string; enforced: boolean }): void {
  recordRefusal(visit, taskOf(visit)?.id ?? PROJECT_STREAM, refusal, how);
}

/** Returns the question for the host's own dialog, if a person is to be asked there. */
function passGates(
  visit: Caller<Agent>,
  { effects, gates, task, step, run, call }: Admission,
  id: string,
): string | undefined {
  const { project, actor, host, cwd } = visit;
  const { action, places } = effects;
  const isEnforced = project.policy.enforce === "block";
  const exact =
    action.kind === "write"
      ? [places.map(({ real }) => real), action.content]
      : [action, action.kind === "shell" && cwd];
  const text = `${actor.plain && !task ? "The main agent" : actor.role} asks to ${describeGated(effects)} (gate: ${gates.join(", ")}).`;
  if (!isEnforced) refuse("gate", text, "nothing, since `enforce` is `warn`.");
  const command = {
    gates,
    action: digest(exact),
    text,
    call: id,
    step: (step ?? run)?.id,
    dialog: call.dialog ?? false,
  };
  const { state } = execute<Ledger>(visit, task?.id ?? PROJECT_STREAM, { type: "passGate", ...command });
  const request = gateRequest(state, actor.role, command);
  if (!request) return undefined;
  if (call.dialog) return `rolepack: [gate] ${request.id}: ${text}`;
  const how = humanCommand(project.policy, host, `approve ${request.id}`);
  return refuse(
    "gate",
    `${request.id}: ${text}`,
    `ask the user to approve it with ${how}, then make exactly the same call again.`,
  );
}

/** For a `run` step whose command no host's shell is going to see. `cwd` is the worktree's root. */
export function passGatesOfStep(caller: Caller<Agent>, task: Task, run: StepRun, call: string): void {
  const { project, cwd } = caller;
  const effects = effectsOf(project, { kind: "shell", command: runLine(cwd, run, run.def as RunStep) }, cwd);
  const gates = gatesFor(project.policy, effects);
  if (gates.length > 0 && project.policy.enforce === "block")
    passGates(caller, { effects, gates, task, run, call: {} }, call);
}

/** A step's packet or, for a role that is only consulted, the messages that wait for it. */
export function briefingFor(project: Project, task: Task, child: Child): string | undefined {
  const step = findStep(task, child.step);
  if (step) return packetFor(project.policy, task, step, recallFor(project, task, step));
  const unread = unreadFor(task, child.role);
  return unread.length > 0
    ? `rolepack, task ${task.id}. Answer with message_send and reply_to.\n${unread.join("\n")}`
    : undefined;
}

function delegate(
  visit: Visit,
  task: Task | undefined,
  { role = "", prompt }: Action & { kind: "delegate" },
  call: string,
): Ruling {
  const { project, host } = visit;
  const { policy } = project;
  const modelFor = (category: string | undefined): string | undefined => own(own(policy.models, category) ?? {}, host);
  const roleModel = modelFor(own(policy.roles, role)?.model);
  if (!task || task.paused) return { answer: "silent", model: roleModel };
  const { state } = execute(visit, task.id, { type: "startChild", call, role, prompt });
  const child = state.children.find((each) => each.call === call) as Child;
  const def = findStep(state, child.step)?.def;
  const briefing = briefingFor(project, state, child);
  return {
    answer: "silent",
    prompt: briefing && `${briefing}\n\n## Note from the agent that started you\n${prompt}`,
    model: modelFor(def?.kind === "work" ? def.model : undefined) ?? roleModel,
  };
}

function recordWork(visit: Visit, task: Task, step: StepRun, { places }: Effects): void {
  const { instance } = visit.actor;
  const child = childOf(task, visit.actor);
  if (child && instance && !child.instance)
    execute(visit, task.id, { type: "identifyChild", call: child.call, instance });
  const isFolder = (path: string): boolean | undefined => unlessMissing(() => lstatSync(path))?.isDirectory();
  const paths = places.flatMap(({ path, real }) =>
    path && !isFolder(real) && !step.written.includes(path) ? path : [],
  );
  if (paths.length > 0 || step.phase === "ready") execute(visit, task.id, { type: "noteWork", step: step.id, paths });
}

/** Checked before the gate, so that an approval is not spent on a line that cannot run. */
function requireRunnable(task: Task, run: StepRun, call: string): void {
  const step = findStep(task, run.id);
  const isAtGate = task.requests.some(({ id, kind }) => id === step?.waitsOn && kind === "gate");
  if (
    step?.owner === call ||
    (step?.entry.marker === run.entry.marker && (step?.phase === "ready" || isAtGate) && task.state !== "escalated")
  )
    return;
  refuse("step-not-ready", `Step ${run.id} is not ready to run.`, "call task_status to see what comes next.");
}

export function admit(visit: Visit, admission: Admission): Ruling {
  const { effects, gates, step, run } = admission;
  const { action } = effects;
  const id = admission.call.id ?? randomToken();
  const startsSomething = gates.length > 0 || run || action.kind === "delegate";
  const task = admission.task && startsSomething ? refresh(visit, admission.task.id) : admission.task;
  if (task && run) requireRunnable(task, run, id);
  if (task && step) recordWork(visit, task, step, effects);
  const question = gates.length > 0 ? passGates(visit, admission, id) : undefined;
  if (action.kind === "delegate") return delegate(visit, task, action, id);
  if (task && run) execute(visit, task.id, { type: "startRun", step: run.id, call: id });
  return {
    answer: question ? "ask" : "silent",
    message: question,
    timeoutMs: (run?.def as RunStep | undefined)?.timeoutMs,
  };
}
