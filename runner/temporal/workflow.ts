/** The engine's loop as a Temporal workflow. The kernel's decisions reach it through activities, on the shared journal. */
import * as temporal from "@temporalio/workflow";
import { drive, type Run } from "../drive.ts";
import type { NewTask } from "../ownership.ts";
import type { Activities, Answer, Answered } from "./activities.ts";
import { ANSWER, conversationOf, WAKE } from "./names.ts";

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

export async function rolepackTask(start: NewTask | { task: string }): Promise<string> {
  const { workflowId } = temporal.workflowInfo();
  const conversation = conversationOf(workflowId);
  const task = "task" in start ? start.task : await kernel.open(conversation, { ...start, idempotencyKey: workflowId });
  const run: Run = { task, conversation };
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
    });
    // An answer that is given without Temporal goes straight to the journal, so a waiting task also polls.
    if (status === "waiting") await temporal.condition(() => isWoken, wait);
    await temporal.condition(temporal.allHandlersFinished);
    if (status === "over") return task;
    if (temporal.workflowInfo().continueAsNewSuggested) await temporal.continueAsNew<typeof rolepackTask>({ task });
  }
}
