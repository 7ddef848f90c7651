import type { Agent, Caller } from "../../core/caller.ts";
import { sha256 } from "../../core/hash.ts";
import type { World } from "../kernel/draft.ts";
import type { Event } from "../kernel/events.ts";
import { apply, emptyLedger } from "../kernel/fold.ts";
import type { Ledger } from "../kernel/state.ts";

const JOURNAL_FORMAT = 1;

export interface Link {
  seq: number;
  hash: string;
}

/** A stream's state as of one of its commits. */
export interface Head extends Link {
  state: Ledger;
}

export interface Commit extends Link {
  format: number;
  prev: string;
  at: number;
  /** Only these fields of an agent are read back, so the rest may change from one release to the next. */
  actor: Pick<Agent, "kind" | "role" | "evidence"> | Exclude<Caller, Agent>;
  events: Event[];
  /** Made under `enforce: warn`. */
  unenforced?: true;
}

export const ORIGIN: Link = { seq: 0, hash: "" };

export function makeCommit(after: Link, { now, caller, policy }: World, events: Event[]): Commit {
  const unenforced = policy.enforce === "warn" || undefined;
  const body = {
    format: JOURNAL_FORMAT,
    seq: after.seq + 1,
    prev: after.hash,
    at: now,
    actor: caller,
    events,
    unenforced,
  };
  return { ...body, hash: sha256(JSON.stringify(body)) };
}

/** Why `commit` cannot follow `after`, if it cannot. */
export function flawIn(commit: Commit | undefined, after: Link): string | undefined {
  const name = `commit ${after.seq + 1}`;
  if (commit === null || typeof commit !== "object") return `${name} is unreadable`;
  const { hash, ...body } = commit;
  if (hash !== sha256(JSON.stringify(body))) return `${name} was edited`;
  if (commit.format !== JOURNAL_FORMAT) return `${name} has format ${commit.format}, which needs a newer rolepack`;
  return commit.seq === after.seq + 1 && commit.prev === after.hash
    ? undefined
    : `${name} does not follow the one before`;
}

export function applyCommit(state: Ledger, { events, at }: Commit): Ledger {
  return events.reduce((current, event) => apply(current, event, at), state);
}

export function replay(commits: Commit[]): Ledger {
  return commits.reduce(applyCommit, emptyLedger());
}
