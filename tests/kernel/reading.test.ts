/** Reading less of the journals gives the answers that reading all of them would. */
import { rmSync, utimesSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { readHead } from "../../runtime-shim/journal/stream.ts";
import { readAllTasks } from "../../runtime-shim/journal/tasks.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { allRecords, exportRecords, importRecords } from "../../runtime-shim/records/archive.ts";
import { reportOn } from "../../runtime-shim/records/report.ts";
import { Team } from "../support/team.ts";

const STATE = ".rolepack/state";
const DAY = 86_400_000;
const RISK = { title: "Slow", probability: 2, impact: 2 };

function withTasks(count) {
  const team = new Team("minimal");
  for (let n = 0; n < count; n++) {
    const task = team.human.call("task_create", { title: `Task ${n}` }).task.id;
    team.human.call("risk_record", { task, ...RISK, title: `Risk ${n}` });
  }
  return team;
}

test("a project that has read a task sees another writer's commits, and what it gave out before stays as it was", () => {
  const team = withTasks(1);
  const project = openProject(team.root);
  const before = readHead(project, "T001");
  const copy = structuredClone(before);
  team.human.call("risk_update", { risk: "R001", status: "occurred" });
  team.human.call("step_assign", { step: "draft", role: "writer", brief: "Write." });
  expect(readHead(project, "T001").seq).toBe(before.seq + 2);
  expect(readHead(project, "T001")).toEqual(readHead(openProject(team.root), "T001"));
  expect(before).toEqual(copy);
});

test("it also sees that the task has lost its last commit, or that another task has taken its id", () => {
  const team = withTasks(1);
  const project = openProject(team.root);
  readHead(project, "T001");
  rmSync(team.path(`${STATE}/tasks/T001/000002.json`));
  expect(() => readHead(project, "T001")).toThrow("commit 2 is missing");
  rmSync(team.path(STATE), { recursive: true });
  team.human.call("task_create", { title: "Another" });
  team.human.call("risk_record", RISK);
  expect(readHead(project, "T001").state.title).toBe("Another");
});

test("the index of records follows an old task that changes, and an export trusts no index", () => {
  const team = withTasks(22);
  utimesSync(team.path(`${STATE}/tasks/T001`), 1, 1);
  utimesSync(team.path(`${STATE}/tasks/T002`), 1, 1);
  const listed = () => allRecords(openProject(team.root)).risks;
  const whole = () => readAllTasks(openProject(team.root)).tasks.flatMap(({ risks }) => risks);
  expect(listed()).toEqual(whole());
  expect(team.read(`${STATE}/index-records-1.json`)).toContain("Risk 0");
  expect(listed()).toEqual(whole());

  team.human.call("risk_update", { risk: "R001", status: "occurred" });
  expect(listed()[0].updates).toMatchObject([{ status: "occurred" }]);
  team.edit(`${STATE}/tasks/T002/000002.json`, "Risk 1", "Risk X");
  expect(exportRecords(openProject(team.root), team.path("records"))).toMatchObject({ risks: 21, damaged: ["T002"] });
});

test("a report reads the journals that may reach into its period", () => {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 10 * DAY });
  onTestFinished(() => vi.useRealTimers());
  const team = withTasks(4);
  vi.useRealTimers();
  team.human.call("risk_record", { task: "T002", ...RISK, probability: 4, impact: 4, mitigation: "Cache." });
  team.edit(`${STATE}/tasks/T001/000001.json`, "Task 0", "Task X");
  // What is lost at the end may have been recent.
  rmSync(team.path(`${STATE}/tasks/T003/000002.json`));
  const since = (days) => reportOn(openProject(team.root), Date.now() - days * DAY);
  expect(since(7)).toMatchObject({ approvals: [{ rule: "risk", pending: 1 }], damaged: ["T003"] });
  expect(since(30).damaged).toEqual(["T001", "T003"]);
});

test("an import gives each record whose id is taken the next free one, and new tasks count on past its tasks", () => {
  const [theirs, ours] = [withTasks(3), withTasks(2)];
  exportRecords(openProject(theirs.root), ours.path("records"));
  importRecords(ours.human.context, ours.path("records"));
  const { risks } = allRecords(openProject(ours.root));
  expect(risks.map(({ id, title }) => `${id} ${title}`).slice(2)).toEqual([
    "R003 Risk 2",
    "R004 Risk 0",
    "R005 Risk 1",
  ]);
  expect(ours.human.call("task_create", { title: "Next" }).task.id).toBe("T004");
});
