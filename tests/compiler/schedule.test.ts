import { expect, test } from "vitest";
import { Schedule } from "../../compiler/schedule.ts";
import { Team } from "../support/team.ts";

function firings(pattern, zone, from, count) {
  const schedule = new Schedule(pattern, zone);
  let time = Date.parse(from);
  return Array.from({ length: count }, () => {
    time = schedule.after(time);
    return new Date(time).toISOString().slice(5, 16);
  });
}

test.each([
  ["30 7 * * *", "2027-03-27", ["03-27T06:30", "03-28T05:30", "03-29T05:30"]],
  ["30 * * * *", "2027-03-28T00:00Z", ["03-28T00:30", "03-28T01:30", "03-28T02:30"]],
  ["30 * * * *", "2027-10-30T23:00Z", ["10-30T23:30", "10-31T00:30", "10-31T01:30", "10-31T02:30"]],
  ["0 3 * * *", "2027-03-27T12:00Z", ["03-28T01:00", "03-29T01:00"]],
  ["0 9 1 1 *", "2027-06-01", ["01-01T08:00"]],
])("%s fires when a clock in Paris shows it, from %s", (pattern, from, expected) => {
  expect(firings(pattern, "Europe/Paris", from, expected.length)).toEqual(expected);
});

test.each([
  ["0 9 * * 1", ["0 0 9 * * 1 *"]],
  ["*/20 * * * * *", ["0,20,40 * * * * * *"]],
  ["0 9 1 * 1", ["0 0 9 1 * * *", "0 0 9 * * 1 *"]],
  ["0 9 8-10 * +FRI", ["0 0 9 8,9,10 * 5 *"]],
  ["0 9 ? JAN FRI-SUN", ["0 0 9 * 1 0,5,6 *"]],
  ["@weekly", ["0 0 0 * * 0 *"]],
])("%s is spelt out for Temporal", (pattern, expected) => {
  expect(new Schedule(pattern, "UTC").forTemporal.cronExpressions).toEqual(expected);
});

test.each([
  ["Europe/Paris", "0 10 * * * * *"],
  ["Australia/Adelaide", "0 40 * * * * *"],
  ["America/St_Johns", "0 40 * * * * *"],
])("an hourly schedule in %s goes to Temporal in UTC", (zone, line) => {
  expect(new Schedule("10 * * * *", zone).forTemporal).toEqual({ cronExpressions: [line], timezone: "UTC" });
});

const building = (trigger) => () =>
  new Team("minimal", {
    "team/workflows/flow.yaml": { description: "A flow.", triggers: [trigger], steps: { work: { role: "writer" } } },
  });

test.each([
  ...["0 9 L * *", "0 9 15W * *", "0 9 LW * *", "0 9 * * 5#2", "0 9 * * 5L"].map((cron) => [
    { cron },
    "Temporal cannot",
  ]),
  [{ cron: "2030-01-01T00:00:00" }, "`cron` is wrong"],
  [{ at: "02:30", timezone: "Europe/Paris" }, "2027-03-28 02:30, which is skipped"],
  [{ cron: "30 1 * * 0", timezone: "America/New_York" }, "2027-11-07 01:30, which is repeated"],
  [{ cron: "0 */2 * * *", timezone: "Europe/Paris" }, "02:00, which is skipped"],
  [{ cron: "0 * * * *", timezone: "Australia/Lord_Howe" }, "when the clocks change"],
  [{ cron: "0 9 * * *", timezone: "Mars/Olympus" }, "`timezone` is wrong"],
])("build refuses %j", (trigger, message) => {
  expect(building(trigger)).toThrow(new RegExp(`flow.yaml:\\d+:.*${message}`));
});

test.each([
  { cron: "30 2 * * MON-FRI", timezone: "Europe/Paris" },
  { cron: "0 */2 * JUL WED", timezone: "Europe/Paris" },
  { cron: "*/15 * * * *", timezone: "Europe/Paris" },
  { at: "02:30", timezone: "UTC" },
])("build takes %j", (trigger) => {
  expect(building(trigger)).not.toThrow();
});
