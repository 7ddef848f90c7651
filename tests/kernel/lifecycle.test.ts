import { afterEach, describe, expect, test, vi } from "vitest";
import { role, running, Team } from "../support/team.ts";

afterEach(() => vi.useRealTimers());

/** A task with no workflow, in execution. */
function onTheSpot(level = 1, files = {}, title = "A task") {
  const team = new Team("minimal", files);
  const lead = team.main();
  lead.call("task_create", { title });
  lead.call("task_assess", { level });
  lead.call("task_move", { to: "in_execution" });
  const work = (step, name = "writer", fields = { brief: "Do it." }, args = {}) => {
    const assigned = lead.call("step_assign", { step, role: name, ...fields });
    return assigned.code ? assigned : lead.start(name, step).submit(step, args);
  };
  return { team, lead, work, complete: () => lead.call("task_move", { to: "completed" }) };
}

describe("states", () => {
  const EDGES = {
    created: ["assessed"],
    assessed: ["in_strategy", "in_execution", "in_debate"],
    in_strategy: ["in_execution", "completed", "blocked"],
    in_debate: ["in_execution", "completed", "blocked"],
    in_execution: ["completed", "blocked"],
    blocked: ["in_strategy", "in_execution"],
  };
  const ROUTES = {
    created: [],
    assessed: [],
    in_strategy: ["in_strategy"],
    in_debate: ["in_debate"],
    in_execution: ["in_execution"],
    blocked: ["in_execution", "blocked"],
  };

  test.each(Object.entries(EDGES))("%s has edges to %j, and may be escalated", (from, exits) => {
    const team = new Team("minimal");
    const reached = [...Object.keys(EDGES), "completed", "escalated"].filter((to) => {
      const { id: task } = team.human.call("task_create", { title: "x" }).task;
      if (from !== "created") team.human.call("task_assess", { task, level: 1 });
      for (const state of ROUTES[from]) team.human.call("task_move", { task, to: state });
      return team.human.call("task_move", { task, to }).code !== "move-invalid";
    });
    expect(reached.sort()).toEqual([...exits, "escalated"].sort());
  });

  test("a pack's own states, edges and guards hold", () => {
    const governance = {
      lifecycle: { states: ["in_qa"], edges: { in_execution: ["in_qa"], in_qa: ["completed"] } },
      guards: [
        { to: "in_qa", when: "task.level >= 1", require: "task.progress >= 50", message: "Get half way first." },
      ],
    };
    const { lead, work, complete } = onTheSpot(1, { "team/governance.yaml": governance });
    work("draft");
    expect(lead.call("task_move", { to: "in_qa" })).toMatchObject({
      code: "guard-unmet",
      message: expect.stringContaining("half way"),
    });
    lead.call("task_progress", { message: "Half.", percent: 50 });
    expect(lead.call("task_move", { to: "in_qa" }).task.state).toBe("in_qa");
    expect(complete().task).toMatchObject({ state: "completed", progress: 100 });
  });

  test("only a human lowers a level", () => {
    const { team, lead } = onTheSpot(3);
    expect(lead.call("task_assess", { level: 2 }).code).toBe("human-only");
    expect(lead.call("task_assess", { level: 4 }).task.level).toBe(4);
    expect(team.human.call("task_assess", { level: 1 }).task.level).toBe(1);
  });

  test("a level 3 workflow tells the lead what is missing, and completes once it is supplied", () => {
    const { team, lead, work } = running({ draft: { role: "writer" } }, { workflow: { level: 3 } });
    work("writer", "draft");
    expect(lead.call("task_status").next.join()).toMatch(/needs a decision.*needs an approving review/);
    lead.call("decision_record", { title: "How", options: ["a", "b"], chosen: "a", reason: "Cheaper." });
    lead.call("step_assign", { step: "check", role: "checker", reviews: "draft" });
    work("checker", "check", { verdict: "approve" });
    expect(team.task.state).toBe("completed");
  });

  test("a rejection stands until the role that made it approves", () => {
    const { lead, work, complete } = onTheSpot(1, { "team/roles/other.md": role({ tools: ["read"] }) });
    work("draft");
    expect(work("own", "writer", { reviews: "draft" }).code).toBe("self-review");
    work("check", "checker", { reviews: "draft" }, { verdict: "reject" });
    lead.start("writer").submit("draft");
    work("second", "other", { reviews: "draft" }, { verdict: "approve" });
    expect(complete().message).toContain("rejection of draft by checker still stands");
    lead.start("checker").submit("check", { verdict: "approve" });
    expect(complete().task.state).toBe("completed");
  });

  test("a workflow's order takes no step from the lead", () => {
    expect(
      running({ draft: { role: "writer" } }).lead.call("step_assign", { step: "x", role: "writer", brief: "x" }).code,
    ).toBe("assign-forbidden");
  });
});

