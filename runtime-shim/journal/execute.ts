/** Joins the pure kernel to the disk: read, decide, publish; and if another writer was first, do it again. */
import { realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { randomToken } from "../../core/hash.ts";
import { redact } from "../../core/redact.ts";
import { isRefusal, type Refusal, refuse } from "../../core/refusal.ts";
import { type Command, decide } from "../kernel/decide.ts";
import type { Files, World } from "../kernel/draft.ts";
import type { Event } from "../kernel/events.ts";
import { apply, hasSeen } from "../kernel/fold.ts";
import { isOpen, isTask } from "../kernel/queries.ts";
import type { Actor, Ledger, Task } from "../kernel/state.ts";
import { type Project, rootFor } from "../project.ts";
import { baselineOf, differingFrom, hashFiles, matchFiles } from "../workspace.lazy.ts";
import { unbind } from "./bindings.ts";
import { makeCommit } from "./commit.ts";
import { allocateId } from "./ids.ts";
import { publish, RECORDS_STREAM, readHead } from "./stream.ts";

const MAX_RACES = 500;
const SUMMARY_CHARS = 1200;

/** Who asks, and from where. */
export interface Caller<Who extends Actor = Actor> {
  project: Project;
  actor: Who;
  cwd: string;
  host?: string;
}

export interface Outcome<State = Ledger> {
  events: Event[];
  state: State;
}

export function workingRoot({ project, cwd }: Caller): string {
  return rootFor(project, unlessMissing(() => realpathSync(cwd)) ?? project.root);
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
function worldFor(caller: Caller, stream: string, reserved: string[]): World {
  const { project, actor } = caller;
  const used = new Set<string>();
  return {
    policy: project.policy,
    actor,
    now: Date.now(),
    worktree: relative(project.mainRoot, workingRoot(caller)),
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

function commit(caller: Caller, stream: string, change: (world: World, state: Ledger) => Outcome): Outcome {
  const reserved: string[] = [];
  for (let race = 0; race < MAX_RACES; race++) {
    const head = readHead(caller.project, stream);
    const world = worldFor(caller, stream, reserved);
    const outcome = change(world, head.state);
    if (outcome.events.length === 0) return outcome;
    if (publish(caller.project, stream, makeCommit(head, world, outcome.events), outcome.state)) return outcome;
  }
  return refuse("cannot-decide", `Too many others are writing to ${stream}.`, "try the same call again.");
}

function summaryOf(task: Task): string {
  const reports = task.steps.flatMap(({ id, result }) => (result?.summary ? `${id}: ${result.summary}` : []));
  const decisions = task.decisions.map(({ title, chosen }) => `Decided ${title}: ${chosen}.`);
  return [`${task.title}.`, ...decisions, ...reports].join(" ").slice(0, SUMMARY_CHARS);
}

function afterClosing(caller: Caller, task: Task): void {
  unbind(caller.project, task.id, (createdAt) => createdAt === task.createdAt);
  if (task.state !== "completed") return;
  try {
    const summary = { type: "writeMemory", tier: "summary", text: summaryOf(task), task: task.id } as const;
    execute({ ...caller, actor: { kind: "system" } }, RECORDS_STREAM, summary);
  } catch (error) {
    // The task is completed already. Damaged memory is reported where it is read, and must not undo that.
    if (!isRefusal(error)) throw error;
  }
}

export function execute<State extends Ledger = Task>(caller: Caller, stream: string, command: Command): Outcome<State> {
  const outcome = commit(caller, stream, (world, state) => decide(world, state, command));
  const { state, events } = outcome;
  if (isTask(state) && !isOpen(state) && events.some(({ type }) => type === "task.moved")) afterClosing(caller, state);
  return outcome as Outcome<State>;
}

/** Brings a task up to date with the clock and the files, as the system's own doing. */
export function refresh(caller: Caller, id: string): Task {
  return execute({ ...caller, actor: { kind: "system" } }, id, { type: "tick" }).state;
}

export function recordRefusal(
  caller: Caller,
  stream: string,
  refusal: Refusal,
  { call, enforced = true }: { call?: string; enforced?: boolean } = {},
): void {
  const message = redact(refusal.message.split(" Next: ")[0] ?? "");
  const event: Event = { type: "call.refused", code: refusal.code, message, call, enforced };
  commit(caller, stream, ({ now }, state) => {
    const isMoot = hasSeen(state, "call.refused", call) || (isTask(state) && !isOpen(state));
    return isMoot ? { events: [], state } : { events: [event], state: apply(state, event, now) };
  });
}
