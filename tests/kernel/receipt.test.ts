import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../support/project.ts";
import { running } from "../support/team.ts";

const STEPS = {
  draft: { role: "writer", produces: ["a.txt"] },
  check: { role: "checker", reviews: "draft" },
  ok: { approval: "Go?" },
};
const commit = (number) => `.rolepack/state/tasks/T001/${String(number).padStart(6, "0")}.json`;

function reviewed(notes = 0, steps = STEPS) {
  const { team, lead, work } = running(steps);
  for (let count = 0; count < notes; count++) lead.call("task_progress", { message: `note ${count}` });
  team.write("a.txt", "text");
  work("writer", "draft");
  work("checker", "check", { verdict: "approve", summary: "Fine. ![x](http://example.invalid) \u001b[2J" });
  return team;
}

test("a receipt is pending until the task completes, and comes as text, Markdown and JSON", async () => {
  const team = reviewed();
  expect([
    team.receipt.status,
    (await team.command("receipt", "T001")).status,
    (await team.command("receipt", "T001", "--strict")).status,
  ]).toEqual(["pending", 0, 1]);
  team.approve();
  expect((await team.command("receipt", "T001")).receipt).toMatchObject({
    status: "verified",
    mode: "native-tree",
    artifacts: [{ step: "draft", path: "a.txt", sha256: expect.stringMatching(/^\w{64}$/) }],
    approvals: [{ id: "A001", channel: "terminal" }],
  });
  const { stdout } = await team.commandText("receipt", "T001");
  expect(stdout).toMatch(/verified.*checker said approve on draft/s);
  expect(stdout).not.toContain("\u001b");
  expect((await team.commandText("receipt", "T001", "--markdown")).stdout).toMatch(/## Verdicts\n\n- .*!\\\[x\\\]/);
});

test("a reviewed file that changed before completion fails the receipt", async () => {
  const team = reviewed(0, { ...STEPS, ok: { ask: "Go?" } }).write("a.txt", "other");
  team.answer("yes");
  team.human.call("task_move", { to: "completed" });
  expect(await team.command("receipt", "T001")).toMatchObject({ status: 1, receipt: { status: "failed" } });
});

test.each([
  ["edited", (team) => team.edit(commit(2), "note 0", "note X")],
  ["missing", (team) => team.remove(commit(2))],
  ["empty", (team) => team.write(commit(2), "")],
  ["missing at the end", (team) => team.remove(commit(team.receipt.chain.commits))],
])("a commit that is %s fails the receipt, even behind a snapshot", (_name, damage) => {
  const team = reviewed(70);
  team.approve();
  expect(team.has(".rolepack/state/tasks/T001/snapshot")).toBe(true);
  damage(team);
  expect(team.receipt).toMatchObject({ status: "failed", chain: { whole: false } });
});

test("a snapshot is only a cache", () => {
  const team = reviewed(70);
  const before = team.task;
  team.edit(".rolepack/state/tasks/T001/snapshot", "in_execution", "completed");
  expect(team.task).toEqual(before);
});

test("a damaged journal blocks only its own task", async () => {
  const team = reviewed().edit(commit(2), "writer", "lead");
  expect(team.main().mayWrite("b.txt")).toBe("journal-damaged");
  expect(team.main("two").call("task_create", { title: "Next" }).task.id).toBe("T002");
  expect((await team.command("task", "list")).tasks).toMatchObject([{ id: "T002" }, { id: "T001", state: "damaged" }]);
});

test("an exported receipt is checked against a checkout that has no state", async () => {
  const team = reviewed();
  team.approve();
  expect((await team.command("receipt", "T001", "--export", "login.json")).file).toBe("login.json");
  const file = team.read("login.json");
  const check = (text, content = "text") => {
    const checkout = new Project(undefined, { "r.json": text, "a.txt": content });
    // A sandbox can leave an empty folder of this name behind, which is no repository.
    mkdirSync(checkout.path("../.git"));
    const { status, receipt, error } = checkout.cli("receipt", "--check", "r.json");
    return [status, receipt?.status ?? error.code];
  };
  expect(check(file)).toEqual([0, "verified"]);
  expect(check(`\uFEFF${file.replaceAll("\n", "\r\n")}`)).toEqual([0, "verified"]);
  expect(check(file, "other")).toEqual([1, "failed"]);
  expect(check(file.replaceAll("Fine.", "Great."))).toEqual([1, "failed"]);
  expect(check(file.replace('"pauses": 0', '"pauses": 1'))).toEqual([1, "failed"]);
  expect(check("{}")).toEqual([1, "input-invalid"]);
});
