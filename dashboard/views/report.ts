import { own } from "../../core/json.ts";
import { REFUSAL_CODES } from "../../core/refusal-codes.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { type Report, type RuleCount, reportOn } from "../../runtime-shim/records/report.ts";
import { DAY, PERIODS, periodNamed } from "./periods.ts";

export interface ReportPage extends Omit<Report, "rules"> {
  /** When each bar of the chart begins. */
  starts: number[];
  /** `bars` holds the rule's count in each. */
  rules: (Omit<RuleCount, "times"> & { bars: number[]; meaning: string })[];
}

/** The period ends now, as that of `rolepack report` does, so the two give the same figures. */
export function reportPageOf(project: Project, period: string | undefined): ReportPage {
  const { bars, barMs } = PERIODS[periodNamed(period)];
  const since = Date.now() - bars * barMs;
  const { rules, ...rest } = reportOn(project, since, { withTimes: true });
  // The bars keep to the clock's hours and days, so the first and the last cover only a part of theirs.
  const end = barMs < DAY ? new Date().setMinutes(60, 0, 0) : new Date().setHours(24, 0, 0, 0);
  const count = Math.ceil((end - since) / barMs);
  const starts = Array.from({ length: count }, (_each, bar) => end - (count - bar) * barMs);
  const barOf = (time: number): number => starts.findLastIndex((start) => start <= time);
  const barsOf = (times: number[]): number[] => {
    const places = times.map(barOf);
    return starts.map((_start, bar) => places.filter((place) => place === bar).length);
  };
  return {
    ...rest,
    starts,
    rules: rules.map(({ times = [], ...rule }) => ({
      ...rule,
      bars: barsOf(times),
      meaning: own(project.policy.gates, rule.rule) ? "A gate." : (own<string>(REFUSAL_CODES, rule.rule) ?? ""),
    })),
  };
}
