/** Decisions, risks and memory across tasks, and as a folder that can be committed. */

import { join } from "node:path";
import { readText, writeAtomically } from "../../core/disk.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";
import { messageOf, refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { execute } from "../journal/execute.ts";
import { byId, claimId, highestNumberOf, idFrom, newIds } from "../journal/ids.ts";
import { RECORDS_STREAM, readHead, TASK_ID } from "../journal/stream.ts";
import { readTaskRecords, type TaskRecords } from "../journal/task-records.ts";
import { readAllTasks } from "../journal/tasks.ts";
import type { Records } from "../kernel/commands/memory.ts";
import { checkFields } from "../kernel/fields.lazy.ts";
import { currentDecision, currentRisk, type Decision, type Memory, type Risk } from "../kernel/records.ts";
import type { Project } from "../project.ts";
import { MEMORY_PAGE_MARK, memoryPage } from "./memory-page.ts";
import { keyOfTask } from "./receipt.ts";
import { taskNamer, withTaskKeys } from "./task-names.ts";

const RECORDS_FORMAT = 1;
const KINDS = ["decisions", "risks", "memories"] as const;

const text = { type: "string" };
const texts = { type: "array", items: text };
const score = { type: "integer", minimum: 1, maximum: 5 };
const stamp = { at: { type: "number" }, by: text };
const updates = { type: "array", items: { type: "object", required: ["at", "by"] } };
const origin = (letter: string): Fields => ({
  ...stamp,
  id: { ...text, pattern: `^${letter}\\d{3,}$` },
  task: text,
  title: text,
  updates,
});
const SHAPES: Record<keyof Records, Fields> = {
  decisions: { ...origin("D"), options: texts, chosen: text, reason: text, assumptions: texts },
  risks: { ...origin("R"), probability: score, impact: score, status: text },
  memories: { ...stamp, tier: { enum: ["summary", "long"] }, text },
};

/** An export and an import give the tasks as read from their journals, so that no damage goes unnoticed. */
export function allRecords(
  project: Project,
  { tasks, damaged } = readTaskRecords(project),
): Records & { notes: Memory[]; tasks: TaskRecords[]; damaged: string[] } {
  const lasting = readHead(project, RECORDS_STREAM).state;
  const ledgers = [lasting, ...tasks];
  return {
    decisions: ledgers.flatMap(({ decisions }) => decisions).sort((a, b) => byId(a.id, b.id)),
    risks: ledgers.flatMap(({ risks }) => risks).sort((a, b) => byId(a.id, b.id)),
    memories: lasting.memories,
    tasks,
    notes: tasks.flatMap(({ memories }) => memories),
    damaged,
  };
}

function readKind<Kind extends keyof Records>(folder: string, kind: Kind): Records[Kind] | undefined {
  const path = join(folder, `${kind}.json`);
  const content = readText(path);
  if (content === undefined) return undefined;
  const items = { type: "object", properties: SHAPES[kind], required: Object.keys(SHAPES[kind]) };
  const fields: Fields = { format: { const: RECORDS_FORMAT }, [kind]: { type: "array", items } };
  let problems: string[];
  try {
    const stored = JSON.parse(content.trim()) as JsonObject;
    problems = checkFields(fields, stored).problems;
    if (problems.length === 0) return stored[kind] as unknown as Records[Kind];
  } catch (error) {
    problems = [messageOf(error)];
  }
  return refuse(
    "input-invalid",
    `${path} is not a file of records: ${problems[0]}.`,
    "repair it, or name another folder.",
  );
}

function readFolder(folder: string): Records | undefined {
  const [decisions, risks, memories] = [
    readKind(folder, "decisions"),
    readKind(folder, "risks"),
    readKind(folder, "memories"),
  ];
  return (
    (decisions ?? risks ?? memories) && { decisions: decisions ?? [], risks: risks ?? [], memories: memories ?? [] }
  );
}

/** Ids are per machine, so a record is known by when, by whom and under what title it was made. */
function identityOf(record: Decision | Risk | Memory): string {
  return JSON.stringify([record.at, record.by, "title" in record ? record.title : record.text]);
}

function unique<T>(items: T[], key: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [key(item), item])).values()];
}

