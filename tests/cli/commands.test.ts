import { expect, test } from "vitest";
import { BIN, builtProject, Project, pending, phases, run } from "../support/project.ts";

const ship = () => builtProject("ship", { "package.json": '{ "scripts": { "test": "node -e 0" } }' });
const submit = (project, step, role, ...rest) =>
  project.shim("step", "submit", "T001", "--step", step, "--summary", "Done.", "--as", role, ...rest);

function surveyed(scores) {
  const project = ship();
  project.shim("task", "create", "--workflow", "survey", "--input", '{"packages":["api","web"]}');
  submit(project, "outline", "planner");
  const answers = scores.map((score, round) =>
    submit(project, `scores[${round}]`, "reviewer", "--output", JSON.stringify({ score })),
  );
  return { project, task: answers.at(-1).task };
}

test("survey ends at once when every score is healthy", () => {
  const { project, task } = surveyed([90, 80]);
  expect(task).toMatchObject({ id: "T001", state: "completed", level: 2, risks: [], approvals: [] });
  expect(phases(task)).toMatchObject({ choose: "skipped", fix: "skipped" });
  expect(project.cli("receipt", "T001").receipt).toMatchObject({
    status: "pending",
    reasons: ["planner was claimed, not observed.", "reviewer was claimed, not observed."],
  });
});

test("survey asks about a weak score, and runs the nested workflow to its end", () => {
  const { project, task } = surveyed([90, 40]);
  expect(pending(task)).toEqual(["A001"]);
  project.shim("answer", "A001", "fix");
  expect(submit(project, "fix/plan", "planner").error.code).toBe("step-incomplete");
  project.write("plans/a.md", "A plan.");
  expect(submit(project, "fix/plan", "builder").error.code).toBe("not-step-owner");
  submit(project, "fix/plan", "planner");
  submit(project, "fix/review", "reviewer", "--verdict", "approve");
  submit(project, "fix/build", "builder");
  expect(submit(project, "fix/test", "lead").error.code).toBe("step-is-command");
  expect(pending(project.shim("step", "run", "T001").task)).toEqual(["A002"]);
  expect(project.shim("approve", "A002", "--as", "lead").error.code).toBe("human-only");
  expect(project.shim("approve", "A002").task.state).toBe("completed");
});

test("survey ends when the user leaves a weak score", () => {
  expect(surveyed([10, 20]).project.cli("answer", "A001", "leave").task.state).toBe("completed");
});

test.each(["CLAUDECODE", "AI_AGENT", "CODEX_THREAD_ID", "OPENCODE", "OPENCLAW_SHELL", "GEMINI_CLI"])(
  "a shell with %s set may look, but not act as the human",
  (marker) => {
    const project = ship();
    project.cli("task", "create", "--title", "x");
    const asAgent = (...args) => run(BIN, [...args, "--json"], project.root, { [marker]: "1" });
    expect(asAgent("task", "status", "T001").ok).toBe(true);
    expect(asAgent("task", "cancel", "T001").error.code).toBe("human-only");
  },
);

test.each([
  [["frobnicate"], 2, "usage"],
  [["build", "--target", "nope"], 2, "usage"],
  [["task", "move", "T001"], 2, "usage"],
  [["task", "status", "T009"], 1, "task-unknown"],
  [["task", "create", "--workflow", "ship"], 1, "input-invalid"],
  [["task", "create", "--workflow", "ship", "--input", "{"], 1, "input-invalid"],
  [["approve", "A009"], 1, "request-unknown"],
])("%j exits %i with one object, and without --json says it on standard error", (args, status, code) => {
  const project = ship();
  expect(project.cli(...args)).toMatchObject({ status, ok: false, error: { code }, stderr: "" });
  expect(project.text(...args)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringMatching(/^rolepack: (?!.*\n\s+at )/s),
  });
});

test("outside a project, each command says what to do", () => {
  const project = new Project();
  expect([project.cli("build").error.code, project.cli("task", "list").error.code]).toEqual([
    "config-missing",
    "not-built",
  ]);
});

test("without its host, a receipt is pending, which only --strict fails", () => {
  const project = ship();
  const verify = (...args) => project.cli("verify", "--target", "claude-code", ...args);
  expect(verify()).toMatchObject({
    status: 0,
    targets: [{ status: "pending", reason: "`claude` is not on PATH", hostVersion: null }],
  });
  expect(verify("--strict").status).toBe(1);
});
