import { describe, expect, test } from "vitest";
import { running } from "../support/team.ts";

const write = { role: "writer", brief: "Write." };
const review = (step, rest = {}) => ({ role: "checker", reviews: step, ...rest });
const score = { role: "checker", output: { score: { type: "integer" } } };

describe("branches and loops", () => {
  test.each([
    [79, { high: "skipped", low: "ready" }],
    [80, { high: "ready", low: "waiting" }],
  ])("a score of %i takes its branch, with integer arithmetic", (value, expected) => {
    const gate = { if: "steps.rate.score + 1 > 80", then: "high", else: "low" };
    const { team, work } = running({ rate: score, gate, high: { ...write, next: "end" }, low: write });
    work("checker", "rate", { output: { score: value } });
    expect(team.phases).toMatchObject(expected);
  });

  test("typed output is refused unless it fits, and the step stays with its owner", () => {
    const { team, lead } = running({ rate: score });
    const checker = lead.start("checker");
    for (const output of [{}, { score: "9" }, { score: 1.5 }, { score: 1, more: 2 }]) {
      expect(checker.submit("rate", { output }).code).toBe("output-invalid");
    }
    expect(team.phases.rate).toBe("running");
    expect(checker.submit("rate", { output: '{"score":9}' }).task.state).toBe("completed");
  });

  test("each runs its rounds in turn, and its output is their list", () => {
    const steps = {
      scores: { each: "input.names", do: { ...score, brief: `Rate \${{ item }}.` } },
      sum: { ...write, brief: `Got \${{ steps.scores.map(s, s.score) }}.` },
    };
    const workflow = { input: { names: { type: "array", items: { type: "string" } } } };
    const { team, lead, work } = running(steps, { workflow, input: { names: ["a", `\${{ 1 + 1 }}`] } });
    expect(team.phases).toMatchObject({ "scores[0]": "ready", "scores[1]": "waiting" });
    work("checker", "scores[0]", { output: { score: 3 } });
    const second = lead.start("checker");
    expect(second.prompt).toContain(`Rate \${{ 1 + 1 }}.`);
    second.submit("scores[1]", { output: { score: 4 } });
    expect(lead.start("writer").prompt).toContain("Got [3,4].");
  });

  test("an empty list is no round at all", () => {
    expect(running({ none: { each: "[]", do: write }, last: write }).team.phases).toEqual({
      none: "done",
      last: "ready",
    });
  });

  test.each([
    [[1, 9], "completed"],
    [[1, 2], "escalated"],
  ])("while with the scores %j ends %s", (scores, state) => {
    const { team, work } = running({ polish: { while: "!steps.polish.exists(s, s.score > 5)", max: 2, do: score } });
    for (const [round, value] of scores.entries()) work("checker", `polish[${round}]`, { output: { score: value } });
    expect(team.task.state).toBe(state);
  });

  test("an expression that fails at run time escalates, and takes neither branch", () => {
    const { team, work } = running({ rate: score, odd: { if: "10 / steps.rate.score > 1", else: "end" }, last: write });
    work("checker", "rate", { output: { score: 0 } });
    expect([team.task.state, team.phases.last]).toEqual(["escalated", "waiting"]);
  });
});

test("parallel steps are joined when all are done, up to maxConcurrent at once", () => {
  const steps = { both: { parallel: { left: write, right: { role: "checker" } } }, last: write };
  const { team, lead, work } = running(steps, { governance: { maxConcurrent: 1 } });
  const left = lead.start("writer");
  expect(lead.start("checker").code).toBe("too-many-running");
  left.submit("left");
  expect(team.phases).toMatchObject({ both: "running", last: "waiting" });
  work("checker", "right");
  expect(team.phases).toMatchObject({ both: "done", last: "ready" });
});

