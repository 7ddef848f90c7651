/** The files under `fixtures/format-1` stand for what users have stored. They are never made anew. */

import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FIXTURES, Project } from "../support/project.ts";
import { Team } from "../support/team.ts";

const STORED = join(FIXTURES, "format-1");
const PLAN = { "plans/login.md": "A plan.\n" };

function restored(...parts) {
  const project = new Project("ship", PLAN);
  for (const [from, to] of parts) cpSync(join(STORED, from), project.path(to), { recursive: true });
  return project;
}

test("a journal opens whole, and its open task goes on", () => {
  const project = restored(["state", ".rolepack/state"]).build();
  expect(project.cli("receipt", "T001").receipt).toMatchObject(
    JSON.parse(project.read(".rolepack/state/T001.receipt.json")).receipt,
  );
  expect(project.cli("decision", "list").decisions).toMatchObject([
    { id: "D001", chosen: "cookies", needsReview: true },
  ]);
  expect(project.cli("memory", "read", "--query", "migration").memories).toMatchObject([{ category: "pitfalls" }]);
  expect(project.cli("approve", "A003").task).toMatchObject({ id: "T002", state: "completed" });
  expect(project.cli("task", "create", "--title", "Next").task.id).toBe("T003");
});

test("a task that was left in the middle of a step survives `git clean`, and can be finished", () => {
  const team = new Team("ship").commit().writeAll({ ...PLAN, "src/login.js": "login\n" });
  cpSync(join(STORED, "mid-task"), team.path(".rolepack/state"), { recursive: true });
  team.build().git("clean", "-fdx", ".rolepack");
  const lead = team.build().main();
  lead.send({ kind: "session-start", restarted: true });
  const builder = lead.start("builder");
  expect([builder.mayWrite("plans/login.md"), builder.mayWrite("src/more.js")]).toEqual(["file-frozen", "allowed"]);
  team.write("src/more.js", "more\n");
  builder.submit("build");
  lead.runLine(0);
  expect(team.approve().task.state).toBe("completed");
  expect(team.receipt).toMatchObject({
    status: "pending",
    reasons: [expect.stringContaining("its work began before its first snapshot")],
    artifacts: ["plans/login.md", "src/login.js", "src/more.js"].map((path) => ({ path })),
  });
});

test("an exported task receipt checks", () => {
  expect(restored(["state/T001.receipt.json", "r.json"]).cli("receipt", "--check", "r.json").receipt.status).toBe(
    "verified",
  );
});

test("a manifest still says what is rolepack's", () => {
  const project = restored(
    ["manifest.json", ".rolepack/manifest.json"],
    ["planner.md", ".claude/agents/planner.md"],
    ["settings.json", ".claude/settings.json"],
  );
  expect(project.cli("clean").ok).toBe(true);
  expect([project.has(".claude/agents"), JSON.parse(project.read(".claude/settings.json"))]).toEqual([
    false,
    { model: "opus" },
  ]);
});

test("a target's receipt keeps its evidence", () => {
  const project = restored(["function-calling.json", ".rolepack/receipts/function-calling.json"]).build();
  const [{ checks }] = project.cli("verify", "--status", "--target", "function-calling").targets;
  expect(checks).toEqual(JSON.parse(project.read(".rolepack/receipts/function-calling.json")).checks);
});
