/** The engine's loop as a Temporal workflow. The kernel's decisions reach it through activities, on the shared journal. */
import * as temporal from "@temporalio/workflow";
import { drive, type Run } from "../drive.ts";
import type { NewTask } from "../ownership.ts";
import type { Activities, Answer, Answered } from "./activities.ts";
import { ANSWER, conversationOf, RESTED, WAKE, WORKFLOW_TYPE } from "./names.ts";

const POLL_MS = { working: 30_000, first: 2000, longest: 600_000 };

const kernel = temporal.proxyLocalActivities<Activities>({
  startToCloseTimeout: "1m",
  retry: { maximumInterval: "5s", nonRetryableErrorTypes: ["Refusal"] },
});
// Temporal makes one attempt, because the kernel decides whether an interrupted step may be repeated.
const steps = temporal.proxyActivities<Activities>({
  startToCloseTimeout: "30d",
  heartbeatTimeout: "20s",
  retry: { maximumAttempts: 1 },
});

interface OpenTask {
  task: string;
  /** The workflow of a schedule, which waits to hear that the task no longer works. */
  firing?: string;
}

/**
 * A schedule holds its next firing for as long as this runs. As under `serve`, that is only while the task works, and
 * not while it waits for a human, so the task has a workflow of its own.
 */
async function fire(newTask: NewTask): Promise<string> {
  const { workflowId: firing } = temporal.workflowInfo();
  const workflowId = `${firing}-task`;
  const task = await kernel.open(conversationOf(workflowId), { ...newTask, idempotencyKey: firing });
  const rested = new Promise<void>((resolve) => temporal.setHandler(temporal.defineSignal(RESTED), resolve));
  const ended = temporal.executeChild<typeof rolepackTask>(WORKFLOW_TYPE, {
    workflowId,
    args: [{ task, firing }],
    parentClosePolicy: "ABANDON",
  });
  // `serve` may have started that workflow first, and the journal tells how the task fared.
  await Promise.race([rested, ended.catch(() => {})]);
  return task;
}

export async function rolepackTask(start: NewTask | OpenTask): Promise<string> {
  if (!("task" in start)) return fire(start);
  let { task, firing } = start;
  const run: Run = { task, conversation: conversationOf(temporal.workflowInfo().workflowId) };
  const isHistoryFull = (): boolean => temporal.workflowInfo().continueAsNewSuggested;
  let isWoken = false;
  const wake = (): void => {
    isWoken = true;
  };
  temporal.setHandler(temporal.defineSignal(WAKE), wake);
  temporal.setHandler(temporal.defineUpdate<Answered, [Answer]>(ANSWER), (answer) =>
    kernel.answer(run, answer).finally(wake),
  );

  for (let wait = POLL_MS.first; ; wait = Math.min(2 * wait, POLL_MS.longest)) {
    const status = await drive({
      findJobs(active) {
        isWoken = false;
        return kernel.survey(run, active);
      },
      work(job, tries) {
        wait = POLL_MS.first;
        return steps.work(run, job, tries).catch(() => {});
      },
      pause(ended) {
        void ended.then(wake);
        return temporal.condition(() => isWoken, POLL_MS.working);
      },
      mustYield: isHistoryFull,
    });
    if (status === "waiting") {
      if (firing)
        await temporal
          .getExternalWorkflowHandle(firing)
          .signal(RESTED)
          .catch(() => {});
      firing = undefined;
      // An answer that is given without Temporal goes straight to the journal, so a waiting task also polls.
      await temporal.condition(() => isWoken, wait);
    }
    await temporal.condition(temporal.allHandlersFinished);
    if (status === "over") return task;
    if (isHistoryFull()) await temporal.continueAsNew<typeof rolepackTask>({ task, firing });
  }
}
