/** Runs one job, and stops it if the journal shows that it is no longer wanted. */

import { redact } from "../core/redact.ts";
import { isRefusal, messageOf } from "../core/refusal.ts";
import type { RefusalCode } from "../core/refusal-codes.ts";
import { execute } from "../runtime-shim/journal/execute.ts";
import { readTask } from "../runtime-shim/journal/tasks.ts";
import { findStep } from "../runtime-shim/kernel/queries.ts";
import type { Task } from "../runtime-shim/kernel/state.ts";
import { describeLifecycle } from "../runtime-shim/kernel/views/next.ts";
import type { Project } from "../runtime-shim/project.ts";
import type { Job, Run } from "./drive.ts";
import { setupFor } from "./isolation/record.ts";
import { mask } from "./secrets.ts";
import { engineContext, type Setup } from "./setup.ts";
import { runCommand } from "./steps/command.ts";
import { runRole } from "./steps/role.ts";

const WATCH_MS = 500;
/** A role that has handed its step in gets this long to end by itself, and to report its tokens. */
const GRACE_MS = 20_000;
const MAX_TRIES = { step: 25, consultation: 2 };
/** These refusals mean that the task moved on before the job started. */
const OBSOLETE_JOB_CODES: RefusalCode[] = [
  "other-conversation",
  "step-not-ready",
  "step-unknown",
  "task-on-hold",
  "task-closed",
  "too-many-running",
  "gate",
];

function jobStatus(task: Task, run: Run, { call, step, role }: Job): "wanted" | "released" | "lost" {
  if (task.conversation !== run.conversation || task.state === "cancelled" || (role && task.paused)) return "lost";
  const held = findStep(task, step);
  if (step === undefined || (held?.owner === call && held.phase === "running")) return "wanted";
  return role ? "released" : "lost";
}

function watch({ root }: Setup, run: Run, job: Job, unwanted: AbortController): NodeJS.Timeout {
  let wantedAt = Date.now();
  return setInterval(() => {
    try {
      const status = jobStatus(readTask(engineContext({ root }).project, run.task), run, job);
      if (status === "wanted") wantedAt = Date.now();
      if (status === "lost" || Date.now() - wantedAt > GRACE_MS) unwanted.abort();
    } catch {
      // The next `findJobs` reports a journal that cannot be read.
      unwanted.abort();
    }
  }, WATCH_MS);
}

function reasonToGiveUp({ policy }: Project, task: Task, { key, step, role }: Job, tries: number): string | undefined {
  if (tries <= MAX_TRIES[step === undefined ? "consultation" : "step"]) return undefined;
  if (step !== undefined) return `It was started ${tries - 1} times without an end.`;
  return key === "conclude" ? describeLifecycle(policy, task).join(" ") : `${role} did not answer ${key}.`;
}

/** A job that fails is escalated to a human. */
export async function work(setup: Setup, run: Run, job: Job, tries: number, interruption: AbortSignal): Promise<void> {
  const engine = engineContext(setup);
  const unwanted = new AbortController();
  const signal = AbortSignal.any([interruption, unwanted.signal]);
  const watching = watch(setup, run, job, unwanted);
  try {
    const reason = reasonToGiveUp(engine.project, readTask(engine.project, run.task), job, tries);
    if (reason !== undefined) throw new Error(reason);
    const ofJob = { ...setupFor(setup, run.task), heads: engine.project.heads };
    await (job.role === undefined ? runCommand : runRole)(ofJob, run, job, signal);
  } catch (error) {
    if (signal.aborted || (isRefusal(error) && OBSOLETE_JOB_CODES.includes(error.code))) return;
    const cause = redact(mask(setup, messageOf(error)))
      .replace("rolepack: ", "")
      .slice(0, 1000);
    const why = `${job.step === undefined ? "The run" : `Step ${job.step}`} cannot go on. ${cause}`;
    execute(engine, run.task, { type: "giveUp", run: run.conversation, call: job.call, step: job.step, why });
  } finally {
    clearInterval(watching);
  }
}
