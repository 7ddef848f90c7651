/** What the kernel is handed besides the state: the clock, the files, and new ids. */
import { relative } from "node:path";
import { SYSTEM } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { type CallContext, workingRoot } from "../context.ts";
import { Draft, type World } from "../kernel/draft.ts";
import type { Files } from "../kernel/files.ts";
import { isTask, isUnattended } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { filesAt } from "../tree/tree.lazy.ts";
import { allocateId } from "./ids.ts";
import { readSummaries } from "./summaries.ts";
import { findTask } from "./tasks.ts";

function lastCompleted(project: Project): Task | undefined {
  const summary = readSummaries(project).summaries.findLast(({ state }) => state === "completed");
  return summary && findTask(project, summary.id);
}

/** A human or the engine acts on an unattended task from any checkout, and its steps still belong where it runs. */
function worktreeFor(context: CallContext, state: Ledger | undefined): string {
  const own = relative(context.project.mainRoot, workingRoot(context));
  if (context.caller.kind === "agent" || !state || !isTask(state) || !isUnattended(state)) return own;
  return Object.hasOwn(state.worktrees, own) ? own : (Object.keys(state.worktrees)[0] ?? own);
}

/** `reserved` holds the ids of a lost race, which the next try uses again so that the numbering has no gaps. */
export function worldFor(
  context: CallContext,
  stream: string,
  reserved: string[],
  state?: Ledger,
  worktrees = new Map<string, Files>(),
): World {
  const { project, caller } = context;
  const used = new Set<string>();
  return {
    policy: project.policy,
    caller,
    now: Date.now(),
    worktree: worktreeFor(context, state),
    files(worktree) {
      if (!worktrees.has(worktree)) worktrees.set(worktree, filesAt(project, worktree));
      return worktrees.get(worktree) as Files;
    },
    lastTask: () => lastCompleted(project),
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

/** Asks the kernel about a task and the files as they are now. Nothing is recorded. */
export function inspect<T>(context: CallContext, task: Task, question: (draft: Draft) => T): T {
  return question(new Draft(worldFor(context, task.id, [], task, context.project.moment), task));
}

/** For a call that only shows things: however much it inspects, it takes one snapshot. A command still takes its own. */
export function atOneMoment(project: Project): Project {
  return { moment: new Map(), ...project };
}

export function projectContext(project: Project): CallContext {
  return { project, caller: SYSTEM, cwd: project.root };
}
