/** Faults that other task trackers for agents are known to have. The tenth, a second escalation, is in the SLA's test. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { ENV, Project } from "../support/project.ts";
import { Team } from "../support/team.ts";

function opened(level = undefined) {
  const team = new Team("minimal");
  team.human.call("task_create", { title: "A task" });
  if (level) team.human.call("task_assess", { level });
  if (level) team.human.call("task_move", { to: "in_execution" });
  return team;
}

const decide = (team, changes = {}) =>
  team.human.call("decision_record", { title: "How", options: ["a", "b"], chosen: "a", reason: "Cheap.", ...changes });
const assign = (team, step, role = "writer", by = "lead") =>
  team.as(by).call("step_assign", { step, role, brief: "Do it." });

test("a task cannot be assessed without a level", () => {
  expect(opened().human.call("task_move", { to: "assessed" }).code).toBe("guard-unmet");
});

test("a level 4 task does not complete with a level 5 risk, no review and a blank decision", () => {
  const team = opened(4);
  assign(team, "draft");
  team.as("writer").submit("draft");
  team.human.call("risk_record", { title: "Ruin", probability: 5, impact: 5 });
  expect([decide(team, { title: " " }).code, decide(team, { chosen: "c" }).code]).toEqual([
    "input-invalid",
    "input-invalid",
  ]);
  expect(team.human.call("task_move", { to: "completed" }).message).toMatch(
    /level 5.*needs a decision.*approving review/,
  );
});

test("an empty or look-alike actor is refused, and nobody assigns work upwards", async () => {
  const team = opened(1);
  for (const name of ["", "lead-impostor", "constructor"]) {
    expect((await team.command("task", "progress", "T001", "--message", "x", "--as", name)).error.code).toBe(
      "role-unknown",
    );
  }
  assign(team, "draft");
  expect(assign(team, "up", "lead", "writer").code).toBe("delegate-limit");
});

test("recording a decision again erases nothing", async () => {
  const team = opened();
  decide(team, { assumptions: ["One"] });
  expect((await team.command("decision", "record", "T001", "--title", "How", "--force")).status).toBe(2);
  decide(team);
  expect((await team.command("decision", "list")).decisions).toMatchObject([
    { id: "D001", assumptions: [{ text: "One" }] },
    { id: "D002" },
  ]);
});

test.each(["T999", "../x"])("nothing is recorded for the task %s", (task) => {
  const team = opened();
  const before = team.tree();
  const attempts = [
    decide(team, { task }),
    team.human.call("risk_record", { task, title: "x", probability: 1, impact: 1 }),
    team.human.call("step_assign", { task, step: "a", role: "writer", brief: "x" }),
  ];
  expect(attempts.map(({ code }) => code)).toEqual(["task-unknown", "task-unknown", "task-unknown"]);
  expect(team.tree()).toEqual(before);
});

test("an assumption is not split at its commas or colons", async () => {
  const text = "Budget exceeds $5,000,Launch at 09:30";
  const flags = [
    "--title",
    "How",
    "--options",
    "a, b",
    "--options",
    "c",
    "--chosen",
    "a, b",
    "--reason",
    "r",
    "--assumptions",
    text,
  ];
  expect((await opened().command("decision", "record", "T001", ...flags)).decision.assumptions).toMatchObject([
    { text },
  ]);
});

/** A process that writes notes, and prints each one once it is acknowledged. */
function writer(team, name, count, size = 0) {
  const program = `
    const shim = require("./.rolepack/shim.cjs");
    const context = { project: shim.openProject("."), caller: { kind: "human", channel: "terminal" }, cwd: "." };
    for (let n = 0; n < ${count}; n++) {
      shim.perform(context, "memory_write", { task: "T001", text: "${name} " + n + " ".repeat(${size}) + "." });
      require("fs").writeSync(1, "${name} " + n + "\\n");
    }`;
  const child = spawn(process.execPath, ["-e", program], {
    cwd: team.root,
    env: ENV,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const lines = createInterface(child.stdout);
  const acknowledged = [];
  lines.on("line", (line) => acknowledged.push(line));
  return { child, lines, ended: once(child, "close").then(() => acknowledged) };
}

const notesOf = (team) => team.state.memories.map(({ text }) => text.replace(/ *\.$/, ""));

test("eight parallel writers lose none of 240 notes", async () => {
  const team = opened();
  const written = await Promise.all(Array.from({ length: 8 }, (_each, index) => writer(team, `w${index}`, 30).ended));
  expect(written.flat()).toHaveLength(240);
  expect(notesOf(team).sort()).toEqual(written.flat().sort());
});

test("a writer killed amid large notes corrupts nothing", async () => {
  const team = opened();
  for (let round = 0; round < 10; round++) {
    const { child, lines, ended } = writer(team, `w${round}`, 1000, 59_000);
    await once(lines, "line");
    setTimeout(() => child.kill("SIGKILL"), round);
    const acknowledged = await ended;
    expect(notesOf(team)).toEqual(expect.arrayContaining(acknowledged));
  }
  expect(team.receipt.chain.whole).toBe(true);
});

test("a role with a BOM builds, and a broken one does not disturb task commands", async () => {
  const team = opened();
  team.write("team/roles/writer.md", `\uFEFF${team.read("team/roles/writer.md")}`).build();
  team.write("team/roles/writer.md", "---\n[");
  expect(await team.command("task", "status", "T001")).toMatchObject({ status: 0, ok: true });
});

test("a second assignment does not strand the first, and a closed task leaves none running", () => {
  const team = opened(1);
  assign(team, "one");
  assign(team, "two");
  team.as("writer").submit("two");
  expect(team.human.call("task_move", { to: "completed" }).message).toContain("unfinished: one");
  team.human.cancel();
  expect(team.phases).toEqual({ one: "skipped", two: "done" });
});

test("a pack of only a lead builds, and names no other role", () => {
  const project = new Project("ship");
  for (const path of ["workflows", "roles/planner.md", "roles/reviewer.md", "roles/builder.md", "roles/scout.md"])
    project.remove(`team/${path}`);
  const built = Object.entries(project.build().tree()).filter(
    ([path]) => /\.mdc?$/.test(path) && !/write-plan|^team/.test(path),
  );
  expect(built.length).toBeGreaterThan(3);
  expect(built.filter(([, text]) => /planner|reviewer|builder|scout/.test(text))).toEqual([]);
});

test("tasks are listed, and cancelled without being escalated first", async () => {
  const team = opened();
  await team.command("task", "cancel", "T001");
  expect((await team.command("task", "list")).tasks).toMatchObject([
    { id: "T001", title: "A task", state: "cancelled" },
  ]);
});
