import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../canary/scripted-host.ts";
import { Schedule } from "../../compiler/schedule.ts";
import { prepare } from "../../runner/prepare.ts";
import { activitiesFor } from "../../runner/temporal/activities.ts";
import { TemporalBackend } from "../../runner/temporal/backend.ts";
import { clusterAt } from "../../runner/temporal/cluster.ts";
import { syncSchedules } from "../../runner/temporal/schedules.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { REPO, scratch } from "../support/project.ts";
import { flowSite } from "../support/unattended.ts";

const TEMPORAL = join(REPO, ".hosts/temporal/bin/temporal");
const PATIENTLY = { timeout: 300_000, interval: 250 };
const STEPS = {
  work: { role: "writer" },
  check: { role: "checker", reviews: "work" },
  both: { parallel: { left: { role: "writer" }, right: { run: "sleep 0.2", idempotent: true } } },
};

async function cluster() {
  const [home, port] = [scratch(), await freePort()];
  const address = `127.0.0.1:${port}`;
  const options = { env: { HOME: home }, stdio: "ignore" };
  const start = async () => {
    const server = spawn(
      TEMPORAL,
      ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port, "--db-filename", join(home, "db")],
      options,
    );
    onTestFinished(() => server.kill("SIGKILL"));
    await expect
      .poll(() => spawnSync(TEMPORAL, ["workflow", "count", "--address", address], options).status, PATIENTLY)
      .toBe(0);
    return server;
  };
  return { address, flag: ["--temporal", address], start, server: await start() };
}

async function worker(site, flag) {
  const child = site.start("worker", ...flag);
  await expect.poll(() => child.said, { timeout: 60_000 }).toContain("Working on");
  return child;
}

async function clientAt(address) {
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  return new Client({ connection });
}

test("100 runs finish on two workers, while one is killed and the server restarts", async () => {
  const { address, flag, start, server } = await cluster();
  const { site } = await flowSite(STEPS);
  const [doomed] = await Promise.all([worker(site, flag), worker(site, flag)]);
  const setup = prepare(site.root, site.env);
  const venue = await TemporalBackend.connect(clusterAt(address, openProject(site.root), {}));
  await Promise.all(
    Array.from({ length: 100 }, () => venue.start(setup, { workflow: "flow" }, new AbortController().signal)),
  );
  await venue.close();

  const completed = () => site.tasks.filter(({ state }) => state === "completed").length;
  await expect.poll(completed, PATIENTLY).toBeGreaterThan(0);
  await doomed.stop("SIGKILL");
  const atKill = completed();
  await expect.poll(completed, PATIENTLY).toBeGreaterThan(atKill);
  server.kill("SIGKILL");
  await once(server, "exit");
  expect(completed()).toBeLessThan(100);
  await start();

  await expect.poll(completed, PATIENTLY).toBe(100);
  for (const { id } of site.tasks)
    expect(site.receiptOf(id)).toMatchObject({ status: "verified", verdicts: [{ verdict: "approve" }] });
  const client = await clientAt(address);
  await expect
    .poll(async () => (await client.workflow.count("ExecutionStatus = 'Completed'")).count, PATIENTLY)
    .toBe(100);
});

test("a human's answer is an update, and the receipt is the one that a local run gives", async () => {
  const { address, flag } = await cluster();
  const { site } = await flowSite({ ...STEPS, ok: { approval: "Fine?" }, last: { role: "writer" } });
  const working = await worker(site, flag);
  for (const [id, request, where] of [
    ["T001", "A001", flag],
    ["T002", "A002", []],
  ]) {
    const { status, next } = await site.run("flow", ...where);
    expect([status, next[0]]).toEqual([
      3,
      expect.stringContaining(`\`${["rolepack approve", request, ...where].join(" ")}\``),
    ]);
    expect((await site.start("answer", request, "yes", ...where).result).error.code).toBe("answer-invalid");
    expect((await site.start("approve", request, ...where).result).status).toBe(0);
    expect((await site.run("--resume", id, ...where)).status).toBe(0);
  }
  const essence = (id) => {
    const { task: _task, chain: _chain, calls, usage, ...rest } = site.receiptOf(id);
    const sorted = (list) => list.map((each) => JSON.stringify(each)).sort();
    return JSON.stringify([rest, sorted(calls.made), sorted(usage)]).replace(/A00\d/g, "A");
  };
  await expect.poll(() => essence("T001"), { timeout: 10_000 }).toBe(essence("T002"));
  const handle = (await clientAt(address)).workflow.getHandle(site.state.conversation.replace("run:temporal:", ""));
  expect(await handle.result()).toBe("T001");
  expect(
    (await handle.fetchHistory()).events.filter((event) => event.workflowExecutionUpdateCompletedEventAttributes),
  ).toHaveLength(2);
  expect((await working.stop()).status).toBe(0);
});

test("a timed trigger is a schedule, which fires without serve, past a task that waits, and goes with the trigger", async () => {
  const { address, flag } = await cluster();
  const { site } = await flowSite({ ...STEPS, ok: { approval: "Fine?" } }, undefined, {
    workflow: { triggers: [{ cron: "*/3 * * * * *", timezone: "Asia/Shanghai" }] },
  });
  const client = await clientAt(address);
  const schedules = async () => (await client.schedule.list()[Symbol.asyncIterator]().next()).value?.spec.timezone;
  const serveOnce = async () => {
    const server = site.start("serve", ...flag);
    await expect.poll(() => server.said, { timeout: 60_000 }).toContain("Serving");
    await server.stop();
  };
  await serveOnce();
  await serveOnce();
  await expect.poll(schedules, PATIENTLY).toBe("Asia/Shanghai");
  await worker(site, flag);
  await expect.poll(() => site.tasks[1]?.requests.length, PATIENTLY).toBe(1);
  expect((await site.start("approve", "A001", ...flag).result).task.state).toBe("completed");
  site.edit("team/workflows/flow.yaml", /triggers:.*Shanghai/s, "").build();
  await serveOnce();
  await expect.poll(schedules, PATIENTLY).toBeUndefined();
});

