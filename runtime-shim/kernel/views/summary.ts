import type { Clock } from "../flow/settle.ts";
import { riskObstacles } from "../lifecycle.ts";
import { isOpen, pendingRequests } from "../queries.ts";
import type { Task } from "../state.ts";
import { type TaskView, viewTask } from "./task.ts";

export interface TaskSummary
  extends Clock,
    Pick<Task, "id" | "title" | "state" | "workflow" | "profile" | "paused" | "sla" | "conversation"> {
  progress: number;
  /** The steps are listed only while the task is open. */
  steps?: TaskView["steps"];
  requests: number;
  /** How many of its risks keep it from completing. */
  risks: number;
  /** For a task that has ended: how many reviewed files had changed by then, and how many files no review covered. */
  audit?: { changed: number; unreviewed: number };
}

export function summaryOf(task: Task): TaskSummary {
  const { id, title, state, level, workflow, profile, paused, sla, createdAt, waitedMs, waitingSince } = task;
  const { progress, steps } = viewTask(task);
  const clock = { level, createdAt, waitedMs, waitingSince };
  return {
    id,
    title,
    state,
    workflow,
    profile,
    paused,
    sla,
    ...clock,
    progress,
    steps: isOpen(task) ? steps : undefined,
    requests: pendingRequests(task).length,
    risks: riskObstacles(task).length,
    conversation: isOpen(task) ? task.conversation : undefined,
    audit: task.audit && { changed: task.audit.changed.length, unreviewed: task.audit.unreviewed?.length ?? 0 },
  };
}
