/** Every feature of a running project through each interface, at the usual size and at ten times that. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { FEATURES } from "./feature-table.mjs";
import { INTERFACES } from "./interfaces.mjs";
import { livedIn } from "./lived-in.mjs";
import { ratioRow, row } from "./measure.mjs";
import { startModel } from "./model.mjs";
import { inTurns, timeAnswer } from "./time-answer.mjs";

const SCALE = 10;
const ROUNDS = 3;
/** The first round makes the indexes, and is left out. Only what takes longer than this is not run again. */
const SLOW_MS = 2000;

let serial = 0;

/** A wrong answer fails its own row, and the others are still timed. */
async function benchFeature(what, [, prepare, expected], projects, clients) {
  const [usual, larger] = projects.map((project, index) => async () => {
    const asked = await prepare(clients[index].ask, { ...project, fresh: `new-${serial++}` });
    return timeAnswer(asked, expected);
  });
  try {
    const first = await inTurns(1, { usual, larger });
    const times = first.larger > SLOW_MS ? first : await inTurns(ROUNDS, { usual, larger });
    ratioRow(`${what}, at ${SCALE} times the usual size`, times.larger, times.usual, SCALE);
  } catch (error) {
    row(what, error.message.replace(/[\s|]+/g, " "), "the right answer", false);
  }
}

/** The variable `FEATURES` is a regular expression that picks rows by name. */
export async function benchFeatures(scratch, bodies) {
  const model = await startModel(mkdtempSync(join(scratch, "home-")));
  const projects = [await livedIn(scratch, bodies, model, 1), await livedIn(scratch, bodies, model, SCALE)];
  const wanted = new RegExp(process.env.FEATURES ?? "");
  for (const [through, features] of Object.entries(FEATURES)) {
    const clients = await Promise.all(projects.map(INTERFACES[through]));
    for (const feature of features) {
      const what = `${through}: ${feature[0]}`;
      if (wanted.test(what)) await benchFeature(what, feature, projects, clients);
    }
    for (const { close } of clients) await close?.();
  }
}
