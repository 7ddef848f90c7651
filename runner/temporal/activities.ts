import { Context } from "@temporalio/activity";
import { asRefusal, refuse, wordRefusal } from "../../core/refusal.ts";
import { streamOf } from "../../runtime-shim/journal/ids.ts";
import type { Respond } from "../../runtime-shim/kernel/commands/answers.ts";
import { resolveRequest } from "../../runtime-shim/operations/human.ts";
import type { Reply } from "../../runtime-shim/operations/reply.ts";
import type { DueJobs, Job, Run } from "../drive.ts";
import { findJobs } from "../jobs.ts";
import { type NewTask, openTask } from "../ownership.ts";
import { engineContext, type Setup } from "../setup.ts";
import { work } from "../work.ts";

const HEARTBEAT_MS = 1000;
const MAX_ADVICE_LINES = 20;
/** Temporal refuses a workflow more than 2,000 pending activities, and keeps each list of jobs in its history. */
const MAX_ACTIVE_JOBS = 200;

export type Answer = Respond & { channel?: "terminal" };
export type Answered = { reply: Reply } | { error: { code: string; message: string } };

/** Temporal records these names in each workflow's history, so renaming one would break running tasks. */
export interface Activities {
  open(conversation: string, newTask: NewTask): Promise<string>;
  survey(run: Run, active: Job[]): Promise<DueJobs>;
  work(run: Run, job: Job, tries: number): Promise<void>;
  answer(run: Run, answer: Answer): Promise<Answered>;
}

/** `latest` is the last setup that was trusted and built. The guard reads the policy anew for every call. */
export function activitiesFor(latest: () => Setup): Activities {
  return {
    open: async (conversation, newTask) => openTask(engineContext(latest()), conversation, newTask).id,
    async survey(run, active) {
      const { jobs, isOver } = findJobs(latest(), run, active);
      return { isOver, jobs: jobs.slice(0, Math.max(0, MAX_ACTIVE_JOBS - active.length)) };
    },
    async work(run, job, tries) {
      const context = Context.current();
      const beating = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
      await work(latest(), run, job, tries, context.cancellationSignal).finally(() => clearInterval(beating));
    },
    async answer({ task }, { id, response, text, channel }) {
      try {
        const engine = engineContext(latest());
        if (streamOf(engine.project, id) !== task || !["approve", "reject", "answer"].includes(response))
          refuse("request-unknown", `${task} has no request ${id} to ${response}.`, "see `task status`.");
        const human = { kind: "human", channel: channel === "terminal" ? channel : "temporal" } as const;
        // The task's view grows with its steps and diffs, past what a payload may hold. It is in the shared journal.
        const { next } = resolveRequest({ ...engine, caller: human }, response, id, text);
        return { reply: { next: next.slice(0, MAX_ADVICE_LINES) } };
      } catch (error) {
        const refused = asRefusal(error);
        const [code, message] = [refused.code, wordRefusal(refused)];
        return { error: { code, message } };
      }
    },
  };
}
