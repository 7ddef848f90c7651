/** A few facts of every task, for lists. They come from a disposable index, since folding thousands of tasks is slow. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { errorCode, listFolder, readText, writeAtomically } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { isRefusal } from "../../core/refusal.ts";
import { summaryOf, type TaskSummary } from "../kernel/views/summary.ts";
import type { Project } from "../project.ts";
import { byId } from "./ids.ts";
import { TASK_ID } from "./stream.ts";
import { findTask } from "./tasks.ts";

/** Raise this when a summary changes, so that old indexes are dropped. */
const INDEX = "index-2.json";
const NEWEST_READ = 20;
/** A folder's time is coarse, so one that changed this recently could change again unnoticed. */
const SETTLED_MS = 2000;

type Index = Record<string, [changedAt: number, summary: TaskSummary]>;

/**
 * A folder's time shows an added or removed commit, and not one that was edited in place. So the newest tasks, and those
 * that `isDoubted`, are read from their journals.
 */
export function readSummaries(
  project: Project,
  isDoubted: (position: number) => boolean = () => false,
): { summaries: TaskSummary[]; damaged: string[] } {
  const folder = join(project.stateDir, "tasks");
  const path = join(project.stateDir, INDEX);
  const index = tryParseJson<Index>(readText(path)) ?? {};
  const ids = listFolder(folder)
    .filter((id) => TASK_ID.test(id))
    .sort(byId);
  const summaries: TaskSummary[] = [];
  const damaged: string[] = [];
  let isChanged = false;
  for (const [position, id] of ids.entries()) {
    const changedAt = statSync(`${folder}/${id}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isSettled = Date.now() - changedAt > SETTLED_MS;
    const known = index[id]?.[0] === changedAt ? index[id][1] : undefined;
    if (known && position < ids.length - NEWEST_READ && !isDoubted(position)) {
      summaries.push(known);
      continue;
    }
    try {
      const task = findTask(project, id);
      if (task) summaries.push(summaryOf(task));
      if (!task || known || !isSettled) continue;
      index[id] = [changedAt, summaryOf(task)];
      isChanged = true;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      damaged.push(id);
      isChanged ||= id in index;
      delete index[id];
    }
  }
  try {
    if (isChanged) writeAtomically(path, JSON.stringify(index));
  } catch (error) {
    // A list must work where nothing can be written.
    if (!errorCode(error)) throw error;
  }
  return { summaries, damaged };
}
