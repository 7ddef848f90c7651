/** How the rules have worked over a period, summed from the journals. */
import { join } from "node:path";
import { nameOf } from "../../core/caller.ts";
import { listFolder } from "../../core/disk.ts";
import type { Commit } from "../journal/commit.ts";
import { endsBefore, PROJECT_STREAM, readChain, TASK_ID } from "../journal/stream.ts";
import type { Event } from "../kernel/events.ts";
import type { Request, Tokens } from "../kernel/state.ts";
import type { Project } from "../project.ts";

export interface RuleCount {
  /** A gate's name, or else a refusal's code. */
  rule: string;
  count: number;
  /** How many of those `enforce: warn` let through. */
  wouldRefuse: number;
  roles: Record<string, number>;
  /** When each one happened, if that was asked for. */
  times?: number[];
}

export interface RequestCount extends Record<Request["status"], number> {
  /** A gate's name, or else the kind of request. */
  rule: string;
  count: number;
  medianWaitMs?: number;
  longestWaitMs?: number;
}

export interface Report {
  rules: RuleCount[];
  approvals: RequestCount[];
  /** The steps that had to be done again, and how often. */
  rework: { step: string; count: number }[];
  /** Only hosts that report their tokens are counted. */
  tokens: ({ role: string } & Tokens)[];
  /** The journals of the period that could be read only in part. */
  damaged: string[];
}

interface Entry {
  event: Event;
  commit: Commit;
  stream: string;
}

function groupBy<Item>(items: Item[], keysOf: (item: Item) => string[]): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items)
    for (const key of keysOf(item)) (groups.get(key) ?? groups.set(key, []).get(key))?.push(item);
  return [...groups].sort(([a, some], [b, others]) => others.length - some.length || a.localeCompare(b));
}

function ofType<Type extends Event["type"]>(
  entries: Entry[],
  type: Type,
): (Entry & { event: Event & { type: Type } })[] {
  return entries.filter((entry): entry is Entry & { event: Event & { type: Type } } => entry.event.type === type);
}

function countRefusals(recent: Entry[], withTimes: boolean): RuleCount[] {
  const refusals = ofType(recent, "call.refused").map(({ event, commit }) => ({
    // Older journals name a gate only in the message.
    rules: (event.rule ?? /\(gate: ([^)]+)\)\.$/.exec(event.message)?.[1] ?? event.code).split(/, ?/),
    role: nameOf(commit.actor),
    enforced: event.enforced,
    at: commit.at,
  }));
  // A gate that asked in the host's own dialog stopped a call too, though nothing was refused.
  const dialogs = ofType(recent, "request.opened").flatMap(({ event: { request }, commit: { at } }) =>
    request.gate && request.dialog ? { rules: request.gate.names, role: request.gate.role, enforced: true, at } : [],
  );
  return groupBy([...refusals, ...dialogs], ({ rules }) => rules).map(([rule, group]) => ({
    rule,
    count: group.length,
    wouldRefuse: group.filter(({ enforced }) => !enforced).length,
    roles: Object.fromEntries(groupBy(group, ({ role }) => [role]).map(([role, each]) => [role, each.length])),
    ...(withTimes && { times: group.map(({ at }) => at) }),
  }));
}

function countRequests(recent: Entry[]): RequestCount[] {
  const answers = new Map(
    ofType(recent, "request.closed").map((entry) => [`${entry.stream} ${entry.event.id}`, entry]),
  );
  const requests = ofType(recent, "request.opened").map(({ event: { request }, commit, stream }) => {
    const answer = answers.get(`${stream} ${request.id}`);
    const status = answer?.event.status ?? "pending";
    const waitMs = answer && status !== "void" ? answer.commit.at - commit.at : undefined;
    return { rules: request.gate?.names ?? [request.kind], status, waitMs };
  });
  return groupBy(requests, ({ rules }) => rules).map(([rule, group]) => {
    const having = (status: Request["status"]): number => group.filter((each) => each.status === status).length;
    const waits = group.flatMap(({ waitMs }) => waitMs ?? []).sort((a, b) => a - b);
    return {
      rule,
      count: group.length,
      approved: having("approved"),
      rejected: having("rejected"),
      answered: having("answered"),
      pending: having("pending"),
      void: having("void"),
      medianWaitMs: waits[Math.floor(waits.length / 2)],
      longestWaitMs: waits.at(-1),
    };
  });
}

function countRework(all: Entry[], since: number): Report["rework"] {
  const entered = groupBy(ofType(all, "step.entered"), ({ stream, event }) => [`${stream} ${event.step}`]);
  const again = entered.flatMap(([, entries]) => entries.slice(1)).filter(({ commit }) => commit.at >= since);
  return groupBy(again, ({ event }) => [event.step]).map(([step, group]) => ({ step, count: group.length }));
}

function countTokens(all: Entry[], recent: Entry[]): Report["tokens"] {
  const roles = new Map(ofType(all, "child.started").map(({ event: { child } }) => [child.call, child.role]));
  // A later count for one child replaces the earlier.
  const counts = [...new Map(ofType(recent, "child.measured").map(({ event }) => [event.call, event.tokens]))];
  for (const { stream, event } of ofType(all, "task.created")) roles.set(stream, event.origin.lead);
  const leads = new Map(
    ofType(recent, "lead.measured").map(({ stream, event }) => [
      `${stream} ${event.conversation}`,
      [stream, event.tokens] as const,
    ]),
  );
  return groupBy([...counts, ...leads.values()], ([call]) => [roles.get(call) ?? "unknown"]).map(([role, group]) => {
    const sum = (key: keyof Tokens): number | undefined => {
      const reported = group.flatMap(([, tokens]) => tokens[key] ?? []);
      return reported.length > 0 ? reported.reduce((a, b) => a + b) : undefined;
    };
    return { role, input: sum("input"), output: sum("output") };
  });
}

/** `since` is a time in milliseconds. */
export function reportOn(project: Project, since: number, { withTimes = false } = {}): Report {
  const tasks = listFolder(join(project.stateDir, "tasks")).filter((name) => TASK_ID.test(name));
  const damaged: string[] = [];
  const all = [PROJECT_STREAM, ...tasks].flatMap((stream) => {
    if (endsBefore(project, stream, since)) return [];
    const { commits, flaw } = readChain(project, stream);
    if (flaw) damaged.push(stream);
    const isRecent = (commits.at(-1)?.at ?? 0) >= since;
    return isRecent ? commits.flatMap((commit) => commit.events.map((event) => ({ event, commit, stream }))) : [];
  });
  const recent = all.filter(({ commit }) => commit.at >= since);
  return {
    rules: countRefusals(recent, withTimes),
    approvals: countRequests(recent),
    rework: countRework(all, since),
    tokens: countTokens(all, recent),
    damaged,
  };
}
