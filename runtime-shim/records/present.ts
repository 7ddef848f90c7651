/** A task's records beside the files as they are now. */
import type { CallContext } from "../context.ts";
import { type Commit, replay } from "../journal/commit.ts";
import { readChain, TASK_ID } from "../journal/stream.ts";
import { refuseUnknownTask } from "../journal/tasks.ts";
import { atOneMoment, inspect, projectContext } from "../journal/world.ts";
import { type Coverage, changedAfterRuns, changedSinceSeen, coverageOf, hasReview } from "../kernel/flow/coverage.ts";
import { isOpen, isTask } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { deriveReceipt, type Receipt } from "./receipt.ts";

/** What a closed task left unreviewed stays as it was. Which reviewed files differ is always asked of the files. */
export function presentCoverage(context: CallContext, task: Task): Pick<Coverage, "unreviewed" | "changedSince"> {
  const mayHaveAny = hasReview(task) || task.steps.some(({ covers, frozen }) => covers || frozen);
  if (!mayHaveAny) return { unreviewed: [], changedSince: [] };
  const { unreviewed, changedSince } = isOpen(task)
    ? inspect(context, task, coverageOf)
    : { ...inspect(context, task, changedSinceSeen), unreviewed: task.audit?.unreviewed ?? [] };
  return { unreviewed, changedSince };
}

export function readReceipt(project: Project, id: string): { receipt: Receipt; commits: Commit[] } {
  const { commits, flaw } = TASK_ID.test(id) ? readChain(project, id) : { commits: [] };
  if (commits.length === 0 && !flaw) refuseUnknownTask(id);
  const receipt = deriveReceipt(id, commits, flaw);
  const task = replay(commits);
  if (!isTask(task) || flaw) return { receipt, commits };
  const context = projectContext(atOneMoment(project));
  const changedAfter = isOpen(task) ? inspect(context, task, changedAfterRuns) : {};
  const checks = receipt.checks.map((check) => ({
    ...check,
    changedAfter: changedAfter[check.step] ?? check.changedAfter,
  }));
  return { receipt: { ...receipt, ...presentCoverage(context, task), checks }, commits };
}
