import { pathsOf } from "../flow/trees.ts";
import { isFinished, roleOf } from "../queries.ts";
import { currentDecision, currentRisk } from "../records.ts";
import type { Phase, Request, Task } from "../state.ts";
import { countOf, isKnown, tokensOf } from "../tokens.ts";
import { describeCoverage } from "./paths.ts";

export interface RequestView
  extends Pick<Request, "id" | "kind" | "status" | "text" | "step" | "choices" | "answer" | "channel" | "budget"> {
  files?: string[];
  unreviewed?: string[];
  changedSince?: string[];
  /** For a pending request: the patch that it is about and, on a second round, what has changed since the first. */
  diff?: string;
  diffSinceLast?: string;
  used?: boolean;
}

/** The public JSON shape of a task. */
export interface TaskView {
  id: string;
  title: string;
  state: string;
  /** Why it was moved to its present state. */
  reason?: string;
  /** The files as they are now: those that no review covers, and the reviewed ones that differ. */
  unreviewed?: string[];
  changedSince?: string[];
  level: number | null;
  workflow: string | null;
  profile: string | null;
  progress: number;
  paused: boolean;
  overdue: boolean;
  /** What was reported, if anything was. Without `tokensKnown`, the task has used more. */
  tokens?: number;
  tokensKnown?: boolean;
  steps: { id: string; role: string | null; phase: Phase }[];
  risks: { id: string; level: number; title: string; status: string }[];
  decisions: { id: string; title: string; needsReview: boolean }[];
  approvals: RequestView[];
}

export function filesOfRequest({ files, changes }: Request): string[] | undefined {
  return files ? Object.keys(files.hashes) : changes && pathsOf(changes);
}

export function viewRequest(request: Request): RequestView {
  const { id, kind, status, step, choices, answer, channel, usedBy, unreviewed, changedSince } = request;
  const used = kind === "gate" || kind === "change" ? usedBy !== undefined : undefined;
  const text = request.text + describeCoverage(request);
  return {
    id,
    kind,
    status,
    text,
    step,
    choices,
    answer,
    channel,
    used,
    budget: request.budget,
    files: filesOfRequest(request),
    unreviewed,
    changedSince,
  };
}

export function viewTask(task: Task): TaskView {
  const { id, title, state, paused, steps } = task;
  const finished = task.workflow && state !== "cancelled" ? steps.filter(isFinished).length / steps.length : 0;
  const tokens = tokensOf(task);
  return {
    id,
    title,
    state,
    reason: task.reason,
    paused,
    level: task.level ?? null,
    workflow: task.workflow ?? null,
    profile: task.profile ?? null,
    progress: task.progress || Math.floor(99 * finished),
    overdue: task.sla !== "within",
    ...(countOf(tokens) > 0 && { tokens: countOf(tokens), tokensKnown: isKnown(tokens) }),
    steps: steps.map((step) => ({ id: step.id, role: roleOf(step) ?? null, phase: step.phase })),
    risks: task.risks.map(currentRisk).map(({ id, level, title, status }) => ({ id, level, title, status })),
    decisions: task.decisions.map(currentDecision).map(({ id, title, needsReview }) => ({ id, title, needsReview })),
    approvals: task.requests.map(viewRequest),
  };
}
