/**
 * What a timed trigger means, for `serve` and for Temporal alike. Temporal's own reading of the hour in which clocks
 * change differs from zone to zone, so it is never given a schedule that depends on that.
 */
import { Cron, CronPattern } from "croner";
import type { Trigger } from "./ir.ts";

/** No zone changes its clocks twice within this time. */
const STRIDE_MS = 7 * 86_400_000;
/** croner marks a weekday with one bit for each of its turns in a month. */
const EVERY_WEEK = 63;
/** A build gives the same answer in any year. Within these, each date falls on each weekday. */
const YEARS_CHECKED = [Date.UTC(2027, 0), Date.UTC(2039, 0)] as const;
/** Temporal takes no other years. */
const [FIRST_YEAR, LAST_YEAR] = [2000, 2100];

export function cronOf({ cron, at }: Trigger): string | undefined {
  const [hour, minute] = at?.split(":").map(Number) ?? [];
  return at === undefined ? cron : `${minute} ${hour} * * *`;
}

/** The values that a field matches. */
function valuesOf(field: number[], first = 0): number[] {
  return field.flatMap((isSet, index) => (isSet ? index + first : []));
}

function listed(field: number[], first = 0): string {
  return field.every(Boolean) ? "*" : valuesOf(field, first).join();
}

/** A change of the clocks, with the zone's offsets from UTC in milliseconds. */
interface Change {
  at: number;
  before: number;
  after: number;
}

export class Schedule {
  private readonly text: string;
  private readonly pattern: CronPattern;
  private readonly cron: Cron;
  private readonly zone: Intl.DateTimeFormat;

  /** Throws if the pattern or the zone cannot be read. With no zone, it is the machine's. */
  constructor(pattern: string, timeZone?: string) {
    this.text = pattern.trim();
    this.pattern = new CronPattern(this.text);
    this.cron = new Cron(this.text, { timezone: timeZone });
    this.zone = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  }

  /** The first firing after `time`, or infinity. */
  after(time: number): number {
    return this.cron.nextRun(new Date(time))?.getTime() ?? Number.POSITIVE_INFINITY;
  }

  /** The zone's name as the time zone database spells it, which is how Temporal wants it. */
  get timeZone(): string {
    return this.zone.resolvedOptions().timeZone;
  }

  private offsetAt(time: number): number {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(this.zone.format(time)) ?? [];
    return (sign === "-" ? -60_000 : 60_000) * (Number(hours) * 60 + Number(minutes));
  }

  private get changes(): Change[] {
    const changes: Change[] = [];
    for (let start: number = YEARS_CHECKED[0]; start < YEARS_CHECKED[1]; start += STRIDE_MS) {
      let [low, high] = [start, start + STRIDE_MS];
      const [before, after] = [this.offsetAt(low), this.offsetAt(high)];
      if (before === after) continue;
      while (high - low > 1) {
        const middle = Math.floor((low + high) / 2);
        if (this.offsetAt(middle) === before) low = middle;
        else high = middle;
      }
      changes.push({ at: high, before, after });
    }
    return changes;
  }

  /** For a schedule that runs round the clock, in a zone whose clocks change: its minutes in UTC, unless a change moves them. */
  private get minutesInUtc(): string | undefined {
    const { minute, hour, day, month, dayOfWeek, starYear } = this.pattern;
    if (!starYear || ![hour, day, month, dayOfWeek].every((field) => field.every(Boolean))) return undefined;
    const offsets = this.changes.flatMap(({ before, after }) => [before, after]);
    const [first, ...others] = offsets.map((offset) =>
      listed(minute.map((_isSet, index) => minute.at((index + offset / 60_000) % 60) ?? 0)),
    );
    return others.every((other) => other === first) ? first : undefined;
  }

  /** Whether it picks days in a way that Temporal cannot: `L`, `W` or `#`. */
  get picksSpecialDays(): boolean {
    const { lastDayOfMonth, lastWeekday, nearestWeekdays, dayOfWeek } = this.pattern;
    return (
      lastDayOfMonth || lastWeekday || nearestWeekdays.some(Boolean) || dayOfWeek.some((weeks) => weeks % EVERY_WEEK)
    );
  }

  /** Says which of its times the clocks skip or show twice, if that matters to it. */
  get clockChangeProblem(): string | undefined {
    if (this.minutesInUtc !== undefined) return undefined;
    // This one deals in readings of the zone's clock, written as if they were UTC.
    const readings = new Cron(this.text, { utcOffset: 0 });
    for (const { at, before, after } of this.changes) {
      const reading = readings.nextRun(new Date(at + Math.min(before, after) - 1));
      if (!reading || reading.getTime() >= at + Math.max(before, after)) continue;
      const shown = reading.toISOString().slice(0, 16).replace("T", " ");
      return `matches ${shown}, which is ${after > before ? "skipped" : "repeated"} when the clocks change in ${this.timeZone}, and would not fire alike here and on Temporal`;
    }
    return undefined;
  }

  /** Every field is spelt out as numbers. Temporal joins the two day fields with "and", so cron's "or" takes two lines. */
  get forTemporal(): { cronExpressions: string[]; timezone: string } {
    const { second, minute, hour, day, month, dayOfWeek, year, starDOM, starDOW, starYear, useAndLogic } = this.pattern;
    const { minutesInUtc } = this;
    const years = starYear ? "*" : valuesOf(year.slice(FIRST_YEAR, LAST_YEAR + 1), FIRST_YEAR).join();
    const [ofMonth, ofWeek] = [listed(day, 1), listed(dayOfWeek)];
    const line = (days: string, weekdays: string): string =>
      [listed(second), minutesInUtc ?? listed(minute), listed(hour), days, listed(month, 1), weekdays, years].join(" ");
    const lines = starDOM || starDOW || useAndLogic ? [line(ofMonth, ofWeek)] : [line(ofMonth, "*"), line("*", ofWeek)];
    return { cronExpressions: years === "" ? [] : lines, timezone: minutesInUtc === undefined ? this.timeZone : "UTC" };
  }
}
