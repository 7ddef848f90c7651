import { describe, expect, test } from "vitest";
import { compile } from "../../index.ts";
import { Project } from "../support/project.ts";
import { running } from "../support/team.ts";

const config = (checks) => ({ "rolepack.config.yaml": { pack: "./team", targets: ["claude-code"], checks } });
const BUILT = (check) => ({ build: { role: "writer" }, verify: { ...check, onFail: "build" } });

function opened(steps, checks) {
  const started = running(steps, { files: config(checks) });
  started.work("writer", "build");
  return started;
}

describe("a check step", () => {
  test("runs the named check, and a failure sends its output back", () => {
    const { team, lead } = opened(BUILT({ check: "test" }), { test: "echo broken; exit 3", lint: "true" });
    lead.runLineForReal();
    expect(team.phases).toEqual({ build: "ready", verify: "waiting" });
    expect(lead.start("writer", "build").prompt).toMatch(/exit status 3.*broken/s);
  });

  test.each([
    [{ a: "true", b: "true" }, "done"],
    [{ a: "true\u00a0x", b: "true" }, "done"],
    [{ a: "false", b: "true" }, "waiting"],
    [{ a: "true", b: "false" }, "waiting"],
    [{ a: "false", b: "false || true" }, "waiting"],
    [{ a: "false", b: "true; true" }, "waiting"],
    [{ a: "true # a comment", b: "false" }, "waiting"],
    [{ a: "cd team && true", b: "ls rolepack.config.yaml" }, "done"],
  ])("with `all` and the checks %j ends up %s", (checks, phase) => {
    const { team, lead } = opened(BUILT({ check: "all" }), checks);
    lead.runLineForReal();
    expect(team.phases.verify).toBe(phase);
  });

  test.each([
    ["all", undefined],
    ["test", undefined],
    ["test", { lint: "true" }],
  ])("%s is skipped with the checks %j, and the receipt says so", (check, checks) => {
    const { team } = opened(BUILT({ check }), checks);
    expect(team.phases).toEqual({ build: "done", verify: "skipped" });
    expect(team.receipt).toMatchObject({ status: "verified", skippedChecks: ["verify"] });
    expect(team.text("receipt", "T001").stdout).toContain("verify: no check is declared");
  });

  test("that ran is not listed as skipped", () => {
    const { team, lead } = opened(BUILT({ check: "all" }), { test: "true" });
    lead.runLineForReal();
    expect(team.receipt).toMatchObject({ status: "verified", skippedChecks: [] });
  });

  test.each([
    ["exit 1", "done"],
    ["true", "waiting"],
    ["no-such-program", "waiting"],
  ])("that expects a failure, and runs `%s`, ends up %s", (command, phase) => {
    const { team, lead } = opened(BUILT({ check: "test", expect: "failure" }), { test: command });
    lead.runLineForReal();
    expect(team.phases.verify).toBe(phase);
  });
});

test.each([
  ["{ all: make }", "name-reserved"],
  ["{ my test: make }", "name-invalid"],
  ["{ test: }", "value-invalid"],
  ["[npm test]", "value-invalid"],
])("checks: %s is an error", (checks, code) => {
  const text = `pack: ./team\ntargets: [cursor]\nchecks: ${checks}\n`;
  const { diagnostics } = compile(new Project("minimal", { "rolepack.config.yaml": text }).root);
  expect(diagnostics).toMatchObject([{ code, line: 3 }]);
});

describe("a review of the whole change", () => {
  const review = { role: "checker", reviews: "changes" };

  test("sends a rejection to its onFail, and is then given again", () => {
    const { team, lead, work } = running({
      review: { ...review, onFail: "repair", next: "end" },
      repair: { role: "writer", next: "review" },
    });
    work("checker", "review", { verdict: "reject", summary: "It drops an error." });
    const writer = lead.start("writer", "repair");
    expect(writer.prompt).toContain("It drops an error.");
    writer.submit("repair");
    work("checker", "review", { verdict: "approve" });
    expect(team.receipt).toMatchObject({
      status: "verified",
      verdicts: [{ verdict: "reject" }, { verdict: "approve" }],
    });
  });

  test("escalates a rejection if it has no onFail", () => {
    const { team, work } = running({ review });
    work("checker", "review", { verdict: "reject" });
    expect(team.task.state).toBe("escalated");
  });

  test("cannot be given by a role that works in the workflow", () => {
    expect(() => running({ build: { role: "checker" }, review })).toThrow("self-review");
  });

  test("gives way to a step that is named changes", () => {
    const { team, work } = running({ changes: { role: "writer" }, review });
    work("writer", "changes");
    work("checker", "review", { verdict: "reject" });
    expect(team.phases).toEqual({ changes: "ready", review: "waiting" });
  });
});
