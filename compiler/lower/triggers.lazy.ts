import { messageOf } from "../../core/refusal.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Trigger } from "../ir.ts";
import type { SourceRef } from "../load/source.ts";
import { cronOf, Schedule } from "../schedule.ts";

const FORMS = 'Give one of `cron: "0 9 * * 1"`, `at: "07:30"` or `files: GLOB`.';

export function checkTrigger(trigger: Trigger, ref: SourceRef, report: Report): void {
  const { cron, at, files, timezone } = trigger;
  const invalid = (key: string, problem: string, hint = FORMS): void =>
    report.add("value-invalid", ref.at(key), { key, problem, hint });
  const read = (key: string, pattern: string, zone: string): Schedule | undefined => {
    try {
      return new Schedule(pattern, zone);
    } catch (error) {
      const hint = key === "timezone" ? "Name a zone, as in Europe/Paris or UTC." : FORMS;
      return void invalid(key, `is wrong (${messageOf(error)})`, hint);
    }
  };
  if ([cron, at, files].filter(Boolean).length !== 1)
    invalid("triggers", "needs exactly one way to fire in each entry");
  const isTime = at === undefined || /^(?:[01]?\d|2[0-3]):[0-5]\d$/.test(at);
  if (!isTime) invalid("at", "is not a time of day");
  // A build must not depend on the machine's own zone.
  const zone = (timezone && read("timezone", "* * * * *", timezone)?.timeZone) || "UTC";
  if (/^[+-]/.test(zone)) invalid("timezone", "is an offset", "Name a zone, as in Europe/Paris or UTC.");
  const [key, pattern] = [at === undefined ? "cron" : "at", isTime ? cronOf(trigger) : undefined];
  const schedule = pattern === undefined ? undefined : read(key, pattern, zone);
  if (schedule?.picksSpecialDays)
    invalid(
      key,
      "uses `L`, `W` or `#`, which Temporal cannot schedule",
      'Name the days. The second Friday is "0 9 8-14 * +FRI", where `+` joins both day fields.',
    );
  const problem = timezone === undefined ? undefined : schedule?.clockChangeProblem;
  if (problem) invalid(key, problem, "Leave that hour out, or `timezone: UTC`.");
}
