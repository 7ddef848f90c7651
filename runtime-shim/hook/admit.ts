/** What must be recorded, and can still refuse, once the guard's rules allow a call: gates, steps and children. */

import { lstatSync } from "node:fs";
import type { Action } from "../../core/action.ts";
import type { Agent } from "../../core/caller.ts";
import { instanceOf, isOrdinary } from "../../core/caller.ts";
import { unlessMissing } from "../../core/disk.ts";
import { digest, randomToken } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import type { RunStep } from "../../core/policy.ts";
import { refusal, refuse, throwRefusal } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { conditionHolds } from "../guard/conditions.ts";
import { type Effects, effectsOf } from "../guard/effects.ts";
import { denialBy, describeGated, reasonsOf } from "../guard/gate-texts.ts";
import { type GateMatch, gatesFor } from "../guard/gates.ts";
import { execute, refresh } from "../journal/execute.ts";
import { PROJECT_STREAM } from "../journal/stream.ts";
import { projectContext } from "../journal/world.ts";
import { gateRequest } from "../kernel/commands/gates.ts";
import { childOf, findStep } from "../kernel/queries.ts";
import type { Child, Ledger, StepRun, Task } from "../kernel/state.ts";
import { humanCommand } from "../kernel/views/human-command.ts";
import { unreadFor } from "../kernel/views/packet.ts";
import { describeCoverage } from "../kernel/views/paths.ts";
import { runLine } from "../kernel/views/run-line.ts";
import type { Project } from "../project.ts";
import { packetOf } from "../records/diffs.ts";
import type { HookContext } from "./context.ts";
import type { Outcome } from "./events.ts";

export interface Admission {
  effects: Effects;
  gates: GateMatch[];
  task?: Task;
  /** The step that this call is work for. */
  step?: StepRun;
  /** The `run` step whose line this call is. */
  run?: StepRun;
  call: { id?: string; dialog?: boolean };
}

/** Returns the question for the host's own dialog, if a person is to be asked there. */
function passGates(
  context: CallContext<Agent>,
  { effects, gates, task, step, run, call }: Admission,
  id: string,
): string | undefined {
  const { project, caller, host, cwd } = context;
  const { action, places } = effects;
  const isEnforced = project.policy.enforce === "block";
  const exact =
    action.kind === "write"
      ? [places.map(({ real }) => real), action.content]
      : [{ ...action, isMasked: undefined }, action.kind === "shell" && cwd];
  const names = gates.map(({ name }) => name);
  const hold = (problem: string, next: string): never =>
    throwRefusal({ ...refusal("gate", problem, next), rule: names.join(",") });
  const text = `${isOrdinary(caller) && !task ? "The main agent" : caller.role} asks to ${describeGated(effects)} (gate: ${names.join(", ")}).${reasonsOf(gates)}`;
  if (!isEnforced) hold(text, "nothing, since `enforce` is `warn`.");
  const command = {
    gates: names,
    action: digest(exact),
    text,
    call: id,
    step: (step ?? run)?.id,
    dialog: call.dialog ?? false,
    isWrite: action.kind === "write",
  };
  const { state } = execute<Ledger>(context, task?.id ?? PROJECT_STREAM, { type: "passGate", ...command });
  const request = gateRequest(state, caller.role, command);
  if (!request) return undefined;
  if (call.dialog) return `rolepack: [gate] ${request.id}: ${text}${describeCoverage(request)}`;
  const how = humanCommand(project.policy, host, `approve ${request.id}`);
  const instead = gates.find(({ rule }) => rule.instead)?.rule.instead;
  return hold(
    `${request.id}: ${text}${describeCoverage(request)}`,
    `${instead ? `${instead}. If that will not do, ` : ""}ask the user to approve it with ${how}, then make exactly the same call again.`,
  );
}

