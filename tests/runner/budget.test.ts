/** Token budgets, on a model API. */
import { describe, expect, test } from "vitest";
import { compile, explain } from "../../index.ts";
import { bench, READ, rewritten, using } from "../support/model-api.ts";
import { Site, submit } from "../support/unattended.ts";

describe("a budget", () => {
  const governed = (governance) => ({ "team/governance.yaml": governance });

  test("for a step stops its role at the limit, until a human raises it", async () => {
    const play = (turn) => using(400, turns.length < 5 ? READ : submit(turn));
    const { site, turns, run, resume } = await bench(play, { files: governed({ budget: { step: "1k" } }) });
    expect(await run()).toContain("Step work has used 1,200 tokens, and its budget is 1,000.");
    expect(await resume()).toContain("1,200");
    expect([turns.length, site.state.steps[0].interruptions]).toEqual([3, 0]);
    expect(site.answer("1200").code).toBe("answer-invalid");
    site.answer("5k");
    expect([await resume(), site.task.tokens]).toEqual(["completed", 2000]);
  });

  test("for a task takes the finished step, and starts no other", async () => {
    const steps = Object.fromEntries(["a", "b", "c", "d", "e"].map((id) => [id, { role: "writer" }]));
    const { site, run, resume } = await bench((turn) => using(600, submit(turn)), {
      steps,
      files: governed({ budget: { task: 1000 } }),
    });
    expect(await run()).toContain("T001 has used 1,200 tokens");
    expect(site.phases).toMatchObject({ b: "done", c: "ready" });
    site.answer("retry");
    expect(await resume()).toContain("2,400 tokens, and its budget is 2,200");
    site.answer("override");
    expect(await resume()).toBe("completed");
  });

  test.each([
    [499, "completed"],
    [500, "Too dear."],
  ])("a guard sees the last request too: %i", async (tokens, outcome) => {
    const guards = [{ to: "completed", require: "task.tokensKnown && task.tokens < 500", message: "Too dear." }];
    const { run } = await bench((turn) => (turn.step ? using(tokens, submit(turn)) : undefined), {
      files: governed({ guards }),
    });
    expect(await run()).toContain(outcome);
  });

  test("explain says where it cannot hold, and a wrong amount is an error", () => {
    const site = (step) => new Site("minimal", {}, governed({ budget: { step } }));
    const { rules } = explain(compile(site("1.5M").root).ir, ["codex", "cursor", "gemini-cli"]);
    expect(rules.at(-1)).toMatchObject({
      rule: expect.stringMatching(
        /1,500,000 tokens for a step .cannot hold in chats on cursor, gemini-cli.*between steps/,
      ),
      enforcedBy: { codex: "shim", cursor: "prompt" },
    });
    for (const wrong of [0, "0k", "1.500", "lots"]) expect(() => site(wrong)).toThrow(/governance.yaml:2:.*500k/s);
  });

  test("counts what was reported, while the total stays unknown", async () => {
    const silent = rewritten(READ, (key, value) => (key === "usage" ? undefined : value));
    const { site, run } = await bench(({ n }) => (n === 0 ? silent : using(600, READ)), {
      files: governed({ budget: { step: 1000 } }),
    });
    expect(await run()).toContain("1,200");
    expect([site.task.tokensKnown, site.receipt.usage[0].input]).toEqual([false, null]);
  });
});
