/** What every task has recorded, for the lists and searches that go across tasks. */
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { readThroughIndex, type TaskIndex } from "./task-index.ts";

export type TaskRecords = Pick<
  Task,
  "id" | "title" | "createdAt" | "state" | "paused" | "input" | "decisions" | "risks" | "memories"
>;

function recordsOf({ id, title, createdAt, state, paused, input, decisions, risks, memories }: Task): TaskRecords {
  return { id, title, createdAt, state, paused, input, decisions, risks, memories };
}

const RECORDS: TaskIndex<TaskRecords> = { file: "index-records-1.json", entryOf: recordsOf };

export function readTaskRecords(project: Project): { tasks: TaskRecords[]; damaged: string[] } {
  const { entries, damaged } = readThroughIndex(project, RECORDS);
  return { tasks: entries, damaged };
}
