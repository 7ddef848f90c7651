import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readChain } from "../../runtime-shim/journal/stream.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { ENV, run } from "../support/project.ts";
import { Team } from "../support/team.ts";

const NO_LINKS = `require("fs").linkSync = () => { throw Object.assign(new Error("EPERM"), { code: "EPERM", syscall: "link" }); };`;

/** Writes notes until it is killed, and prints each one that the shim has acknowledged. */
function writer(team, name, preamble, acknowledged) {
  const program = `${preamble}
    const shim = require("./.rolepack/shim.cjs");
    const context = { project: shim.openProject("."), caller: { kind: "human", channel: "terminal" }, cwd: "." };
    for (let n = 0; ; n++) {
      shim.perform(context, "task_progress", { task: "T001", message: "${name} " + n });
      require("fs").writeSync(1, "${name} " + n + "\\n");
    }`;
  const child = spawn(process.execPath, ["-e", program], {
    cwd: team.root,
    env: ENV,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout).on("line", (line) => acknowledged.push(line));
  const closed = once(child, "close");
  return { child, closed, atWork: Promise.race([once(lines, "line"), closed]) };
}

test.each([
  ["with hard links", 200, ""],
  ["without hard links", 48, NO_LINKS],
])(
  "%s, eight writers under %i kills lose no acknowledged event, and leave one whole chain",
  async (_how, kills, preamble) => {
    const team = new Team("minimal", { "preamble.cjs": preamble });
    const env = { NODE_OPTIONS: "--require ./preamble.cjs" };
    const shim = (...args) => run(team.path(".rolepack/shim.cjs"), [...args, "--json"], team.root, env);
    shim("task", "create", "--title", "Busy");
    const delays = fc.sample(fc.noBias(fc.nat(40)), { seed: 9, numRuns: kills });
    const acknowledged = [];
    const slot = async () => {
      while (delays.length > 0) {
        const delay = delays.pop();
        const { child, closed, atWork } = writer(team, `w${delays.length}`, preamble, acknowledged);
        await atWork;
        await setTimeout(delay);
        child.kill("SIGKILL");
        expect(await closed).toEqual([null, "SIGKILL"]);
      }
    };
    await Promise.all(Array.from({ length: 8 }, slot));

    expect(shim("receipt", "T001").receipt.chain.whole).toBe(true);
    const stored = readChain(openProject(team.root), "T001").commits.flatMap(({ events }) =>
      events.flatMap(({ message }) => message ?? []),
    );
    const distinct = new Set(stored);
    expect([acknowledged.length >= kills, acknowledged.filter((line) => !distinct.has(line)), distinct.size]).toEqual([
      true,
      [],
      stored.length,
    ]);
    expect(statSync(team.path(".rolepack/state/tasks/T001/000002.json")).isDirectory()).toBe(preamble !== "");
    const { id } = shim("risk", "record", "T001", "--title", "Rain", "--probability", "4", "--impact", "4").risk;
    expect(shim("approve", id).ok).toBe(true);
  },
);
