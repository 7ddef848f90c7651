import { expect, test } from "vitest";
import { pending, phases } from "../support/project.ts";
import { Conversation, call, lineIn, shell, shipProject } from "./hosts.ts";

const status = (project) => project.cli("task", "status", "T001").task;

/** A child that hands in whichever step its packet names, having first tried another child's. */
function worker(seen, rest = {}, other = undefined) {
  return function* ({ prompt }) {
    const step = /task packet: T001, step (\S+),/.exec(prompt)[1];
    seen[step] = prompt;
    if (other)
      expect((yield call("step_submit", { step: other, summary: "not mine" })).text).toMatch(
        /not-step-owner|step-not-ready/,
      );
    expect((yield call("step_submit", { step, summary: `${step} done`, ...rest })).failed).toBe(false);
  };
}

function* inspect(chat, seen, scores) {
  yield [
    chat.start("reviewer", worker(seen, { output: { score: scores[0] } }, "outline")),
    chat.start("planner", worker(seen, {}, "scores[0]")),
  ];
  yield chat.start("reviewer", worker(seen, { output: { score: scores[1] } }));
}

test("survey ends at once when every score is healthy, with each parallel child on its own step", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  const seen = {};
  await chat.say("/survey api web", () => inspect(chat, seen, [90, 80]));
  expect(seen["scores[0]"]).toContain("Score api from 0 to 100.");
  expect(seen["scores[1]"]).toContain("Score web from 0 to 100.");
  expect(seen.outline).toContain("Outline how the packages depend");
  expect(phases(status(project))).toMatchObject({ choose: "skipped", fix: "skipped" });
  expect(project.cli("receipt", "T001").receipt.status).toBe("verified");
});

test("survey asks the user about a weak score, and runs the nested workflow", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  const seen = {};
  await chat.say("/survey api web", () => inspect(chat, seen, [90, 40]));
  expect(await chat.say("/answer A001 perhaps")).toContain("answer-invalid");
  await chat.say("/answer A001 fix", function* () {
    for (const [role, path] of [["planner", "plans/a.md"], ["reviewer"], ["builder", "src/login.js"]]) {
      yield chat.start(role, function* (request) {
        if (path) yield chat.write(path);
        yield* worker(seen, path ? {} : { verdict: "approve" })(request);
      });
    }
    yield shell(lineIn((yield call("task_status")).text));
  });
  expect(seen["fix/plan"]).toContain("Plan this change: Raise every package to a score of 80.");
  await chat.say(`/approve ${pending(status(project))}`);
  expect(project.cli("receipt", "T001").receipt.status).toBe("verified");
});

test("two parallel children of one role are told apart by the call that started each", async () => {
  const project = shipProject();
  const step = (name) => `${name}: { role: reviewer, brief: Look ${name}., output: { side: { type: string } } }`;
  project
    .write(
      "team/workflows/pair.yaml",
      `description: Two at once.\nsteps:\n  both:\n    parallel:\n      ${step("left")}\n      ${step("right")}\n`,
    )
    .build();
  const chat = new Conversation(project);
  const [first, second] = [{}, {}];
  await chat.say("/pair", function* () {
    yield [
      chat.start("reviewer", worker(first, { output: { side: "r" } }, "left"), "Do step right."),
      chat.start("reviewer", worker(second, { output: { side: "l" } }, "right"), "Do step left."),
    ];
  });
  expect([Object.keys(first), Object.keys(second)]).toEqual([["right"], ["left"]]);
  expect(status(project).state).toBe("completed");
});

test("a manager assigns a step to its own report, on the model that it names", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  await chat.say("/task new tidy up", function* () {
    yield call("task_assess", { level: 1 });
    yield call("task_move", { to: "in_execution" });
    yield call("step_assign", { step: "tidy", role: "builder", brief: "Tidy up." });
    yield chat.start("builder", function* () {
      yield call("step_assign", { step: "find", role: "scout", brief: "Find the mess.", model: "deep" });
      expect((yield call("step_submit", { step: "tidy", summary: "x" })).text).toContain("step-incomplete");
      yield chat.start("scout", function* (request) {
        expect(request.model).toContain("opus");
        yield* worker({})(request);
      });
      yield call("step_submit", { step: "tidy", summary: "tidied" });
    });
    yield call("task_move", { to: "completed" });
  });
  expect(project.cli("receipt", "T001").receipt.status).toBe("verified");
});
