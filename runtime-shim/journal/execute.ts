/** Joins the pure kernel to the disk: read, decide, publish; and if another writer was first, do it again. */

import { join, relative } from "node:path";
import { type Caller, isLeading } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { redact } from "../../core/redact.ts";
import { isRefusal, type Refusal, refuse, throwRefusal } from "../../core/refusal.ts";
import { type CallContext, workingRoot } from "../context.ts";
import { type Command, decide } from "../kernel/decide.ts";
import type { Files, World } from "../kernel/draft.ts";
import type { Event } from "../kernel/events.ts";
import { apply, hasSeen } from "../kernel/fold.ts";
import { isOpen, isTask, isUnattended } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { baselineOf, differingFrom, hashFiles, matchFiles } from "../workspace.lazy.ts";
import { unbind } from "./bindings.ts";
import { makeCommit } from "./commit.ts";
import { noteCompletion } from "./completions.ts";
import { allocateId } from "./ids.ts";
import { publish, RECORDS_STREAM, readHead } from "./stream.ts";

const MAX_RACES = 500;
const SUMMARY_CHARS = 1200;

export interface Outcome<State = Ledger> {
  events: Event[];
  state: State;
}

function filesAt(root: string): Files {
  return {
    match: (globs) => (globs.length > 0 ? matchFiles(root, globs) : []),
    hash: (paths) => (paths.length > 0 ? hashFiles(root, paths) : {}),
    baseline: () => baselineOf(root),
    differingFrom: (commit) => differingFrom(root, commit),
  };
}

/** `reserved` holds the ids of a lost race, which the next try uses again so that the numbering has no gaps. */
function worldFor(context: CallContext, stream: string, reserved: string[]): World {
  const { project, caller } = context;
  const used = new Set<string>();
  return {
    policy: project.policy,
    caller,
    now: Date.now(),
    worktree: relative(project.mainRoot, workingRoot(context)),
    files: (worktree) => filesAt(join(project.mainRoot, worktree)),
    newMarker: randomToken,
    newId: (letter) => {
      const spare = reserved.find((each) => each.startsWith(letter) && !used.has(each));
      const id = spare ?? allocateId(project, letter, stream);
      if (!spare) reserved.push(id);
      used.add(id);
      return id;
    },
  };
}

function commit(context: CallContext, stream: string, change: (world: World, state: Ledger) => Outcome): Outcome {
  const reserved: string[] = [];
  for (let race = 0; race < MAX_RACES; race++) {
    const head = readHead(context.project, stream);
    const world = worldFor(context, stream, reserved);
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
  if (isTask(state) && !isOpen(state) && events.some(({ type }) => type === "task.moved")) afterClosing(context, state);
  return outcome as Outcome<State>;
}

/** Brings a task up to date with the clock and the files, as the system's own doing. */
export function refresh(context: CallContext, id: string): Task {
  return execute({ ...context, caller: { kind: "system" } }, id, { type: "tick" }).state;
}

export function recordRefusal(
  context: CallContext,
  stream: string,
  refusal: Refusal,
  { call, enforced = true }: { call?: string; enforced?: boolean } = {},
): void {
  const message = redact(`rolepack: [${refusal.code}] ${refusal.problem}`);
  const event: Event = { type: "call.refused", code: refusal.code, rule: refusal.rule, message, call, enforced };
  commit(context, stream, ({ now }, state) => {
    const isMoot = hasSeen(state, "call.refused", call) || (isTask(state) && !isOpen(state));
    return isMoot ? { events: [], state } : { events: [event], state: apply(state, event, now) };
  });
}
