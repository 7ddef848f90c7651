/** A task's receipt is derived from its commits and nothing else, so nothing can set its status. */

import type { Evidence } from "../../core/caller.ts";
import { nameOf } from "../../core/caller.ts";
import { digest } from "../../core/hash.ts";
import { isEmptyCheck } from "../../core/policy.ts";
import { type Commit, replay } from "../journal/commit.ts";
import type { Event } from "../kernel/events.ts";
import type { Hashes } from "../kernel/files.ts";
import { isTask, roleOf } from "../kernel/queries.ts";
import { type CurrentRisk, currentRisk, isLive } from "../kernel/records.ts";
import type { AuditedFile, Child, Task, Verdict } from "../kernel/state.ts";
import { listPaths } from "../kernel/views/paths.ts";
import { type RequestView, type TaskView, viewTask } from "../kernel/views/task.ts";

export type Status = "verified" | "pending" | "failed";

interface Judgment {
  step: string;
  of: string;
  role: string;
  verdict: Verdict;
  advisory: boolean;
  why: string;
}

export interface Receipt {
  status: Status;
  /** Why it is not `verified`. */
  reasons: string[];
  /** `key` tells the task from a teammate's of the same id. */
  task: Pick<TaskView, "id"> &
    Partial<Pick<TaskView, "title" | "state" | "level" | "workflow" | "profile">> & { key: string; endedAt?: string };
  /** The changed files that no review or approval covers. */
  unreviewed: string[];
  /** The reviewed files that differ now. It is a fact about the files, so it never changes the status. */
  changedSince: string[];
  /** The task's whole change, once it has ended. A task from before snapshots has none. */
  files?: AuditedFile[];
  /** Each `run` or `check` step that ended, the tree that it ran on, and the files that changed after that. */
  checks: { step: string; passed: boolean; tree: string | null; changedAfter: string[] }[];
  host: string | null;
  mode: string;
  chain: { whole: boolean; commits: number; head: string };
  team: { role: string; evidence: Evidence[] }[];
  calls: { made: { step: string | null; role: string | null }[]; notMade: { step: string; role: string | null }[] };
  /** For each role that an unattended run started, and each agent whose tokens a chat reported. Null is a count that was not reported. */
  usage: {
    step: string | null;
    role: string;
    route: string;
    model: string | null;
    input: number | null;
    output: number | null;
  }[];
  artifacts: { step: string; path: string; sha256: string | null }[];
  /** The files that the standing verdicts and approvals have frozen. */
  reviewed: Hashes;
  verdicts: Judgment[];
  dissent: Judgment[];
  refusals: { by: string; code: string; message: string; enforced: boolean }[];
  approvals: RequestView[];
  /** Steps that a human passed with `override`, and steps that failed and went on by `onFail`. */
  overrides: string[];
  failures: string[];
  /** The `check` steps that were skipped because the project declares no such check. */
  skippedChecks: string[];
  pauses: number;
  decisions: TaskView["decisions"];
  risks: Pick<CurrentRisk, "id" | "title" | "level" | "status" | "mitigation" | "accepted">[];
}

/** Ids are counted on each machine. Two tasks with one id do not also share their title and their millisecond. */
export function keyOfTask({ id, title, createdAt }: Pick<Task, "id" | "title" | "createdAt">): string {
  return digest([id, title, createdAt]).slice(0, 10);
}

function eventsOf<Type extends Event["type"]>(commits: Commit[], type: Type): (Event & { type: Type; by: string })[] {
  return commits.flatMap(({ events, actor }) =>
    events.flatMap((event) => (event.type === type ? { ...(event as Event & { type: Type }), by: nameOf(actor) } : [])),
  );
}

function teamOf(commits: Commit[]): Receipt["team"] {
  // A claim that was refused did nothing, so it casts no doubt on the role.
  const effective = commits.filter(({ events }) => events.some(({ type }) => type !== "call.refused"));
  const seen = [
    ...effective.flatMap(({ actor }) => (actor.kind === "agent" ? actor : [])),
    ...eventsOf(commits, "step.started").flatMap(({ role, evidence }) => (role && evidence ? { role, evidence } : [])),
  ];
  const roles = [...new Set(seen.map(({ role }) => role))];
  return roles.map((role) => ({
    role,
    evidence: [...new Set(seen.flatMap((each) => (each.role === role ? each.evidence : [])))],
  }));
}

