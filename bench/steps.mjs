/** Tasks with very many steps, where work for each pair of steps would show. */
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BIN, ratioRow, time, writeAll } from "./measure.mjs";
import { eachWorkflow, itemsInput, startModel } from "./model.mjs";
import { packAt, roleFiles } from "./roles.mjs";
import { operator } from "./tasks.mjs";
import { inTurns, outputOf, timeAnswer } from "./time-answer.mjs";

const LOOPS = 25;

/** A workflow may list only 500 steps, so its loops make the rest. */
function wideWorkflow() {
  const loops = Array.from({ length: LOOPS }, (_each, n) => [`s${n}`, { each: "input.items", do: { role: "role-0" } }]);
  const steps = { all: { parallel: Object.fromEntries(loops) } };
  return JSON.stringify({ description: "Many steps.", input: { items: { type: "array" } }, steps });
}

function projectWith(scratch, bodies, workflow, config = "") {
  const root = packAt(mkdtempSync(join(scratch, "steps-")), roleFiles(bodies, 2));
  writeAll(root, [["team/workflows/flow.yaml", workflow]]);
  appendFileSync(join(root, "rolepack.config.yaml"), config);
  time([process.execPath, BIN, "build"], root);
  return root;
}

async function benchEach(scratch, bodies) {
  const { config, env } = await startModel(mkdtempSync(join(scratch, "home-")));
  const root = projectWith(scratch, bodies, eachWorkflow("role-0"), config);
  const rolepack = (...args) => ({ command: [process.execPath, BIN, ...args], cwd: root, env });
  await outputOf(rolepack("trust", "--yes"));
  const over = (count) => () => {
    rmSync(join(root, ".rolepack/state"), { recursive: true, force: true });
    return timeAnswer(rolepack("run", "flow", "--json", "--input", itemsInput(count)), /"state":"completed"/);
  };
  const { whole, half } = await inTurns(3, { whole: over(200), half: over(100) });
  ratioRow("`run` of an `each` over 200 items, against 100", whole, half, 2);
}

async function benchLongTask(scratch, bodies) {
  const handIn = (count) => {
    const root = projectWith(scratch, bodies, wideWorkflow());
    operator(root)("lead", "task_create", { workflow: "flow", input: itemsInput(count / LOOPS) });
    let step = 0;
    return () => {
      const args = `step submit T001 --step s0[${step++}] --as role-0 --summary Done`.split(" ");
      return timeAnswer({ command: [process.execPath, BIN, ...args], cwd: root }, new RegExp(`s0.${step}. is ready`));
    };
  };
  const { many, fewer } = await inTurns(7, { many: handIn(5000), fewer: handIn(500) });
  ratioRow("`step submit` in a task of 5000 steps, against 500", many, fewer, 10);
}

export async function benchSteps(scratch, bodies) {
  await benchEach(scratch, bodies);
  await benchLongTask(scratch, bodies);
}
