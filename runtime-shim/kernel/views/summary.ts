import type { Clock } from "../flow/settle.ts";
import { isOpen, pendingRequests } from "../queries.ts";
import type { Task } from "../state.ts";
import { type TaskView, viewTask } from "./task.ts";

export interface TaskSummary
  extends Clock,
    Pick<Task, "id" | "title" | "state" | "workflow" | "profile" | "paused" | "sla"> {
  progress: number;
  /** Only while the task is open. */
  steps?: TaskView["steps"];
  requests: number;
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
  };
}