function judgeStatus(
  commits: Commit[],
  task: Task | undefined,
  team: Receipt["team"],
  flaw?: string,
): Pick<Receipt, "status" | "reasons"> {
  const changed = eventsOf(commits, "task.audited").flatMap((event) => event.changed);
  const failures = [
    ...(flaw ? [`The chain is broken: ${flaw}.`] : []),
    ...(changed.length > 0 ? [`Reviewed files had changed by completion: ${listPaths(changed)}.`] : []),
  ];
  const unreviewed = task?.audit?.unreviewed ?? [];
  const isUnenforced = commits.some(({ unenforced }) => unenforced);
  const doubts = [
    ...(task?.state === "completed" ? [] : [`The task is ${task?.state ?? "unreadable"}, not completed.`]),
    ...team.flatMap(({ role, evidence }) =>
      evidence.flatMap((kind) => (kind === "observed" ? [] : `${role} was ${kind}, not observed.`)),
    ),
    ...(unreviewed.length > 0 ? [`No review covers these files: ${listPaths(unreviewed)}.`] : []),
    ...(task?.treeProblem ? [`Its changes could not all be seen: ${task.treeProblem}.`] : []),
    ...(isUnenforced ? ["Refusals were only recorded (`enforce: warn`)."] : []),
  ];
  return {
    status: failures.length > 0 ? "failed" : doubts.length > 0 ? "pending" : "verified",
    reasons: [...failures, ...doubts],
  };
}

function usageOf({ children, lead, leadTokens = {}, host = "" }: Task): Receipt["usage"] {
  const leads = Object.values(leadTokens).map((tokens): Child => ({ call: "", role: lead, tokens }));
  return [...leads, ...children].flatMap(({ step = null, role, route, model = null, tokens }) =>
    route || tokens
      ? { step, role, route: route ?? host, model, input: tokens?.input ?? null, output: tokens?.output ?? null }
      : [],
  );
}

/** `commits` are those that checked out, and `flaw` says why the chain stops there if it is broken. */
export function deriveReceipt(id: string, commits: Commit[], flaw?: string): Receipt {
  const state = replay(commits);
  const task = isTask(state) ? state : undefined;
  const view = task && viewTask(task);
  const steps = task?.steps ?? [];
  const team = teamOf(commits);
  const verdicts = eventsOf(commits, "step.judged").map(({ step, of, role, verdict, advisory, why }) => ({
    step,
    of,
    role,
    verdict,
    advisory,
    why,
  }));
  const starts = eventsOf(commits, "step.started").map(({ step, role }) => ({ step, role: role ?? null }));
  const consultations = (task?.children ?? []).flatMap(({ step, role }) => (step ? [] : { step: null, role }));
  const started = new Set(starts.map(({ step }) => step));
  const unstarted = steps.filter(({ id: step, def }) => ["work", "run"].includes(def.kind) && !started.has(step));
  const endedAt = commits.find(({ events }) => events.some(({ type }) => type === "task.audited"))?.at;
  const finished = eventsOf(commits, "step.finished");
  return {
    ...judgeStatus(commits, task, team, flaw),
    task: {
      id,
      title: view?.title,
      state: view?.state,
      level: view?.level,
      workflow: view?.workflow,
      profile: view?.profile,
      key: task ? keyOfTask(task) : "",
      endedAt: endedAt === undefined ? undefined : new Date(endedAt).toISOString(),
    },
    unreviewed: task?.audit?.unreviewed ?? [],
    changedSince: task?.audit?.changed ?? [],
    files: task?.audit?.files,
    checks: steps.flatMap(({ id: step, def, result, ranOn = {} }) =>
      def.kind === "run" && result
        ? {
            step,
            passed: !result.failed && !result.overridden,
            tree: Object.values(ranOn)[0] ?? null,
            changedAfter: task?.audit?.changedAfterRun?.[step] ?? [],
          }
        : [],
    ),
    host: task?.host ?? null,
    mode: task?.mode ?? "sequential-handoff",
    chain: { whole: flaw === undefined, commits: commits.length, head: commits.at(-1)?.hash ?? "" },
    team,
    calls: {
      made: [...starts, ...consultations],
      notMade: unstarted.map((step) => ({ step: step.id, role: roleOf(step) ?? null })),
    },
    usage: task ? usageOf(task) : [],
    artifacts: steps.flatMap(({ id: step, result }) =>
      Object.entries(result?.artifacts?.hashes ?? {}).map(([path, sha256]) => ({ step, path, sha256 })),
    ),
    reviewed: Object.assign({}, ...steps.map(({ frozen }) => frozen?.hashes)),
    verdicts,
    dissent: verdicts.filter(({ verdict, advisory }) => advisory && verdict === "reject"),
    refusals: eventsOf(commits, "call.refused").map(({ by, code, message, enforced }) => ({
      by,
      code,
      message,
      enforced,
    })),
    approvals: view?.approvals ?? [],
    overrides: finished.flatMap(({ step, result }) => (result.overridden ? step : [])),
    failures: finished.flatMap(({ step, result }) => (result.failed ? step : [])),
    skippedChecks: steps.flatMap(({ id: step, def, entries }) => (isEmptyCheck(def) && entries > 0 ? step : [])),
    pauses: eventsOf(commits, "task.paused").length,
    decisions: view?.decisions ?? [],
    risks: state.risks
      .map(currentRisk)
      .filter(isLive)
      .map(({ id, title, level, status, mitigation, accepted }) => ({
        id,
        title,
        level,
        status,
        mitigation,
        accepted,
      })),
  };
}