/** What the folder holds is kept, so an export never loses a teammate's records. */
function merge<T extends Decision | Risk>(stored: T[], local: T[]): T[] {
  const merged = new Map(stored.map((record) => [identityOf(record), record]));
  for (const record of local) {
    const known = merged.get(identityOf(record)) ?? record;
    const all = unique<T["updates"][number]>([...known.updates, ...record.updates], (update) => JSON.stringify(update));
    merged.set(identityOf(record), {
      ...known,
      taskKey: known.taskKey ?? record.taskKey,
      updates: all.sort((a, b) => a.at - b.at),
    });
  }
  return [...merged.values()];
}

export type RecordCounts = Record<keyof Records, number>;

function count({ decisions, risks, memories }: Records): RecordCounts {
  return { decisions: decisions.length, risks: risks.length, memories: memories.length };
}

export function exportRecords(project: Project, folder: string): RecordCounts & { damaged: string[] } {
  const local = allRecords(project, readAllTasks(project));
  const stored = readFolder(folder) ?? { decisions: [], risks: [], memories: [] };
  const page = join(folder, "MEMORY.md");
  if (readText(page)?.includes(MEMORY_PAGE_MARK) === false) {
    refuse("input-invalid", `${page} was not written by rolepack.`, "move it, or name another folder.");
  }
  const records: Records = {
    decisions: merge(stored.decisions, withTaskKeys(local.decisions, local.tasks)),
    risks: merge(stored.risks, withTaskKeys(local.risks, local.tasks)),
    memories: unique([...stored.memories, ...withTaskKeys(local.memories, local.tasks)], identityOf),
  };
  for (const kind of KINDS) {
    writeAtomically(
      join(folder, `${kind}.json`),
      `${JSON.stringify({ format: RECORDS_FORMAT, [kind]: records[kind] }, null, 2)}\n`,
    );
  }
  const named = taskNamer(new Map());
  writeAtomically(
    page,
    memoryPage(
      records.memories.map(named),
      records.decisions.map(named).map(currentDecision),
      records.risks.map(named).map(currentRisk),
    ),
  );
  return { ...count(records), damaged: local.damaged };
}

/** A record whose id is taken here gets the next free one. One that a task of this machine holds stays with that task. */
function localize<T extends Decision | Risk>(
  project: Project,
  letter: string,
  incoming: T[],
  imported: T[],
  all: T[],
): T[] {
  const idsOf = (records: T[]): Map<string, string> =>
    new Map(records.map((record) => [identityOf(record), record.id]));
  const [importedIds, allIds] = [idsOf(imported), idsOf(all)];
  const wanted = incoming.filter((record) => importedIds.has(identityOf(record)) || !allIds.has(identityOf(record)));
  const kept = wanted.map(
    (record) => importedIds.get(identityOf(record)) ?? (claimId(project, record.id, RECORDS_STREAM) && record.id),
  );
  const free = newIds(project, letter, RECORDS_STREAM);
  return wanted.map((record, index) => ({ ...record, id: kept[index] || free.next().value }));
}

export function importRecords(context: CallContext, folder: string): RecordCounts {
  const { project } = context;
  const incoming =
    readFolder(folder) ??
    refuse("input-invalid", `${folder} holds no records.`, "name a folder that `records export` wrote.");
  const all = allRecords(project, readAllTasks(project));
  const imported = readHead(project, RECORDS_STREAM).state;
  // New tasks must not take the ids that the restored records point to, and they count on from the highest.
  const tasks = KINDS.flatMap((kind) => incoming[kind].flatMap(({ task = "" }) => (TASK_ID.test(task) ? task : [])));
  const last = idFrom("T", highestNumberOf(tasks));
  if (tasks.length > 0) claimId(project, last, last);
  const earlier = [...imported.decisions, ...imported.risks, ...imported.memories];
  const named = taskNamer(
    new Map([
      ...earlier.flatMap(({ task, taskKey }): [string, string | undefined][] => (task ? [[task, taskKey]] : [])),
      ...all.tasks.map((task): [string, string] => [task.id, keyOfTask(task)]),
    ]),
  );
  const decisions = localize(project, "D", incoming.decisions, imported.decisions, all.decisions).map(named);
  const risks = localize(project, "R", incoming.risks, imported.risks, all.risks).map(named);
  const known = new Set(imported.memories.map(identityOf));
  const memories = incoming.memories.filter((memory) => !known.has(identityOf(memory))).map(named);
  execute(context, RECORDS_STREAM, { type: "restoreRecords", decisions, risks, memories });
  return count(incoming);
}
