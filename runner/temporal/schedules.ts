/** Makes Temporal's schedules equal to the pack's timed triggers. */
import { type Client, ScheduleAlreadyRunning, type ScheduleOptions } from "@temporalio/client";
import type { Ir } from "../../compiler/ir.ts";
import { cronOf, triggerId } from "../serve/triggers.ts";
import { WORKFLOW_TYPE } from "./names.ts";

/** Temporal wants a year after a field of seconds, and joins the two day fields with "and" where cron means "or". */
export function temporalCrons(pattern: string): string[] {
  const given = pattern.trim().split(/\s+/);
  if (given.length < 5) return [pattern];
  const [second, minute, hour, day, month, weekday, year = "*"] = given.length === 5 ? ["0", ...given] : given;
  const days =
    day === "*" || weekday === "*"
      ? [[day, weekday]]
      : [
          [day, "*"],
          ["*", weekday],
        ];
  return days.map(([ofMonth, ofWeek]) => [second, minute, hour, ofMonth, month, ofWeek, year].join(" "));
}

export async function syncSchedules(client: Client, taskQueue: string, { workflows }: Ir): Promise<void> {
  const wanted = workflows.flatMap((workflow) =>
    workflow.triggers.flatMap((trigger): ScheduleOptions | [] => {
      const pattern = cronOf(trigger);
      if (pattern === undefined) return [];
      return {
        scheduleId: `${taskQueue}-${triggerId(workflow, trigger)}`,
        spec: {
          cronExpressions: temporalCrons(pattern),
          timezone: trigger.timezone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
        },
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
      return client.schedule.getHandle(options.scheduleId).update((before) => ({ ...before, action: options.action }));
    });
  }
  for await (const { scheduleId } of client.schedule.list()) {
    if (scheduleId.startsWith(`${taskQueue}-`) && !wanted.some((each) => each.scheduleId === scheduleId))
      await client.schedule.getHandle(scheduleId).delete();
  }
}
