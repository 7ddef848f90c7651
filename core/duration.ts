/** A length of time, rounded to its largest unit. */
export function duration(ms: number): string {
  const [unit, size] = Object.entries({ d: 86_400_000, h: 3_600_000, min: 60_000 }).find(([, each]) => ms >= each) ?? [
    "s",
    1000,
  ];
  return `${Math.round(ms / size)} ${unit}`;
}
