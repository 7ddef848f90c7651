import { digest } from "../../core/hash.ts";
import type { Policy } from "../../core/policy.ts";
import { isRefusal } from "../../core/refusal.ts";
import { isLocalRun } from "../../runner/liveness.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { PROJECT_STREAM } from "../../runtime-shim/journal/stream.ts";
import { readSummaries } from "../../runtime-shim/journal/summaries.ts";
import { projectContext } from "../../runtime-shim/journal/world.ts";
import { slaUsed } from "../../runtime-shim/kernel/flow/settle.ts";
import { isOpen, isTask } from "../../runtime-shim/kernel/queries.ts";
import type { Ledger, Phase } from "../../runtime-shim/kernel/state.ts";
import type { TaskSummary } from "../../runtime-shim/kernel/views/summary.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { keyOfTask } from "../../runtime-shim/records/receipt.ts";
import { type RequestRef, waitingIn } from "./request.ts";
import { type Hold, holdsOf } from "./standing.ts";

/** Each refresh rereads one task in this many from its journal, so that a damaged one shows within minutes. */
const RECHECK_EVERY = 100;
/** The most tasks that one refresh compares with the files. */
const TASKS_READ = 30;

export type Column = Exclude<Phase, "skipped">;

export interface BoardCard
  extends Pick<
    TaskSummary,
    "id" | "title" | "state" | "level" | "workflow" | "profile" | "paused" | "progress" | "steps"
  > {
  column: Column;
  owners: string[];
  /** In percent. Absent if the task has no SLA, or ended within it. */
  slaUsed?: number;
  isOverdue: boolean;
  /** It is open, and no chat or run has taken it up. */
  isUnclaimed: boolean;
  /** What is wrong with the receipt of a task that has completed. */
  flaw?: "failed" | "unreviewed";
}

export interface HeldTask {
  id: string;
  key: string;
  /** It changes whenever the task's offers may have. */
  version: string;
  title: string;
  holds: Hold[];
}

export interface Board {
  cards: BoardCard[];
  damaged: string[];
  waiting: RequestRef[];
  held: HeldTask[];
  /** How many more tasks may wait than were looked into. */
  moreWaiting: number;
}

function isWorking({ steps = [] }: TaskSummary): boolean {
  return steps.some(({ phase }) => phase === "running" || phase === "ready" || phase === "blocked");
}

/** Whether the task's journal has to be read to know what it waits for. */
function mayWait(summary: TaskSummary): boolean {
  const { requests, risks, paused, state, conversation, steps = [] } = summary;
  const isAtRest = steps.length > 0 && !isWorking(summary);
  return (
    isOpen(summary) && (requests + risks > 0 || paused || state === "blocked" || isAtRest || isLocalRun(conversation))
  );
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

function onBoard(policy: Policy, summary: TaskSummary, isHeld: boolean): BoardCard {
  const { id, title, state, level, workflow, profile, paused, progress, steps, audit } = summary;
  const used = isOpen(summary) ? slaUsed(policy, summary, Date.now()) : 0;
  const owners =
    steps?.flatMap(({ role, phase }) => (role && ["running", "ready", "blocked"].includes(phase) ? role : [])) ?? [];
  const column = columnOf(summary);
  return {
    ...{ id, title, state, level, workflow, profile, paused, progress, steps },
    column: isHeld && column === "waiting" ? "blocked" : column,
    owners: [...new Set([...(isHeld || summary.requests > 0 ? ["you"] : []), ...owners])],
    slaUsed: used > 0 ? Math.floor(100 * used) : undefined,
    isOverdue: used > 1 || summary.sla !== "within",
    isUnclaimed: isOpen(summary) && summary.conversation === undefined,
    flaw: audit?.changed ? "failed" : audit?.unreviewed ? "unreviewed" : undefined,
  };
}

export async function boardOf(project: Project, { most = TASKS_READ } = {}): Promise<Board> {
  const turn = Math.floor(Date.now() / 1000) % RECHECK_EVERY;
  const { summaries, damaged } = readSummaries(project, (position) => position % RECHECK_EVERY === turn);
  // Tasks with a request come first, so that no number of paused ones can hide a question.
  const candidates = summaries.filter(mayWait).sort((a, b) => Number(b.requests > 0) - Number(a.requests > 0));
  const ledgers = [...candidates.slice(0, most).map(({ id }) => id), PROJECT_STREAM].flatMap((stream) => {
    try {
      return refresh<Ledger>(projectContext(project), stream);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      damaged.push(stream);
      return [];
    }
  });
  const looked = await Promise.all(
    ledgers.filter(isTask).map(async (task) => ({
      id: task.id,
      key: keyOfTask(task),
      version: digest(task),
      title: task.title,
      holds: await holdsOf(project.policy, task),
    })),
  );
  const held = looked.filter(({ holds }) => holds.length > 0);
  return {
    cards: summaries
      .filter(({ id }) => !damaged.includes(id))
      .map((summary) =>
        onBoard(
          project.policy,
          summary,
          held.some(({ id }) => id === summary.id),
        ),
      )
      .reverse(),
    damaged,
    waiting: ledgers.flatMap(waitingIn),
    held,
    moreWaiting: Math.max(0, candidates.length - most),
  };
}
