import { isRefusal, messageOf } from "../../core/refusal.ts";
import { RECORDS_STREAM, readHead } from "../journal/stream.ts";
import { readTaskRecords } from "../journal/task-records.ts";
import type { Memory } from "../kernel/records.ts";
import type { StepRun, Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { searchOnce } from "./search.lazy.ts";

const RESULTS = 20;
/** All that memory may add to a packet, and the most that one entry may take of it. */
export const PACKET_MEMORY_CHARS = 2000;
const ENTRY_CHARS = 500;

export type MemoryQuery = Partial<Pick<Memory, "tier" | "category">> & { query?: string };

function search(memories: Memory[], query: string): Memory[] {
  if (memories.length === 0) return [];
  const documents = memories.map(({ text, category = "" }) => ({ text, category }));
  return searchOnce(documents, { text: 1, category: 1 }, query).map((index) => memories[index] as Memory);
}

/** Notes are those of `task` or, with no task, of every task. */
export function readMemory(project: Project, task: Task | undefined, { query, tier, category }: MemoryQuery): Memory[] {
  const notes = (task ? [task] : readTaskRecords(project).tasks).flatMap(({ memories }) => memories);
  const wanted = [...readHead(project, RECORDS_STREAM).state.memories, ...notes].filter(
    (memory) => (tier ?? memory.tier) === memory.tier && (category ?? memory.category) === memory.category,
  );
  return (query === undefined ? wanted.sort((a, b) => b.at - a.at) : search(wanted, query)).slice(0, RESULTS);
}

function lastingMatches(project: Project, query: string): string[] {
  try {
    return search(readHead(project, RECORDS_STREAM).state.memories, query).map(({ text }) => text);
  } catch (error) {
    // A damaged stream blocks only itself, so the step starts without it.
    if (isRefusal(error)) return [`(unavailable) ${messageOf(error)}`];
    throw error;
  }
}

/** Returns the memories for a step's packet: the task's latest notes and the best matches from other tasks, taken in turns up to the cap. */
export function recallFor(project: Project, task: Task, step: StepRun): string[] {
  const notes = task.memories.map(({ text }) => text).reverse();
  const matches = lastingMatches(project, [task.title, step.entry.brief, ...Object.values(task.input)].join(" "));
  const inTurns = Array.from({ length: Math.max(notes.length, matches.length) }, (_each, index) => [
    notes[index],
    matches[index],
  ]);
  const recalled: string[] = [];
  let room = PACKET_MEMORY_CHARS;
  for (const text of inTurns.flat()) {
    if (text === undefined) continue;
    const entry = text.length > ENTRY_CHARS ? `${text.slice(0, ENTRY_CHARS - 1)}…` : text;
    room -= entry.length;
    if (room < 0 || recalled.length === RESULTS) break;
    recalled.push(entry);
  }
  return recalled;
}
