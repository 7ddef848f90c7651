import type { Policy } from "../../core/policy.ts";
import { readCards } from "../../runtime-shim/journal/cards.ts";
import { slaUsed } from "../../runtime-shim/kernel/flow/settle.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { Phase } from "../../runtime-shim/kernel/state.ts";
import type { Card } from "../../runtime-shim/kernel/views/card.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { type PendingRequest, pendingRequestsIn } from "./waiting.ts";

/** Each refresh rereads one task in this many from its journal, so that a damaged one shows within minutes. */
const RECHECK_EVERY = 100;

export type Column = Exclude<Phase, "skipped">;

export interface BoardCard
  extends Pick<Card, "id" | "title" | "state" | "level" | "profile" | "paused" | "progress" | "steps"> {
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

function columnOf(card: Card): Column {
  if (!isOpen(card)) return "done";
  if (card.paused || card.requests > 0 || card.state === "blocked") return "blocked";
  // A container step counts as running while any step inside it is unfinished, so the roles' steps decide.
  const phases = card.steps?.flatMap(({ role, phase }) => (phase === "running" && !role ? "held" : phase)) ?? [];
  return (
    (["running", "ready", "blocked"] as const).find((phase) => phases.includes(phase)) ??
    (phases.includes("held") ? "running" : "waiting")
  );
}

function onBoard(policy: Policy, card: Card): BoardCard {
  const { id, title, state, level, profile, paused, progress, steps } = card;
  const used = isOpen(card) ? slaUsed(policy, card, Date.now()) : 0;
  const owners =
    steps?.flatMap(({ role, phase }) => (role && ["running", "ready", "blocked"].includes(phase) ? role : [])) ?? [];
  return {
    ...{ id, title, state, level, profile, paused, progress, steps },
    column: columnOf(card),
    owners: [...new Set([...(card.requests > 0 ? ["you"] : []), ...owners])],
    slaUsed: used > 0 ? Math.floor(100 * used) : undefined,
    isOverdue: used > 1 || card.sla !== "within",
  };
}

export async function boardOf(project: Project, { withFiles }: { withFiles: boolean }): Promise<Board> {
  const turn = Math.floor(Date.now() / 1000) % RECHECK_EVERY;
  const { cards, damaged } = readCards(project, (position) => position % RECHECK_EVERY === turn);
  const asking = cards.filter(({ requests }) => requests > 0).map(({ id }) => id);
  const { waiting, moreWaiting, unreadable } = await pendingRequestsIn(project, asking, withFiles);
  return {
    cards: cards
      .filter(({ id }) => !unreadable.includes(id))
      .map((card) => onBoard(project.policy, card))
      .reverse(),
    damaged: [...damaged, ...unreadable],
    waiting,
    moreWaiting,
  };
}
