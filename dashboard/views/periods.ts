const HOUR = 3_600_000;
export const DAY = 24 * HOUR;

/** The periods that the report can cover, each as so many bars of its chart. */
export const PERIODS = {
  "24h": { label: "24 hours", bars: 24, barMs: HOUR },
  "7d": { label: "7 days", bars: 7, barMs: DAY },
  "30d": { label: "30 days", bars: 30, barMs: DAY },
  "26w": { label: "26 weeks", bars: 26, barMs: 7 * DAY },
};

export type Period = keyof typeof PERIODS;

export function periodNamed(name: string | undefined): Period {
  return name !== undefined && Object.hasOwn(PERIODS, name) ? (name as Period) : "7d";
}