test("an SLA makes a task overdue, then escalates it once, and waiting for a human does not count", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const { team } = running(
    { ok: { approval: "Go?" }, draft: { role: "writer" } },
    { governance: { sla: { 2: "30m" } } },
  );
  const after = (minutes) => {
    vi.advanceTimersByTime(minutes * 60_000);
    return [team.task.overdue, team.task.state];
  };
  expect(after(600)).toEqual([false, "in_execution"]);
  team.approve();
  expect(after(29)).toEqual([false, "in_execution"]);
  expect(after(2)).toEqual([true, "in_execution"]);
  expect(after(30)).toEqual([true, "escalated"]);
  team.answer("retry");
  expect(after(600)).toEqual([true, "in_execution"]);
});

describe("profiles of 3, 9 and 21 roles", () => {
  const names = Array.from({ length: 20 }, (_each, index) => `r${index + 1}`);
  const profiles = {
    daily: { roles: names.slice(0, 3), levels: [1, 2] },
    important: { roles: names.slice(0, 9), levels: 3 },
    full: { roles: "all", levels: 4, keywords: ["all hands", "全员"] },
  };
  const files = {
    "team/pack.yaml": { name: "big", version: "1", description: "Big.", lead: "lead", profiles },
    ...Object.fromEntries(names.map((name) => [`team/roles/${name}.md`, role({ tools: ["read"] })])),
  };
  const staffed = (lead) => names.filter((name) => !lead.start(name).code).length;

  test.each([
    [1, "Fix a typo", 3],
    [3, "Choose a market", 9],
    [4, "Sell the company", 20],
    [1, "ALL HANDS on this", 20],
    [1, "请全员参与", 20],
  ])("level %i and the title %j staff %i roles besides the lead", (level, title, count) => {
    expect(staffed(onTheSpot(level, files, title).lead)).toBe(count);
  });

  test("an explicit choice outranks level and keyword, and binds assignments too", () => {
    const { lead, work } = onTheSpot(4, files, "all hands");
    lead.call("task_assess", { profile: "daily" });
    expect(staffed(lead)).toBe(3);
    expect([work("a", "r4").code, work("a", "r3").code]).toEqual(["not-staffed", undefined]);
  });
});

describe("risks", () => {
  const record = (lead, probability, impact) =>
    lead.call("risk_record", { title: "It breaks.", probability, impact }).risk;

  test("the 5 by 5 table", () => {
    const { lead } = onTheSpot();
    const scores = [1, 2, 3, 4, 5];
    expect(
      scores.map((probability) => scores.map((impact) => record(lead, probability, impact).level).join("")),
    ).toEqual(["11112", "11223", "12234", "12344", "23445"]);
  });

  test("level 3 needs a mitigation, level 4 a human's acceptance, and level 5 must come down", () => {
    const { team, lead, work, complete } = onTheSpot();
    work("draft");
    for (const [probability, impact] of [
      [3, 4],
      [4, 4],
      [5, 5],
    ])
      record(lead, probability, impact);
    expect(complete().message).toMatch(/R001 is level 3.*R002 is level 4.*R003 is level 5/);
    expect(lead.call("risk_update", { risk: "R003", impact: 1 }).code).toBe("human-only");
    expect(lead.call("risk_update", { risk: "R003", status: "closed" }).code).toBe("human-only");
    expect(lead.respond("approve", "R002").code).toBe("human-only");
    expect(team.human.respond("approve", "R003").code).toBe("answer-invalid");
    lead.call("risk_update", { risk: "R001", mitigation: "Back up first." });
    team.human.respond("approve", "R002");
    expect(complete().code).toBe("guard-unmet");
    team.human.call("risk_update", { risk: "R003", impact: 1 });
    expect(complete().task.state).toBe("completed");
    expect(team.receipt.risks).toHaveLength(3);
  });

  test("raising an accepted risk asks the human again", () => {
    const { team, lead, work, complete } = onTheSpot();
    work("draft");
    record(lead, 4, 4);
    team.approve();
    lead.call("risk_update", { risk: "R001", impact: 5 });
    expect([complete().code, team.request.id]).toEqual(["guard-unmet", "R001"]);
  });
});

test("a refusal changes nothing but the record of the refusal", () => {
  const { team, lead, complete } = onTheSpot(3);
  const before = team.task;
  const codes = [
    complete(),
    lead.submit("nothing"),
    lead.call("step_assign", { step: "a", role: "ghost", brief: "x" }),
  ].map(({ code }) => code);
  expect(codes).toEqual(["guard-unmet", "step-unknown", "role-unknown"]);
  expect(team.task).toEqual(before);
  expect(team.receipt.refusals.map(({ code }) => code)).toEqual(codes);
});
