import { expect, test } from "vitest";
import { typed } from "../support/hooks.ts";
import { running } from "../support/team.ts";

/** The plan is written and approved, and the build is ready. */
function planned({ attempts = 3, rest = { build: { role: "writer" } } } = {}) {
  const started = running({
    plan: { role: "writer", produces: ["plan.md"], attempts },
    review: { role: "checker", reviews: "plan" },
    ...rest,
  });
  const writePlan = (text) => {
    const writer = started.lead.start("writer", "plan");
    expect(writer.mayWrite(started.team.path("plan.md"))).toBe("allowed");
    started.team.write("plan.md", text);
    writer.submit("plan");
    writer.end();
    started.work("checker", "review", { verdict: "approve" });
    return writer;
  };
  writePlan("Use SQL.");
  return { ...started, writePlan };
}

const reopen = (party, step = "plan") => party.call("step_reopen", { step, reason: "Use files instead." });

test("the lead sends the task back, which thaws the plan and hands over the reason", () => {
  const { team, lead, writePlan } = planned();
  expect(lead.start("writer", "build").mayWrite(team.path("plan.md"))).toBe("file-frozen");
  reopen(lead);
  expect(team.phases).toEqual({ plan: "ready", review: "waiting", build: "waiting" });
  expect(writePlan("Use files.").prompt).toContain("The lead sent the task back to step plan: Use files instead.");
  expect(team.phases).toEqual({ plan: "done", review: "done", build: "ready" });
});

test("a role whose step was reset can no longer write or hand in", () => {
  const { team, lead } = planned();
  const builder = lead.start("writer", "build");
  reopen(lead);
  expect([builder.mayWrite(team.path("a.js")), builder.submit("build").code]).toEqual([
    "not-step-owner",
    "step-not-ready",
  ]);
});

test("the lead's spends an attempt, and a human's does not", () => {
  const { team, lead, writePlan } = planned({ attempts: 2 });
  for (const text of ["One.", "Two.", "Three."]) {
    expect(reopen(team.human).code).toBeUndefined();
    writePlan(text);
  }
  expect(reopen(lead).code).toBeUndefined();
  writePlan("Four.");
  expect(reopen(lead)).toMatchObject({ code: "human-only", message: expect.stringContaining("/task reopen plan") });
  expect(team.phases.build).toBe("ready");
});

test.each(["lead", "human"])("the %s can leave an escalation that way", (who) => {
  const { team, lead } = planned({ rest: { release: { approval: "Release?" } } });
  team.human.respond("reject", team.request.id, "Not like this.");
  expect(team.human.call("task_status").next.join()).toContain("/task reopen STEP");
  expect(reopen(lead, "release").code).toBe("human-only");
  reopen(who === "lead" ? lead : team.human);
  expect([team.task.state, team.request, team.phases.plan]).toEqual(["in_execution", undefined, "ready"]);
});

test("an escalation of another branch stays", () => {
  const { team, lead, work } = running({ both: { parallel: { a: { role: "writer" }, b: { approval: "Go?" } } } });
  work("writer", "a");
  team.human.respond("reject", team.request.id);
  reopen(lead, "a");
  expect([team.task.state, team.request.kind]).toEqual(["escalated", "escalation"]);
});

test("nobody can go forward that way, and no other role can go back", () => {
  const { team, lead } = planned({ rest: { build: { role: "writer" }, ship: { role: "writer" } } });
  expect([reopen(lead, "ship").code, reopen(team.human, "ship").code]).toEqual(["step-not-ready", "step-not-ready"]);
  expect(reopen(lead.start("writer", "build")).code).toBe("lead-only");
  expect(team.phases).toMatchObject({ plan: "done", ship: "waiting" });
});

test("a step that a branch passed over cannot be reopened, and a loop only as a whole", () => {
  const { team, lead, work } = running({
    choose: { if: true, then: "loop" },
    other: { role: "writer" },
    loop: { each: [1, 2], do: { role: "writer" } },
  });
  work("writer", "loop[0]");
  expect(reopen(lead, "other").code).toBe("step-not-ready");
  expect(reopen(lead, "loop[0]").message).toContain("reopen loop.");
  reopen(lead, "loop");
  expect(team.phases).toMatchObject({ "loop[0]": "ready", "loop[1]": "waiting" });
});

test.each(["/task reopen plan Use files instead.", "/task Reopen T001 plan: Use files instead."])("%s", (line) => {
  const { team } = planned();
  typed(team, "/task resume T001");
  typed(team, line);
  expect(team.main("claude-code:one").start("writer", "plan").prompt).toContain(
    "The user sent the task back to step plan: Use files instead.",
  );
});

test("the command line reopens a step", () => {
  const { team } = planned();
  expect(team.shim("step", "reopen", "T001", "--step", "plan", "--reason", "Use files.").ok).toBe(true);
  expect(team.phases.plan).toBe("ready");
});

test("refusals name the move that the user wants", () => {
  const { team, lead } = planned({ rest: { build: { role: "checker" } } });
  expect(lead.start("writer", "plan").message).toContain("call step_reopen");
  expect(lead.call("step_assign", { step: "again", role: "writer", brief: "Plan." }).message).toContain("step_reopen");
  expect(lead.call("task_create", { title: "Other" }).message).toMatch(/step_reopen.*`\/task pause`/);
  expect(lead.judge({ kind: "write", paths: [team.path("typo.md")] }).message).toContain("`/task pause`");
  team.human.pause();
  expect(lead.mayWrite(team.path("typo.md"))).toBe("allowed");
});

test("a rejected approval with no onFail goes back to the last work on retry, with the reason", () => {
  const { team, lead, work } = planned({ rest: { build: { role: "writer" }, release: { approval: "Release?" } } });
  work("writer", "build");
  team.human.respond("reject", team.request.id, "It logs passwords");
  expect(team.request.text).toContain("It logs passwords. `retry` sends the work back to step build");
  team.answer("retry");
  expect(team.phases).toMatchObject({ plan: "done", build: "ready", release: "waiting" });
  expect(lead.start("writer", "build").prompt).toContain("It logs passwords");
});

test("the lead cannot ask for a second verdict on work that was rejected, though the user can", () => {
  const { team, lead, work } = running({
    review: { role: "checker", reviews: "changes", onFail: "repair", next: "end" },
    repair: { role: "writer", next: "review" },
  });
  work("checker", "review", { verdict: "reject" });
  expect([reopen(lead, "review").code, reopen(team.human, "review").code]).toEqual(["human-only", undefined]);
});
