import type { Policy } from "../../core/policy.ts";
import { readSummaries } from "../../runtime-shim/journal/summaries.ts";
import { slaUsed } from "../../runtime-shim/kernel/flow/settle.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { Phase } from "../../runtime-shim/kernel/state.ts";
import type { TaskSummary } from "../../runtime-shim/kernel/views/summary.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { type PendingRequest, pendingRequestsIn } from "./waiting.ts";

/** Each refresh rereads one task in this many from its journal, so that a damaged one shows within minutes. */
const RECHECK_EVERY = 100;

export type Column = Exclude<Phase, "skipped">;

export interface BoardCard
  extends Pick<TaskSummary, "id" | "title" | "state" | "level" | "profile" | "paused" | "progress" | "steps"> {
  column: Column;
  owners: string[];
  /** In percent. Absent if the task has no SLA, or ended within it. */
  slaUsed?: number;
  isOverdue: boolean;
}

export interface Board {
  cards: BoardCard[];
  damaged: string[];
  waiting: PendingRequest[];
  /** How many more tasks wait than are listed. */
  moreWaiting: number;
}

function columnOf(summary: TaskSummary): Column {
  if (!isOpen(summary)) return "done";
  if (summary.paused || summary.requests > 0 || summary.state === "blocked") return "blocked";
  // A container step counts as running while any step inside it is unfinished, so the roles' steps decide.
  const phases = summary.steps?.flatMap(({ role, phase }) => (phase === "running" && !role ? "held" : phase)) ?? [];
  return (
    (["running", "ready", "blocked"] as const).find((phase) => phases.includes(phase)) ??
    (phases.includes("held") ? "running" : "waiting")
  );
}

function onBoard(policy: Policy, summary: TaskSummary): BoardCard {
  const { id, title, state, level, profile, paused, progress, steps } = summary;
  const used = isOpen(summary) ? slaUsed(policy, summary, Date.now()) : 0;
  const owners =
    steps?.flatMap(({ role, phase }) => (role && ["running", "ready", "blocked"].includes(phase) ? role : [])) ?? [];
  return {
    ...{ id, title, state, level, profile, paused, progress, steps },
    column: columnOf(summary),
    owners: [...new Set([...(summary.requests > 0 ? ["you"] : []), ...owners])],
    slaUsed: used > 0 ? Math.floor(100 * used) : undefined,
    isOverdue: used > 1 || summary.sla !== "within",
  };
}

export async function boardOf(project: Project, { withFiles }: { withFiles: boolean }): Promise<Board> {
  const turn = Math.floor(Date.now() / 1000) % RECHECK_EVERY;
  const { summaries, damaged } = readSummaries(project, (position) => position % RECHECK_EVERY === turn);
  const asking = summaries.filter(({ requests }) => requests > 0).map(({ id }) => id);
  const { waiting, moreWaiting, unreadable } = await pendingRequestsIn(project, asking, withFiles);
  return {
    cards: summaries
      .filter(({ id }) => !unreadable.includes(id))
      .map((summary) => onBoard(project.policy, summary))
      .reverse(),
    damaged: [...damaged, ...unreadable],
    waiting,
    moreWaiting,
  };
}
