/** The engine in this process. */
import { setTimeout } from "node:timers/promises";
import type { Task } from "../runtime-shim/kernel/state.ts";
import { drive, type Run } from "./drive.ts";
import { type Opening, openTask, takeTask } from "./ownership.ts";
import { announce, isLocalRun } from "./presence.ts";
import { engineIn, type Setup } from "./setup.ts";
import { survey } from "./survey.ts";
import { work } from "./work.ts";

const LOOK_MS = 500;

export interface Started {
  task: string;
  /** Resolves once the task is closed or waits for a human, or the signal has stopped the wait. */
  settled(): Promise<void>;
}

/** Where tasks run: here, or on Temporal. */
export interface Venue {
  start(setup: Setup, what: Opening | Task, signal: AbortSignal): Promise<Started>;
  /** Whether this task runs in this venue. */
  keeps(task: Task): boolean;
  /** Present if the venue fires timed triggers itself. */
  schedule?(setup: Setup): Promise<void>;
}

async function driveHere(setup: Setup, run: Run, interruption: AbortSignal): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([interruption, failure.signal]);
  try {
    await drive({
      async survey(active) {
        const { jobs, isOver } = survey(setup, run, active);
        return { isOver, jobs: signal.aborted ? [] : jobs };
      },
      work: (job, tries) => work(setup, run, job, tries, signal).catch((error) => failure.abort(error)),
      pause: (ended) => Promise.race([ended, setTimeout(LOOK_MS, undefined, { ref: false })]),
    });
    failure.signal.throwIfAborted();
  } finally {
    failure.abort();
  }
}

export const here: Venue = {
  keeps: ({ conversation }) => isLocalRun(conversation),
  async start(setup, what, signal) {
    const { conversation, close } = await announce();
    try {
      const task = "id" in what ? what : openTask(engineIn(setup), conversation, what);
      if ("id" in what) await takeTask(engineIn(setup), conversation, what);
      return { task: task.id, settled: () => driveHere(setup, { task: task.id, conversation }, signal).finally(close) };
    } catch (error) {
      close();
      throw error;
    }
  },
};
