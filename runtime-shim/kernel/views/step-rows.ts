import type { TaskView } from "./task.ts";

type Step = Pick<TaskView["steps"][number], "id" | "phase" | "role">;

/** Fewer rounds than this are as quickly read one by one. */
const ROUNDS_JOINED = 4;

function likenessOf({ id, phase, role }: Step): string {
  return [id.replace(/\[\d+\]$/, "[]"), phase, role].join();
}

/** Every reply to an agent holds these rows, so the rounds of a loop that stand alike share one. */
export function stepRows(steps: Step[]): string[] {
  const runs: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run && likenessOf(run[0]) === likenessOf(step)) run.push(step);
    else runs.push([step]);
  }
  const rows = runs.flatMap((run) =>
    run.length < ROUNDS_JOINED ? run : { ...run[0], id: `${run[0].id} to ${run.at(-1)?.id}` },
  );
  const width = Math.max(...rows.map(({ id }) => id.length));
  return rows.map(({ id, phase, role }) => `  ${id.padEnd(width)}  ${phase.padEnd(7)}  ${role ?? ""}`.trimEnd());
}
