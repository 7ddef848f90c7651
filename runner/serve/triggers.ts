/** Which of a workflow's triggers are due. What each has dealt with is kept in the state folder. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { Cron } from "croner";
import type { PackWorkflow, Trigger } from "../../compiler/ir.ts";
import { readText, writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { ensureStateDir } from "../../runtime-shim/journal/stream.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { matchFiles } from "../../runtime-shim/workspace.lazy.ts";
import type { Opening } from "../ownership.ts";

/** A file that changed more recently may still be being written. */
const QUIET_MS = 1000;

interface Memo {
  /** Every time up to this one has been dealt with. */
  since: number;
  seen: string[];
}

export interface Firing extends Opening {
  /** To be called once its task is open. Until then it stays due. */
  done(): void;
}

export function cronOf({ cron, at }: Trigger): string | undefined {
  const [hour, minute] = at?.split(":").map(Number) ?? [];
  return at === undefined ? cron : `${minute} ${hour} * * *`;
}

/** Its input is left out, so that editing that does not make the trigger forget. */
export function triggerId({ name, triggers }: PackWorkflow, trigger: Trigger): string {
  const when = ({ input: _input, ...rest }: Trigger): string => digest(rest);
  const twins = triggers.filter((other) => when(other) === when(trigger));
  return digest([name, when(trigger), twins.indexOf(trigger)]).slice(0, 16);
}

/** The last time in (since, now] that the pattern names. Halving finds it however many were missed. */
function latestTime(schedule: Cron, since: number, now: number): number | undefined {
  const after = (time: number): number => schedule.nextRun(new Date(time))?.getTime() ?? Number.POSITIVE_INFINITY;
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
  const save = (memo: Memo): void => {
    ensureStateDir(project, folder);
    writeAtomically(join(folder, id), JSON.stringify(memo));
  };
  const present = trigger.files ? matchFiles(project.root, [trigger.files]) : [];
  const memo: Memo | null = JSON.parse(readText(join(folder, id)) ?? "null");
  if (!memo) return void save({ since: now, seen: present });
  const opening = { workflow: workflow.name, input: trigger.input };

  const pattern = cronOf(trigger);
  if (pattern !== undefined) {
    const time = latestTime(new Cron(pattern, { timezone: trigger.timezone }), memo.since, now);
    // Named by the first time that was due, which is the same for every server and after a crash.
    return time === undefined
      ? undefined
      : { ...opening, occasion: `${id} ${memo.since}`, done: () => save({ since: time, seen: [] }) };
  }
  const known = new Set(memo.seen);
  const seen = present.filter((path) => known.has(path));
  if (seen.length < known.size) save({ ...memo, seen });
  for (const file of present.filter((path) => !known.has(path))) {
    const entry = statSync(join(project.root, file), { throwIfNoEntry: false });
    if (!entry || now - entry.ctimeMs < QUIET_MS) continue;
    return {
      ...opening,
      title: `${workflow.description} (${file})`,
      input: { ...trigger.input, ...("file" in workflow.input && { file }) },
      occasion: `${id} ${file} ${entry.ctimeMs}`,
      done: () => save({ ...memo, seen: [...seen, file] }),
    };
  }
  return undefined;
}
