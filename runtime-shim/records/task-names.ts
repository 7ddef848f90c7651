/** Task ids are counted on each machine, so a record that travels names its task by id and key. */
import type { TaskRecords } from "../journal/task-records.ts";
import type { OfTask } from "../kernel/records.ts";
import { keyOfTask } from "./receipt.ts";

const SEPARATOR = "@";

/** A teammate's task whose id is taken is called, for example, `T001@3fa94c`. */
function plainId(name: string): string {
  return name.split(SEPARATOR)[0] as string;
}

/** Gives each record its task's plain id and its key. */
export function withTaskKeys<T extends OfTask>(records: T[], tasks: TaskRecords[]): T[] {
  const keys = new Map(tasks.map((task) => [task.id, keyOfTask(task)]));
  return records.map((record) =>
    record.task === undefined
      ? record
      : { ...record, task: plainId(record.task), taskKey: record.taskKey ?? keys.get(record.task) },
  );
}

/**
 * Returns a function that names a record's task so that no two tasks share a name. `holders` says which key has each
 * plain id already, and gains the ids that are handed out.
 */
export function taskNamer(holders: Map<string, string | undefined>): <T extends OfTask>(record: T) => T {
  return (record) => {
    if (record.task === undefined) return record;
    const id = plainId(record.task);
    if (!holders.has(id)) holders.set(id, record.taskKey);
    const isHolder = holders.get(id) === record.taskKey;
    return { ...record, task: isHolder ? id : id + SEPARATOR + (record.taskKey?.slice(0, 6) ?? "imported") };
  };
}
