import { isFinished, roleOf } from "../queries.ts";
import { currentDecision, currentRisk } from "../records.ts";
import type { Phase, Request, Task } from "../state.ts";

export interface RequestView
  extends Pick<Request, "id" | "kind" | "status" | "text" | "step" | "choices" | "answer" | "channel"> {
  files?: string[];
  used?: boolean;
}

/** The public JSON shape of a task. */
export interface TaskView {
  id: string;
  title: string;
  state: string;
  level: number | null;
  workflow: string | null;
  profile: string | null;
  progress: number;
  paused: boolean;
  overdue: boolean;
  steps: { id: string; role: string | null; phase: Phase }[];
  risks: { id: string; level: number; title: string; status: string }[];
  decisions: { id: string; title: string; needsReview: boolean }[];
  approvals: RequestView[];
}

export function viewRequest({
  id,
  kind,
  status,
  text,
  step,
  choices,
  answer,
  channel,
  files,
  usedBy,
}: Request): RequestView {
  const used = kind === "gate" || kind === "change" ? usedBy !== undefined : undefined;
  return { id, kind, status, text, step, choices, answer, channel, used, files: files && Object.keys(files.hashes) };
}

export function viewTask(task: Task): TaskView {
  const { id, title, state, paused, steps } = task;
  const finished = task.workflow && state !== "cancelled" ? steps.filter(isFinished).length / steps.length : 0;
  return {
    id,
    title,
    state,
    paused,
    level: task.level ?? null,
    workflow: task.workflow ?? null,
    profile: task.profile ?? null,
    progress: task.progress || Math.floor(99 * finished),
    overdue: task.sla !== "within",
    steps: steps.map((step) => ({ id: step.id, role: roleOf(step) ?? null, phase: step.phase })),
    risks: task.risks.map(currentRisk).map(({ id, level, title, status }) => ({ id, level, title, status })),
    decisions: task.decisions.map(currentDecision).map(({ id, title, needsReview }) => ({ id, title, needsReview })),
    approvals: task.requests.map(viewRequest),
  };
}