/** Judges a `run` step whose command no host's shell is going to see. `cwd` is the worktree's root. */
export function passGatesOfStep(
  context: CallContext<Agent>,
  task: Task,
  run: StepRun,
  call: string,
  isMasked = false,
): void {
  const { project, cwd } = context;
  const effects = effectsOf(
    project,
    {
      kind: "shell",
      command: runLine(run, run.def as RunStep, { root: cwd, cwd, syntax: "posix", needsMarker: false }),
      isMasked,
    },
    cwd,
  );
  const gates = gatesFor(project, effects, (when) => conditionHolds(context, task, when));
  if (gates.length === 0 || project.policy.enforce !== "block") return;
  const denial = denialBy(gates, effects);
  if (denial) throwRefusal(denial);
  passGates(context, { effects, gates, task, run, call: {} }, call);
}

/** A step's packet or, for a role that is only consulted, the messages that wait for it. */
export function briefingFor(project: Project, task: Task, child: Child): string | undefined {
  const step = findStep(task, child.step);
  if (step) return packetOf(projectContext(project), task, step);
  const unread = unreadFor(task, child.role);
  return unread.length > 0
    ? `rolepack, task ${task.id}. Answer with message_send and reply_to.\n${unread.join("\n")}`
    : undefined;
}

function delegate(
  context: HookContext,
  task: Task | undefined,
  { role = "", prompt }: Action & { kind: "delegate" },
  call: string,
): Outcome {
  const { project, host } = context;
  const { policy } = project;
  const modelFor = (category: string | undefined): string | undefined => own(own(policy.models, category) ?? {}, host);
  const roleModel = modelFor(own(policy.roles, role)?.model);
  const agent = own(policy.roles, role) && policy.prefix + role;
  if (!task || task.paused) return { kind: "pass", agent, model: roleModel };
  const { state } = execute(context, task.id, { type: "startChild", call, role, prompt });
  const child = state.children.find((each) => each.call === call) as Child;
  const def = findStep(state, child.step)?.def;
  const briefing = briefingFor(project, state, child);
  return {
    kind: "pass",
    agent,
    prompt: briefing && `${briefing}\n\n## Note from the agent that started you\n${prompt}`,
    model: modelFor(def?.kind === "work" ? def.model : undefined) ?? roleModel,
  };
}

function recordWork(context: HookContext, task: Task, step: StepRun, { places }: Effects): void {
  const instance = instanceOf(context.caller);
  const child = childOf(task, context.caller);
  if (child && instance && !child.instance)
    execute(context, task.id, { type: "identifyChild", call: child.call, instance });
  const isFolder = (path: string): boolean | undefined => unlessMissing(() => lstatSync(path))?.isDirectory();
  const paths = places.flatMap(({ path, real }) =>
    path && !isFolder(real) && !step.written.includes(path) ? path : [],
  );
  if (paths.length > 0 || step.phase === "ready") execute(context, task.id, { type: "noteWork", step: step.id, paths });
}

/** Checked before the gate, so that an approval is not spent on a line that cannot run. */
function requireRunnable(task: Task, run: StepRun, call: string): void {
  const step = findStep(task, run.id);
  const isAtGate = task.requests.some(({ id, kind }) => id === step?.waitsOn?.id && kind === "gate");
  if (
    step?.owner === call ||
    (step?.entry.marker === run.entry.marker && (step?.phase === "ready" || isAtGate) && task.state !== "escalated")
  )
    return;
  refuse("step-not-ready", `Step ${run.id} is not ready to run.`, "call task_status to see what comes next.");
}

export function admit(context: HookContext, admission: Admission): Outcome {
  const { effects, gates, step, run } = admission;
  const { action } = effects;
  const id = admission.call.id ?? randomToken();
  const startsSomething = gates.length > 0 || run || action.kind === "delegate";
  const task = admission.task && startsSomething ? refresh(context, admission.task.id) : admission.task;
  if (task && run) requireRunnable(task, run, id);
  if (task && step) recordWork(context, task, step, effects);
  const question = gates.length > 0 ? passGates(context, admission, id) : undefined;
  if (action.kind === "delegate") return delegate(context, task, action, id);
  if (task && run) execute(context, task.id, { type: "startRun", step: run.id, call: id });
  const timeoutMs = (run?.def as RunStep | undefined)?.timeoutMs;
  return question ? { kind: "ask", question, timeoutMs } : { kind: "pass", timeoutMs };
}
