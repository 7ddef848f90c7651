/** Showing a task's changes, and putting them back. */

import { refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { execute, refresh } from "../journal/execute.ts";
import { streamOf } from "../journal/ids.ts";
import { readHead, TASK_ID } from "../journal/stream.ts";
import { readTask } from "../journal/tasks.ts";
import { inspect } from "../journal/world.ts";
import type { FileChange } from "../kernel/files.ts";
import { presentVersions } from "../kernel/flow/trees.ts";
import { findStep, isOpen, openBreaches, reviewedBy, stepsHeldBy, stepsOpenTo } from "../kernel/queries.ts";
import type { Ledger, StepRun, Task } from "../kernel/state.ts";
import { listPaths } from "../kernel/views/paths.ts";
import { changeOfStep, changeOfTask, patchOfChanges } from "../records/diffs.ts";
import { undoChanges } from "../tree/tree.lazy.ts";
import type { Undone } from "../tree/undo.ts";
import type { Reply } from "./reply.ts";

/** The most characters of patch in one answer to an agent. Hosts cut a tool's result short not far above this. */
const PAGE_CHARS = 24_000;

export interface DiffQuery {
  step?: string;
  path?: string;
  offset?: number;
}

function stepNamed(task: Task, id: string): StepRun {
  const known = task.steps.map((step) => step.id).join(", ") || "(none yet)";
  return findStep(task, id) ?? refuse("step-unknown", `${task.id} has no step "${id}".`, `use one of: ${known}.`);
}

export function changeAskedFor(context: CallContext, id: string, stepId: string | undefined): FileChange[] {
  const { project, caller } = context;
  const stream = TASK_ID.test(id) ? undefined : streamOf(project, id);
  if (stream) return readHead(project, stream).state.requests.findLast((request) => request.id === id)?.changes ?? [];
  const task = readTask(project, id);
  if (task.treeProblem && Object.keys(task.worktrees).length === 0)
    refuse("cannot-decide", `${id} has no diff: ${task.treeProblem}.`, "read the files themselves.");
  const held = caller.kind === "agent" ? [...stepsHeldBy(task, caller), ...stepsOpenTo(task, caller)] : [];
  const review = held.find((step) => reviewedBy(step) !== undefined);
  if (review && isOpen(task)) execute(context, id, { type: "noteDiffShown" });
  // A reviewer that asks for the step that it reviews, or for no step, gets what its verdict will stand for.
  const step = stepId === undefined || (review && stepId === reviewedBy(review)) ? review : stepNamed(task, stepId);
  return step ? changeOfStep(context, task, step) : changeOfTask(context, task);
}

/** `id` names a task or a request. */
export function showDiff(context: CallContext, id: string, { step, path, offset = 0 }: DiffQuery): Reply {
  const wanted = path?.replace(/^\.\/|\/$/g, "");
  const changes = changeAskedFor(context, id, step).filter(
    (change) => !wanted || `${change.path}/`.startsWith(`${wanted}/`),
  );
  const { text } = patchOfChanges(context.project, changes);
  const isPaged = context.caller.kind === "agent" && context.caller.evidence !== "claimed";
  const end = isPaged ? offset + PAGE_CHARS : text.length;
  const next = end < text.length ? [`This is not all. Call task_diff again with \`offset\` ${end}.`] : [];
  return { diff: text.slice(offset, end), files: changes.map((change) => change.path), next };
}

/** Records that files were put back, and says how to recover what they replaced. */
export function noteUndone(context: CallContext, stream: string, { paths, aside }: Undone): Reply {
  execute(context, stream, { type: "noteRestored", paths, aside });
  const kept = aside ? ` What stood there is kept in ${aside}/. Copy it from there to have it back.` : "";
  return { restored: paths, aside, next: [`Put back: ${listPaths(paths)}.${kept}`] };
}

function putBack(context: CallContext, stream: string, changes: FileChange[]): Reply {
  if (changes.length === 0) return { restored: [], next: ["There is nothing to put back."] };
  return noteUndone(context, stream, undoChanges(context.project, changes));
}

/** An agent may put back what changed out of bounds during its own calls, and nothing else. */
export function restoreOwnBreaches(context: CallContext, id: string): Reply {
  const { caller } = context;
  const stream = readTask(context.project, id).id;
  const isOwn = (role?: string): boolean => caller.kind !== "agent" || caller.role === role;
  const changes = openBreaches(refresh<Ledger>(context, stream)).flatMap(({ role, changes = [] }) =>
    isOwn(role) ? changes : [],
  );
  const reply = putBack(context, stream, changes);
  refresh(context, stream);
  return reply;
}

/** Where hooks have seen who wrote what, a file that no step is known to have written is somebody else's. */
function madeByAgents(task: Task, changes: FileChange[]): FileChange[] {
  if (task.conversation === undefined) return changes;
  const accepted = task.requests.flatMap(({ kind, changes = [] }) =>
    kind === "bounds" ? changes.map(({ path }) => path) : [],
  );
  const own = new Set([
    ...accepted,
    ...task.steps.flatMap(({ written, result }) => [...written, ...(result?.produced ?? [])]),
  ]);
  return changes.filter(({ path }) => own.has(path));
}

/** What an undo would put back, and the changed files that it would leave because no agent changed them. */
export function changesToUndo(
  context: CallContext,
  task: Task,
  stepId: string | undefined,
): { changes: FileChange[]; others: string[] } {
  const step = stepId === undefined ? undefined : stepNamed(task, stepId);
  const isJudging = step && (step.def.kind === "approval" || reviewedBy(step) !== undefined);
  const all = isJudging
    ? (step.result?.changes ?? [])
    : step
      ? changeOfStep(context, task, step)
      : changeOfTask(context, task);
  const own = madeByAgents(task, all);
  const changes = inspect(context, task, (draft) => presentVersions(draft, own)).filter(
    ({ before, after }) => before !== after,
  );
  return { changes, others: all.filter((change) => !own.includes(change)).map(({ path }) => path) };
}

export function undoTask(context: CallContext, id: string, stepId: string | undefined): Reply {
  if (context.caller.kind !== "human")
    refuse("human-only", "Only a human can undo a task's changes.", "tell the user what you need from them, and wait.");
  const { changes, others } = changesToUndo(context, readTask(context.project, id), stepId);
  const reply = putBack(context, id, changes);
  refresh(context, id);
  const left = others.length > 0 ? [`Left as they are, since no agent changed them: ${listPaths(others)}.`] : [];
  return { ...reply, next: [...reply.next, ...left] };
}
