/** Every feature of a running project through each interface, at the usual size and at ten times that. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { FEATURES } from "./feature-table.mjs";
import { INTERFACES } from "./interfaces.mjs";
import { livedIn } from "./lived-in.mjs";
import { ratioRow } from "./measure.mjs";
import { startModel } from "./model.mjs";
import { inTurns, timeAnswer } from "./time-answer.mjs";

const SCALE = 10;
const ROUNDS = 3;
/** The first round makes the indexes, and is left out. Only what takes longer than this is not run again. */
const SLOW_MS = 2000;

export async function benchFeatures(scratch, bodies) {
  const model = await startModel(mkdtempSync(join(scratch, "home-")));
  const projects = [await livedIn(scratch, bodies, model, 1), await livedIn(scratch, bodies, model, SCALE)];
  const wanted = new RegExp(process.env.FEATURES ?? "");
  let serial = 0;
  for (const [through, features] of Object.entries(FEATURES)) {
    const clients = await Promise.all(projects.map(INTERFACES[through]));
    try {
      for (const [name, prepare, expected] of features.filter(([name]) => wanted.test(`${through}: ${name}`))) {
        const [usual, larger] = projects.map(
          (project, index) => async () =>
            timeAnswer(await prepare(clients[index].ask, { ...project, fresh: `new-${serial++}` }), expected),
        );
        const first = await inTurns(1, { usual, larger });
        const times = first.larger > SLOW_MS ? first : await inTurns(ROUNDS, { usual, larger });
        ratioRow(`${through}: ${name}, at ${SCALE} times the usual size`, times.larger, times.usual, SCALE);
      }
    } finally {
      for (const { close } of clients) await close?.();
    }
  }
}