test("a schedule fires at the same moments as under serve, over daylight saving too", async () => {
  const client = await clientAt((await cluster()).address);
  const crons = ["0 3,14 * * *", "15,45 * * * *", "0 9 ? * FRI-SUN", "0 9 8-14 * +FRI", "0 4 */10 * 1"];
  const zones = ["Europe/Paris", "america/new_york", "Australia/Lord_Howe", "America/Santiago"];
  // These spans of 20 days hold every change of those clocks. Temporal lists at most 1,000 times at once.
  const spans = ["03-01", "03-21", "08-30", "09-19", "10-09", "10-29"].map((day) =>
    Date.parse(`2030-${day}T00:00:01Z`),
  );
  for (const trigger of zones.flatMap((timezone) => crons.map((cron) => ({ cron, timezone })))) {
    const scheduleId = crypto.randomUUID();
    const create = (options) => client.schedule.create({ ...options, scheduleId });
    await syncSchedules({ schedule: { create, list: () => [] } }, "queue", {
      workflows: [{ name: "flow", triggers: [trigger] }],
    });
    const schedule = new Schedule(trigger.cron, trigger.timezone);
    const [here, there] = [[], []];
    for (const from of spans) {
      const to = from + 20 * 86_400_000;
      const span = { startTime: { seconds: from / 1000 }, endTime: { seconds: to / 1000 } };
      const listed = await client.workflowService.listScheduleMatchingTimes({
        namespace: "default",
        scheduleId,
        ...span,
      });
      there.push(...listed.startTime.map(({ seconds }) => new Date(Number(seconds) * 1000).toISOString()));
      for (let time = schedule.after(from); time <= to; time = schedule.after(time))
        here.push(new Date(time).toISOString());
    }
    expect(here.length).toBeGreaterThan(1);
    expect(there, JSON.stringify(trigger)).toEqual(here);
  }
});

/**
 * The workflow and the server are real, and so are the first survey and the answer, on a task of the largest size. The
 * steps' own work is left out: it adds nothing to a history, and would take an hour.
 */
test("a run of 5,000 steps keeps within Temporal's limits on history, payloads and pending activities", async () => {
  const { address } = await cluster();
  const many = (count, step) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`step-${index}`, step]));
  const files = {
    "team/workflows/wide.yaml": { description: "Wide.", steps: { all: { parallel: many(497, { run: "true" }) } } },
  };
  const steps = { all: { parallel: { ...many(10, { workflow: "wide" }), ok: { approval: "Fine?" } } } };
  const { site } = await flowSite(steps, undefined, { files });
  const setup = prepare(site.root, site.env);
  const real = activitiesFor(() => setup);
  const run = { task: await real.open("run:temporal:long", { workflow: "flow" }), conversation: "run:temporal:long" };
  expect(site.state.steps.length).toBeGreaterThan(4990);
  const { jobs } = await real.survey(run, []);
  const answered = await real.answer(run, { id: "A001", response: "approve" });
  expect([jobs.length, "reply" in answered]).toEqual([200, true]);
  for (const payload of [jobs, answered]) expect(JSON.stringify(payload).length).toBeLessThan(64 * 1024);

  const due = Array.from({ length: 5000 }, (_, index) => ({ ...jobs[index % jobs.length], key: `${index}` }));
  const worked = [];
  const activities = {
    survey: async (_run, active) => ({ isOver: due.length === 0, jobs: due.splice(0, jobs.length - active.length) }),
    work: async (_run, { key }) => void worked.push(key),
  };
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const connection = await NativeConnection.connect({ address });
  const workflowsPath = join(REPO, "dist/temporal-workflow.js");
  const working = await Worker.create({ connection, taskQueue: "long", workflowsPath, activities });
  const client = await clientAt(address);
  const handle = await client.workflow.start("rolepackTask", {
    taskQueue: "long",
    workflowId: "long",
    args: [{ task: run.task }],
  });
  expect(await working.runUntil(handle.result())).toBe(run.task);
  await connection.close();
  expect([worked.length, new Set(worked).size]).toEqual([5000, 5000]);

  // Temporal warns at these sizes, and ends a workflow at five times as much.
  for (let runId = handle.firstExecutionRunId; runId; ) {
    const part = client.workflow.getHandle("long", runId);
    const { historyLength, historySize } = await part.describe();
    expect(historyLength).toBeLessThan(10_240);
    expect(historySize).toBeLessThan(10 * 1024 * 1024);
    runId = (await part.fetchHistory()).events.at(-1).workflowExecutionContinuedAsNewEventAttributes?.newExecutionRunId;
  }
});

test("a server that is not there gives a clear error, and opens no task", async () => {
  const { site } = await flowSite(STEPS);
  const flag = ["--temporal", `127.0.0.1:${await freePort()}`];
  for (const args of [["run", "flow"], ["worker"]])
    expect((await site.start(...args, ...flag).result).error.message).toContain("Temporal does not answer");
  expect(site.tasks).toEqual([]);
});