test("a nested workflow has its own input and names, and a running task keeps the one it began with", () => {
  const inner = {
    description: "Inner.",
    input: { n: { type: "integer" } },
    steps: { rate: { ...score, brief: `N is \${{ input.n }}.` } },
  };
  const steps = {
    first: write,
    fix: { workflow: "inner", with: { n: `\${{ 2 + 3 }}` } },
    last: { ...write, brief: `\${{ steps.fix.rate.score }} points` },
  };
  const { team, lead, work } = running(steps, { files: { "team/workflows/inner.yaml": inner } });
  team.edit("team/workflows/inner.yaml", "N is", "Changed to").build();
  work("writer", "first");
  const checker = team.main().start("checker");
  expect(checker.prompt).toContain("N is 5.");
  checker.submit("fix/rate", { output: { score: 7 } });
  expect(lead.start("writer").prompt).toContain("7 points");
});

describe("reviews and attempts", () => {
  test("a rejection resets the work and all later steps, and hands over the reasons", () => {
    const { team, lead, work } = running({
      draft: write,
      early: review("draft"),
      ok: { approval: "Go?" },
      late: review("draft"),
    });
    work("writer", "draft");
    work("checker", "early", { verdict: "approve" });
    team.approve();
    work("checker", "late", { verdict: "reject", summary: "Too short." });
    expect(team.phases).toEqual({ draft: "ready", early: "waiting", ok: "waiting", late: "waiting" });
    expect(team.task.approvals).toMatchObject([{ status: "void" }]);
    expect(lead.start("writer").prompt).toContain("Too short.");
  });

  test("an advisory rejection is recorded as dissent, and the work goes on", () => {
    const { team, work } = running({ draft: write, advice: review("draft", { advisory: true }) });
    work("writer", "draft");
    work("checker", "advice", { verdict: "reject", summary: "I doubt it." });
    expect(team.receipt).toMatchObject({ status: "verified", dissent: [{ role: "checker", why: "I doubt it." }] });
  });

  function exhausted() {
    const task = running({ draft: { ...write, attempts: 2 }, check: review("draft") });
    for (const _round of [1, 2]) {
      task.work("writer", "draft");
      task.work("checker", "check", { verdict: "reject" });
    }
    expect(task.team.task.state).toBe("escalated");
    return task;
  }

  test("spent attempts escalate, and only a human ends that", () => {
    const { team, lead } = exhausted();
    expect(lead.call("task_move", { to: "in_execution" }).code).toBe("task-on-hold");
    expect(lead.respond("answer", team.request.id, "override").code).toBe("human-only");
    expect(team.approve().code).toBe("answer-invalid");
    team.answer("retry");
    expect([team.task.state, team.phases.draft]).toEqual(["in_execution", "ready"]);
  });

  test("an override goes on, and shows on the receipt", () => {
    const { team } = exhausted();
    team.answer("override");
    expect(team.receipt).toMatchObject({ task: { state: "completed" }, overrides: ["check"] });
  });

  test("interruptions spend no attempt, and five in a row escalate", () => {
    const { team, lead } = running({ draft: { ...write, attempts: 1 } });
    for (let count = 0; count < 4; count++) lead.start("writer").end();
    expect(team.task.state).toBe("in_execution");
    lead.start("writer").end();
    expect(team.task.state).toBe("escalated");
  });
});

