/** Makes Temporal's schedules equal to the pack's timed triggers. */
import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from "@temporalio/client";
import type { Ir } from "../../compiler/ir.ts";
import { cronOf, Schedule } from "../../compiler/schedule.ts";
import { refuse } from "../../core/refusal.ts";
import { triggerId } from "../serve/triggers.ts";
import { WORKFLOW_TYPE } from "./names.ts";

export async function syncSchedules(client: Client, taskQueue: string, { workflows }: Ir): Promise<void> {
  const wanted = workflows.flatMap((workflow) =>
    workflow.triggers.flatMap((trigger): ScheduleOptions | [] => {
      const pattern = cronOf(trigger);
      if (pattern === undefined) return [];
      const { forTemporal, clockChangeProblem } = new Schedule(pattern, trigger.timezone);
      // A build cannot see this for a trigger that takes the machine's zone.
      if (clockChangeProblem)
        refuse(
          "run-unready",
          `A trigger of ${workflow.name} ${clockChangeProblem}.`,
          "leave that hour out, or `timezone: UTC`.",
        );
      return {
        scheduleId: `${taskQueue}-${triggerId(workflow, trigger)}`,
        spec: forTemporal,
        action: {
          type: "startWorkflow",
          workflowType: WORKFLOW_TYPE,
          taskQueue,
          args: [{ workflow: workflow.name, input: trigger.input }],
        },
        policies: { overlap: "BUFFER_ONE" },
      };
    }),
  );
  for (const options of wanted) {
    await client.schedule.create(options).catch((error) => {
      if (!(error instanceof ScheduleAlreadyRunning)) throw error;
      return client.schedule
        .getHandle(options.scheduleId)
        .update((before) => ({ ...before, spec: options.spec, action: options.action }));
    });
  }
  for await (const { scheduleId } of client.schedule.list()) {
    if (scheduleId.startsWith(`${taskQueue}-`) && !wanted.some((each) => each.scheduleId === scheduleId))
      await client.schedule.getHandle(scheduleId).delete();
  }
}
