import { describe, expect, test } from "vitest";
import { openTask } from "../../runner/ownership.ts";
import { dueFiring } from "../../runner/serve/triggers.ts";
import { engineContext } from "../../runner/setup.ts";
import { flowSite, SLOWLY, submit } from "../support/unattended.ts";

const WORK = { work: { role: "writer" } };
const states = (site) => site.tasks.map(({ state }) => state);

async function serving(site) {
  const server = site.start("serve");
  await expect.poll(() => server.said, SLOWLY).toContain("Serving");
  return server;
}

describe("a timed trigger", () => {
  async function clock(trigger) {
    const { site } = await flowSite(WORK);
    const engine = engineContext(site);
    const due = (time) =>
      dueFiring(engine.project, { name: "flow", input: {}, triggers: [trigger] }, trigger, Date.parse(time));
    const fire = (time) => {
      const firing = due(time);
      firing?.done();
      return firing !== undefined;
    };
    return { engine, due, fire };
  }

  test("fires at its time in its zone, once, and once for any number that were missed", async () => {
    const { fire } = await clock({ at: "7:30", timezone: "Asia/Shanghai" });
    const times = ["01T12:00", "01T23:29", "01T23:30", "01T23:31", "09T00:00", "09T00:01", "09T23:30"];
    expect(times.map((time) => fire(`2030-01-${time}Z`))).toEqual([false, false, true, false, true, false, true]);
  });

  test.each([
    ["skips", "2030-03-31"],
    ["repeats", "2030-10-27"],
  ])("fires once on the night that %s its hour", async (_what, day) => {
    const { fire } = await clock({ at: "02:30", timezone: "Europe/Paris" });
    const start = Date.parse(`${day}T00:00Z`) - 3_600_000;
    const fired = Array.from({ length: 36 }, (_, tick) => fire(new Date(start + tick * 600_000).toISOString()));
    expect(fired.filter(Boolean)).toHaveLength(1);
  });

  test("opens one task, though the server dies before it notes the firing", async () => {
    const { engine, due } = await clock({ cron: "* * * * *" });
    due("2030-01-01T00:00:10Z");
    const ids = ["00:01:10", "00:05:00"].map((time) => {
      const { done: _done, ...opening } = due(`2030-01-01T${time}Z`);
      return openTask(engine, "run:test", opening).id;
    });
    expect(ids).toEqual(["T001", "T001"]);
  });
});

test("each new file fires once, across restarts and with two servers", async () => {
  const workflow = { input: { file: { type: "string" } }, triggers: [{ files: "inbox/*.txt" }] };
  const { site } = await flowSite(WORK, undefined, { workflow, files: { "inbox/old.txt": "" } });
  const first = await serving(site);
  site.write("inbox/a.txt", "").write("inbox/other.md", "");
  await expect.poll(() => states(site), SLOWLY).toEqual(["completed"]);
  await first.stop("SIGKILL");
  site.write("inbox/a.txt", "edited").write("inbox/b $(x).txt", "").write("inbox/c.txt", "");
  const servers = await Promise.all([serving(site), serving(site)]);
  await expect.poll(() => states(site), SLOWLY).toEqual(["completed", "completed", "completed"]);
  expect((await Promise.all(servers.map((server) => server.stop()))).map(({ status }) => status)).toEqual([0, 0]);
  expect(site.tasks.map(({ input }) => input.file)).toEqual(["inbox/a.txt", "inbox/b $(x).txt", "inbox/c.txt"]);
});

test("a firing is held while its workflow is at work", async () => {
  const slow = { work: { run: "mkdir busy && sleep 2.5 && rmdir busy" } };
  const { site } = await flowSite(slow, undefined, { workflow: { triggers: [{ cron: "* * * * * *" }] } });
  await serving(site);
  await expect.poll(() => states(site).slice(0, 2), SLOWLY).toEqual(["completed", "completed"]);
});

test("it notifies once of a wait, an escalation and a damaged task, and resumes on an answer", async () => {
  const steps = { ok: { approval: "Go? $(touch pwned)" }, ...WORK, fail: { run: "false" } };
  const config = { notify: 'echo "$ROLEPACK_EVENT $ROLEPACK_TASK $ROLEPACK_REQUEST" >> told; cat >> notices' };
  const { site } = await flowSite(steps, submit, { config, files: { told: "" } });
  await site.command("run", "flow");
  const first = await serving(site);
  await expect.poll(() => site.has(".rolepack/state/notified"), SLOWLY).toBe(true);
  await first.stop();
  await serving(site);
  site.approve();
  await expect.poll(() => site.read("told"), SLOWLY).toBe("waiting T001 A001\nescalated T001 A002\n");
  site.write(".rolepack/state/tasks/T001/000001.json", "{}");
  await expect.poll(() => site.read("told"), SLOWLY).toMatch(/A002\nfailed T001 \n$/);
  expect([JSON.parse(site.read("notices").split("\n")[0]).message, site.has("pwned")]).toEqual([
    expect.stringContaining("Go? $(touch pwned)"),
    false,
  ]);
});

test("it escalates a task past twice its SLA, and starts no task that a host holds", async () => {
  const { site, turns } = await flowSite(WORK, submit, { files: { "team/governance.yaml": { sla: { 2: "1s" } } } });
  site.main().call("task_create", { workflow: "flow" });
  await serving(site);
  await expect.poll(() => states(site), SLOWLY).toEqual(["escalated"]);
  expect(turns).toEqual([]);
});

test("it starts nothing once a build has brought an untrusted command", async () => {
  const { site } = await flowSite({ work: { run: "touch first" } }, undefined, {
    workflow: { triggers: [{ files: "*.go" }] },
  });
  const server = await serving(site);
  site.edit("team/workflows/flow.yaml", "first", "second").build().write("a.go", "");
  await expect.poll(() => server.said, SLOWLY).toContain("[untrusted]");
  expect(site.tasks).toEqual([]);
  site.trusted();
  await expect.poll(() => site.has("second"), SLOWLY).toBe(true);
});
