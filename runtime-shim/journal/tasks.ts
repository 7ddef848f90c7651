import { join } from "node:path";
import { listFolder } from "../../core/disk.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import { isTask } from "../kernel/queries.ts";
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { byId } from "./ids.ts";
import { readHead, TASK_ID } from "./stream.ts";

export function findTask(project: Project, id: string): Task | undefined {
  const state = TASK_ID.test(id) ? readHead(project, id).state : undefined;
  return state && isTask(state) ? state : undefined;
}

export function refuseUnknownTask(id: string): never {
  return refuse(
    "task-unknown",
    `There is no task "${id}".`,
    "call task_status with no task, or in a terminal see `task list`.",
  );
}

export function readTask(project: Project, id: string): Task {
  return findTask(project, id) ?? refuseUnknownTask(id);
}

function taskIds(project: Project): string[] {
  return listFolder(join(project.stateDir, "tasks")).sort(byId);
}

/** One damaged task does not hide the others. */
export function readAllTasks(project: Project, ids = taskIds(project)): { tasks: Task[]; damaged: string[] } {
  const tasks: Task[] = [];
  const damaged: string[] = [];
  for (const id of ids) {
    try {
      const task = findTask(project, id);
      if (task) tasks.push(task);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      damaged.push(id);
    }
  }
  return { tasks, damaged };
}

/** Returns the id of the newest task that matches, and reads none of the older ones. */
export function latestTaskId(project: Project, matches: (task: Task) => boolean): string | undefined {
  return taskIds(project).findLast((id) => readAllTasks(project, [id]).tasks.some(matches));
}
