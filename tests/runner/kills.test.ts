import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readChain } from "../../runtime-shim/journal/stream.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { flowSite, obliging, SLOWLY, submit } from "../support/unattended.ts";

const STEPS = {
  plan: { role: "writer", produces: ["plan.md"] },
  check: { role: "checker", reviews: "plan" },
  both: { parallel: { left: { role: "writer" }, right: { run: "sleep 0.05", idempotent: true } } },
  deploy: { run: "echo deployed >> log; sleep 0.05" },
  last: { role: "writer" },
};
const play = (turn) =>
  turn.step === "plan" && turn.n === 0 ? ["write", { path: "plan.md", content: "Plan." }] : obliging(turn);
const COMMITS = 18;
/** Each point is a commit that has been reached, and some milliseconds after it. */
const POINTS = fc.sample(fc.tuple(fc.noBias(fc.integer({ min: 1, max: COMMITS })), fc.nat(25)), {
  seed: 7,
  numRuns: 50,
});

test.each(POINTS)("killed at commit %i and %i ms, a run resumes to the same end", async (commit, delay) => {
  const { site, turns } = await flowSite(STEPS, play, { files: { ".gitignore": "log\n" } });
  const child = site.start("run", "flow");
  const reached = site.path(`.rolepack/state/tasks/T001/${String(commit).padStart(6, "0")}.json`);
  while (!existsSync(reached) && child.exitCode === null) await setTimeout(1);
  await setTimeout(delay);
  expect([(await child.stop("SIGKILL")).status, existsSync(reached)]).toEqual([expect.toBeOneOf([null, 0]), true]);

  const before = site.state.steps;
  const asked = turns.length;
  const { status, task } = await site.command("run", "--resume", "T001");
  const finished = before.filter(({ phase }) => phase === "done").map(({ id }) => id);
  expect(turns.slice(asked).filter(({ step }) => finished.includes(step))).toEqual([]);
  if (before.find(({ id }) => id === "deploy").phase === "running") {
    expect([status, task.approvals[0].text]).toEqual([3, expect.stringContaining("may or may not have happened")]);
    expect(site.has("log") ? site.read("log") : "").toMatch(/^(deployed\n)?$/);
    site.answer("override");
    await site.command("run", "--resume", "T001");
  } else {
    expect([status, site.read("log")]).toEqual([0, "deployed\n"]);
  }
  expect(site.receipt.status).toBe("verified");
  const events = readChain(openProject(site.root), "T001").commits.flatMap(({ events }) => events);
  expect(events.filter(({ type }) => type === "step.finished")).toHaveLength(7);
});

/** A run whose first request is held until `release`. */
async function heldRun(late) {
  const held = { isReleased: false };
  const { site, turns } = await flowSite({ work: { role: "writer" }, ok: { approval: "Fine?" } }, async (turn) => {
    if (turn !== turns[0]) return submit(turn);
    await expect.poll(() => held.isReleased, { timeout: 100_000 }).toBe(true);
    return late;
  });
  const first = site.start("run", "flow");
  await expect.poll(() => turns.length, SLOWLY).toBe(1);
  const release = () => Object.assign(held, { isReleased: true });
  return { site, turns, first, release };
}

test("a live run is left alone, and of several resumes of a dead one, one does the work", async () => {
  const { site, turns, first, release } = await heldRun();
  expect((await site.run("--resume", "T001")).error.code).toBe("run-active");
  await first.stop("SIGKILL");
  release();
  const results = await Promise.all([1, 2, 3].map(() => site.run("--resume", "T001")));
  expect(results.map(({ error }) => error.code).filter((code) => code !== "run-active")).toSatisfy(
    (codes) => codes.length > 0 && codes.every((code) => code === "run-waiting"),
  );
  expect(turns).toHaveLength(2);
});

test.each([
  ["result", ["step_submit", { step: "work", summary: "late" }]],
  ["write", ["write", { path: "late.txt", content: "late" }]],
])("a frozen run loses its task, and its late %s counts for nothing", async (_what, late) => {
  const { site, first, release } = await heldRun(late);
  first.kill("SIGSTOP");
  release();
  expect((await site.run("--resume", "T001")).status).toBe(3);
  site.approve();
  await first.stop("SIGCONT");
  expect([site.state.steps[0].result.summary, site.has("late.txt"), site.receipt.status]).toEqual([
    "work is done",
    false,
    "verified",
  ]);
});

test("a command does not outlive a killed run", async () => {
  const { site } = await flowSite({ slow: { run: "touch begun; sleep 1; touch ended" }, after: { run: "sleep 1.5" } });
  const child = site.start("run", "flow");
  await expect.poll(() => site.has("begun"), { ...SLOWLY, interval: 5 }).toBe(true);
  await child.stop("SIGKILL");
  await site.command("run", "--resume");
  site.answer("override");
  expect([(await site.command("run", "--resume")).status, site.has("ended")]).toEqual([0, false]);
});
