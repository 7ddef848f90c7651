/** Joins the pure kernel to the disk: read, decide, publish; and if another writer was first, do it again. */

import { type Caller, isLeading } from "../../core/caller.ts";
import { redactCommand } from "../../core/redact.ts";
import { isRefusal, type Refusal, refuse, throwRefusal } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { type Command, decide } from "../kernel/decide.ts";
import type { World } from "../kernel/draft.ts";
import type { Event } from "../kernel/events.ts";
import { apply, copyOf, hasSeen } from "../kernel/fold.ts";
import { findStep, isOpen, isTask, isUnattended } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { noteChecksPassed } from "../tree/tree.lazy.ts";
import { unbind } from "./bindings.ts";
import { makeCommit } from "./commit.ts";
import { noteCompletion } from "./completions.ts";
import { publish, RECORDS_STREAM, readHead } from "./stream.ts";
import { worldFor } from "./world.ts";

const MAX_RACES = 500;
const SUMMARY_CHARS = 1200;

export interface Outcome<State = Ledger> {
  events: Event[];
  state: State;
}

function commit(context: CallContext, stream: string, change: (world: World, state: Ledger) => Outcome): Outcome {
  const reserved: string[] = [];
  for (let race = 0; race < MAX_RACES; race++) {
    const head = readHead(context.project, stream);
    const world = worldFor(context, stream, reserved, head.state);
    const outcome = change(world, head.state);
    if (outcome.events.length === 0) return outcome;
    if (publish(context.project, stream, makeCommit(head, world, outcome.events), outcome.state)) return outcome;
  }
  return refuse("cannot-decide", `Too many others are writing to ${stream}.`, "try the same call again.");
}

function summaryOf(task: Task): string {
  const reports = task.steps.flatMap(({ id, result }) => (result?.summary ? `${id}: ${result.summary}` : []));
  const decisions = task.decisions.map(({ title, chosen }) => `Decided ${title}: ${chosen}.`);
  return [`${task.title}.`, ...decisions, ...reports].join(" ").slice(0, SUMMARY_CHARS);
}

/** Whether the lead reads the answer to this caller's call. */
function isInLeadsSight(caller: Caller, task: Task): boolean {
  return caller.kind === "agent"
    ? isLeading(caller)
    : caller.kind === "human" && caller.conversation === task.conversation;
}

function afterClosing(context: CallContext, task: Task): void {
  unbind(context.project, task.id, (createdAt) => createdAt === task.createdAt);
  if (task.state !== "completed") return;
  if (task.conversation !== undefined && !isUnattended(task) && !isInLeadsSight(context.caller, task))
    noteCompletion(context.project, task.conversation, task.id);
  try {
    const summary = { type: "writeMemory", tier: "summary", text: summaryOf(task), task: task.id } as const;
    execute({ ...context, caller: { kind: "system" } }, RECORDS_STREAM, summary);
  } catch (error) {
    // The task is completed already. Damaged memory is reported where it is read, and must not undo that.
    if (!isRefusal(error)) throw error;
  }
}

/** A `check` step that has passed counts for `tree.checked`, as the same commands do outside a task. */
function afterChecks({ project }: CallContext, task: Task, events: Event[]): void {
  for (const event of events) {
    if (event.type !== "step.finished" || event.result.failed || event.result.overridden) continue;
    const { def, ranOn = {} } = findStep(task, event.step) ?? {};
    if (def?.kind !== "run" || !def.checks || def.expect) continue;
    // The task has its own copy of the command, which may be older than the config's.
    const commands = def.checks
      .flatMap((name) => project.policy.checks[name] ?? [])
      .filter((each) => String(def.command).includes(each));
    for (const tree of Object.values(ranOn)) noteChecksPassed(project, commands, tree);
  }
}

export function execute<State extends Ledger = Task>(
  context: CallContext,
  stream: string,
  command: Command,
): Outcome<State> {
  const outcome = commit(context, stream, (world, state) => {
    const decision = decide(world, state, command);
    return decision.kind === "accepted" ? decision : throwRefusal(decision.refusal);
  });
  const { state, events } = outcome;
  if (isTask(state)) afterChecks(context, state, events);
  if (isTask(state) && !isOpen(state) && events.some(({ type }) => type === "task.moved")) afterClosing(context, state);
  return outcome as Outcome<State>;
}

/** Brings a stream up to date with the clock and the files, as the system's own doing. */
export function refresh<State extends Ledger = Task>(context: CallContext, id: string): State {
  return execute<State>({ ...context, caller: { kind: "system" } }, id, { type: "tick" }).state;
}

export function recordRefusal(
  context: CallContext,
  stream: string,
  refusal: Refusal,
  { call, enforced = true }: { call?: string; enforced?: boolean } = {},
): void {
  if (refusal.isRecorded) return;
  const message = redactCommand(`rolepack: [${refusal.code}] ${refusal.problem}`);
  const event: Event = { type: "call.refused", code: refusal.code, rule: refusal.rule, message, call, enforced };
  commit(context, stream, ({ now }, state) => {
    const isMoot = hasSeen(state, "call.refused", call) || (isTask(state) && !isOpen(state));
    return isMoot ? { events: [], state } : { events: [event], state: apply(copyOf(state), event, now) };
  });
}
