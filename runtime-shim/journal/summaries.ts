/** A few facts of every task, for lists. */
import { summaryOf, type TaskSummary } from "../kernel/views/summary.ts";
import type { Project } from "../project.ts";
import { readThroughIndex, type TaskIndex } from "./task-index.ts";

const SUMMARIES: TaskIndex<TaskSummary> = { file: "index-2.json", entryOf: summaryOf };

export function readSummaries(
  project: Project,
  isDoubted?: (position: number) => boolean,
): { summaries: TaskSummary[]; damaged: string[] } {
  const { entries, damaged } = readThroughIndex(project, SUMMARIES, isDoubted);
  return { summaries: entries, damaged };
}