describe("commands", () => {
  test("a failure follows onFail with its output, and escalates without one", () => {
    const { team, lead, work } = running({
      draft: write,
      test: { run: "make", onFail: "draft" },
      lint: { run: "make lint" },
    });
    work("writer", "draft");
    lead.runLine(2, "no rule\n");
    const writer = lead.start("writer");
    expect(writer.prompt).toMatch(/exit status 2.*no rule/s);
    writer.submit("draft");
    lead.runLine(0);
    lead.runLine(1);
    expect(team.task.state).toBe("escalated");
  });

  test.each([
    [false, "escalated"],
    [true, "in_execution"],
  ])("an interrupted command with idempotent: %s leaves the task %s", (idempotent, state) => {
    const { team, lead } = running({ deploy: { run: "make", idempotent } });
    lead.runLine(undefined);
    expect(team.task.state).toBe(state);
  });

  test("values reach a command only through env, as text, and its JSON is its output", () => {
    const count = {
      run: `printf '{"text":"%s"}' "$GOAL"`,
      env: { GOAL: `\${{ input.goal }}` },
      output: { text: { type: "string" } },
    };
    const goal = "'; touch pwned; echo $(touch pwned) '";
    const { team, lead } = running(
      { count, last: { ...write, brief: `<\${{ steps.count.text }}>` } },
      { workflow: { input: { goal: { type: "string" } } }, input: { goal } },
    );
    expect(lead.runLineForReal().code).toBeUndefined();
    expect(team.has("pwned")).toBe(false);
    expect(lead.start("writer").prompt).toContain(`<${goal}>`);
  });
});

describe("the human's steps", () => {
  test("ask takes only one of its choices", () => {
    const { team, lead } = running({
      pick: { ask: "Which?", choices: ["red", "blue"] },
      last: { ...write, brief: `Use \${{ steps.pick.choice }}.` },
    });
    expect(team.answer("green").code).toBe("answer-invalid");
    team.answer("Blue");
    expect(lead.start("writer").prompt).toContain("Use blue.");
    expect(team.human.respond("answer", "A001", "red").code).toBe("request-closed");
  });

  test("an approval is void when its files change, before or after the answer", () => {
    const { team } = running({ ok: { approval: "Go?", files: ["*.txt"] }, last: write }, { files: { "a.txt": "one" } });
    expect(team.request).toMatchObject({ id: "A001", files: ["a.txt"] });
    team.write("a.txt", "two");
    expect(team.human.respond("approve", "A001").code).toBe("request-closed");
    team.approve();
    expect(team.phases).toEqual({ ok: "done", last: "ready" });
    team.write("b.txt", "new");
    expect(team.phases).toEqual({ ok: "blocked", last: "waiting" });
  });

  test("an approval that grants a gate passes it once", () => {
    const governance = { gates: { publish: { commands: ["git push"] } } };
    const { team, lead } = running({ ok: { approval: "Push?", grants: "publish" }, push: write }, { governance });
    team.approve();
    const writer = lead.start("writer");
    expect([writer.mayRun("git push"), writer.mayRun("git push")]).toEqual(["allowed", "gate"]);
  });

  test.each([
    [{ onFail: "draft" }, "in_execution"],
    [{}, "escalated"],
  ])("a rejected approval with %j leaves the task %s", (rest, state) => {
    const { team, work } = running({ draft: write, ok: { approval: "Go?", ...rest } });
    work("writer", "draft");
    team.human.respond("reject", "A001", "Not yet.");
    expect(team.task.state).toBe(state);
  });

  test("a blocked owner's question parks the step, and the answer reaches the next packet", () => {
    const { team, lead } = running({ draft: write });
    lead.start("writer").call("step_submit", { step: "draft", blocked: "Which port?" });
    expect([team.phases.draft, lead.start("writer").code]).toEqual(["blocked", "step-not-ready"]);
    team.answer("8080");
    expect(lead.start("writer").prompt).toMatch(/Which port\?.*8080/);
  });
});

test("a step's model category outranks its role's", () => {
  const files = {
    "rolepack.config.yaml": {
      pack: "./team",
      targets: ["claude-code"],
      models: { deep: { "claude-code": "opus" }, quick: { "claude-code": "haiku" } },
    },
  };
  const { lead } = running(
    { one: write, two: { ...write, model: "deep" } },
    { files: { ...files, "team/roles/writer.md": "---\ndescription: W.\nmodel: quick\n---\n" } },
  );
  const first = lead.start("writer");
  first.submit("one");
  expect([first.model, lead.start("writer").model]).toEqual(["haiku", "opus"]);
});
