/** Finds the triggers that are due. What each has already fired for is kept in the state folder. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { PackWorkflow, Trigger } from "../../compiler/ir.ts";
import { cronOf, Schedule } from "../../compiler/schedule.ts";
import { readText, writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { ensureStateDir } from "../../runtime-shim/state-folder.ts";
import { matchFiles } from "../../runtime-shim/workspace.lazy.ts";
import type { NewTask } from "../ownership.ts";

/** A file that changed more recently may still be being written. */
const QUIET_MS = 1000;

interface TriggerState {
  /** Every time up to this one has been dealt with. */
  since: number;
  seen: string[];
}

export interface Firing extends NewTask {
  /** Call this once the task is open. Until then the trigger stays due. */
  done(): void;
}

/** The id leaves out the trigger's input, so that editing the input keeps the trigger's state. */
export function triggerId({ name, triggers }: PackWorkflow, trigger: Trigger): string {
  const when = ({ input: _input, ...rest }: Trigger): string => digest(rest);
  const duplicates = triggers.filter((other) => when(other) === when(trigger));
  return digest([name, when(trigger), duplicates.indexOf(trigger)]).slice(0, 16);
}

/** Returns the last scheduled time in (since, now]. A binary search stays quick however many were missed. */
function latestTime(schedule: Schedule, since: number, now: number): number | undefined {
  const after = (time: number): number => schedule.after(time);
  if (after(since) > now) return undefined;
  let [low, high] = [since, now];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (after(middle) <= now) low = middle;
    else high = middle;
  }
  return after(low);
}

export function dueFiring(project: Project, workflow: PackWorkflow, trigger: Trigger, now: number): Firing | undefined {
  const id = triggerId(workflow, trigger);
  const folder = join(project.stateDir, "triggers");
  const save = (state: TriggerState): void => {
    ensureStateDir(project, folder);
    writeAtomically(join(folder, id), JSON.stringify(state));
  };
  const present = trigger.files ? matchFiles(project.root, [trigger.files]) : [];
  const state: TriggerState | null = JSON.parse(readText(join(folder, id)) ?? "null");
  if (!state) return void save({ since: now, seen: present });
  const newTask = { workflow: workflow.name, input: trigger.input };

  const pattern = cronOf(trigger);
  if (pattern !== undefined) {
    const time = latestTime(new Schedule(pattern, trigger.timezone), state.since, now);
    // The key is the first time that was due, which is the same for every server and after a crash.
    return time === undefined
      ? undefined
      : { ...newTask, idempotencyKey: `${id} ${state.since}`, done: () => save({ since: time, seen: [] }) };
  }
  const known = new Set(state.seen);
  const seen = present.filter((path) => known.has(path));
  if (seen.length < known.size) save({ ...state, seen });
  for (const file of present.filter((path) => !known.has(path))) {
    const entry = statSync(join(project.root, file), { throwIfNoEntry: false });
    if (!entry || now - entry.ctimeMs < QUIET_MS) continue;
    return {
      ...newTask,
      file,
      title: `${workflow.description} (${file})`,
      input: { ...trigger.input, ...("file" in workflow.input && { file }) },
      idempotencyKey: `${id} ${file} ${entry.ctimeMs}`,
      done: () => save({ ...state, seen: [...seen, file] }),
    };
  }
  return undefined;
}
