/** Keeps a part of every task in one disposable file, since folding thousands of tasks is slow. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { errorCode, listFolder, readText, writeAtomically } from "../../core/disk.ts";
import { tryParseJson } from "../../core/json.ts";
import { isRefusal } from "../../core/refusal.ts";
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { byId } from "./ids.ts";
import { TASK_ID } from "./stream.ts";
import { findTask } from "./tasks.ts";

const NEWEST_READ = 20;
/** A folder's time is coarse, so one that changed this recently could change again unnoticed. */
const SETTLED_MS = 2000;

export interface TaskIndex<Entry> {
  /** Raise the number in this name when an entry changes, so that old indexes are dropped. */
  file: string;
  entryOf(task: Task): Entry;
}

/**
 * A folder's time shows an added or removed commit, and not one that was edited in place. So the newest tasks, and those
 * that `isDoubted`, are read from their journals.
 */
export function readThroughIndex<Entry>(
  project: Project,
  { file, entryOf }: TaskIndex<Entry>,
  isDoubted: (position: number) => boolean = () => false,
): { entries: Entry[]; damaged: string[] } {
  const folder = join(project.stateDir, "tasks");
  const path = join(project.stateDir, file);
  const index = tryParseJson<Record<string, [changedAt: number, entry: Entry]>>(readText(path)) ?? {};
  const ids = listFolder(folder)
    .filter((id) => TASK_ID.test(id))
    .sort(byId);
  const entries: Entry[] = [];
  const damaged: string[] = [];
  let isChanged = false;
  for (const [position, id] of ids.entries()) {
    const changedAt = statSync(`${folder}/${id}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isSettled = Date.now() - changedAt > SETTLED_MS;
    const known = index[id]?.[0] === changedAt ? index[id][1] : undefined;
    if (known && position < ids.length - NEWEST_READ && !isDoubted(position)) {
      entries.push(known);
      continue;
    }
    try {
      const task = findTask(project, id);
      if (task) entries.push(entryOf(task));
      if (!task || known || !isSettled) continue;
      index[id] = [changedAt, entryOf(task)];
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
  return { entries, damaged };
}
