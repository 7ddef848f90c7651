import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../canary/scripted-host.ts";
import { prepare } from "../../runner/prepare.ts";
import { TemporalBackend } from "../../runner/temporal/backend.ts";
import { clusterAt } from "../../runner/temporal/cluster.ts";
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

test("a timed trigger is a schedule, which fires without serve and goes with the trigger", async () => {
  const { address, flag } = await cluster();
  const { site } = await flowSite(STEPS, undefined, {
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
  await expect.poll(() => site.tasks[1]?.state, PATIENTLY).toBe("completed");
  site.edit("team/workflows/flow.yaml", /triggers:.*Shanghai/s, "").build();
  await serveOnce();
  await expect.poll(schedules, PATIENTLY).toBeUndefined();
});

test("a server that is not there gives a clear error, and opens no task", async () => {
  const { site } = await flowSite(STEPS);
  const flag = ["--temporal", `127.0.0.1:${await freePort()}`];
  for (const args of [["run", "flow"], ["worker"]])
    expect((await site.start(...args, ...flag).result).error.message).toContain("Temporal does not answer");
  expect(site.tasks).toEqual([]);
});
