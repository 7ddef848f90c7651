/** Runs the engine in this process. */
import { setTimeout } from "node:timers/promises";
import type { Task } from "../runtime-shim/kernel/state.ts";
import { drive, type Run } from "./drive.ts";
import { findJobs } from "./jobs.ts";
import { isLocalRun, startLivenessServer } from "./liveness.ts";
import { type NewTask, openTask, takeTask } from "./ownership.ts";
import { engineContext, type Setup } from "./setup.ts";
import { work } from "./work.ts";

const POLL_MS = 500;

export interface StartedRun {
  task: string;
  /** Resolves once the task is closed or waits for a human, or the signal has stopped the wait. */
  settled(): Promise<void>;
}

/** Where tasks run: in this process, or on Temporal. */
export interface RunBackend {
  start(setup: Setup, what: NewTask | Task, signal: AbortSignal): Promise<StartedRun>;
  /** Whether this task runs on this backend. */
  owns(task: Task): boolean;
  /** Present if the backend fires timed triggers itself. */
  schedule?(setup: Setup): Promise<void>;
}

async function driveLocally(setup: Setup, run: Run, interruption: AbortSignal): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([interruption, failure.signal]);
  let latest = setup;
  try {
    await drive({
      async findJobs(active) {
        // Each look reads the journal anew, so that damage shows. The jobs that it finds go on from what it has read.
        latest = { ...setup, heads: new Map() };
        const { jobs, isOver } = findJobs(latest, run, active);
        return { isOver, jobs: signal.aborted ? [] : jobs };
      },
      work: (job, tries) => work(latest, run, job, tries, signal).catch((error) => failure.abort(error)),
      pause: (ended) => Promise.race([ended, setTimeout(POLL_MS, undefined, { ref: false })]),
    });
    failure.signal.throwIfAborted();
  } finally {
    failure.abort();
  }
}

export const localBackend: RunBackend = {
  owns: ({ conversation }) => isLocalRun(conversation),
  async start(setup, what, signal) {
    const { conversation, close } = await startLivenessServer();
    try {
      const task = "id" in what ? what : openTask(engineContext(setup), conversation, what);
      if ("id" in what) await takeTask(engineContext(setup), conversation, what);
      return {
        task: task.id,
        settled: () => driveLocally(setup, { task: task.id, conversation }, signal).finally(close),
      };
    } catch (error) {
      close();
      throw error;
    }
  },
};
