/** The engine's loop as a Temporal workflow. The kernel's decisions reach it through activities, on the shared journal. */
import * as temporal from "@temporalio/workflow";
import { drive, type Run } from "../drive.ts";
import type { Opening } from "../ownership.ts";
import type { Activities, Answer, Answered } from "./activities.ts";
import { ANSWER, conversationOf, WAKE } from "./names.ts";

const LOOK_MS = { working: 30_000, first: 2000, longest: 600_000 };

const kernel = temporal.proxyLocalActivities<Activities>({
  startToCloseTimeout: "1m",
  retry: { maximumInterval: "5s", nonRetryableErrorTypes: ["Refusal"] },
});
// One try, since the kernel and not Temporal says whether an interrupted step may be repeated.
const steps = temporal.proxyActivities<Activities>({
  startToCloseTimeout: "30d",
  heartbeatTimeout: "20s",
  retry: { maximumAttempts: 1 },
});

export async function rolepackTask(start: Opening | { task: string }): Promise<string> {
  const { workflowId } = temporal.workflowInfo();
  const conversation = conversationOf(workflowId);
  const task = "task" in start ? start.task : await kernel.open(conversation, { ...start, occasion: workflowId });
  const run: Run = { task, conversation };
  let isStirred = false;
  const stir = (): void => {
    isStirred = true;
  };
  temporal.setHandler(temporal.defineSignal(WAKE), stir);
  temporal.setHandler(temporal.defineUpdate<Answered, [Answer]>(ANSWER), (answer) =>
    kernel.answer(run, answer).finally(stir),
  );

  for (let wait = LOOK_MS.first; ; wait = Math.min(2 * wait, LOOK_MS.longest)) {
    const standing = await drive({
      survey(active) {
        isStirred = false;
        return kernel.survey(run, active);
      },
      work(job, tries) {
        wait = LOOK_MS.first;
        return steps.work(run, job, tries).catch(() => {});
      },
      pause(ended) {
        void ended.then(stir);
        return temporal.condition(() => isStirred, LOOK_MS.working);
      },
    });
    // An answer that is given without Temporal goes straight to the journal, so a waiting task looks now and then.
    if (standing === "waiting") await temporal.condition(() => isStirred, wait);
    await temporal.condition(temporal.allHandlersFinished);
    if (standing === "over") return task;
    if (temporal.workflowInfo().continueAsNewSuggested) await temporal.continueAsNew<typeof rolepackTask>({ task });
  }
}
