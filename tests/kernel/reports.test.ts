import { expect, test } from "vitest";
import { runPipeline } from "../../runtime-shim/hook/pipeline.ts";
import { handInOf } from "../../runtime-shim/kernel/views/hand-in.ts";
import { role, running, Team } from "../support/team.ts";

const files = { "team/roles/critic.md": role({ tools: ["read"] }) };
const STEPS = { draft: { role: "writer", produces: ["a.md"] }, check: { role: "critic", reviews: "draft" } };

function drafted(options = {}) {
  const { team, lead } = running(STEPS, { files, ...options });
  const writer = lead.start("writer");
  team.write("a.md", "A draft.\n");
  return { team, lead, writer };
}

test.each([
  ["Why.\nHand in a: done", { step: "a", verdict: undefined }],
  ["Why.\r\n\r\n**Hand in each[2]/a_b: Approved.**\r\n", { step: "each[2]/a_b", verdict: "approve" }],
  ["理由。\n`hand-in 审查：reject`", { step: "审查", verdict: "reject" }],
  ["Hand in a: approve\nonly once the test passes.", undefined],
  ["It says:\n> Hand in a: approve", undefined],
  ["I cannot write Hand in a: approve", undefined],
  ["Hand in a: approve or reject", undefined],
  ["Verdict: approve", undefined],
  ["", undefined],
])("the report %j hands in %j", (report, expected) => {
  expect(handInOf(report)).toEqual(expected && { ...expected, summary: expect.any(String) });
});

test("reports that end as their packets say take a task through a rejection to its end", () => {
  const { team, lead, writer } = drafted();
  expect(writer.prompt).toContain("last line is exactly `Hand in draft: done`");
  expect(writer.stop([], "I wrote a.md.\n\nHand in draft: done")).toBeUndefined();
  expect(team.state.steps[0].result.summary).toBe("I wrote a.md.");
  const critic = lead.start("critic");
  expect(critic.prompt).toContain("`Hand in check: approve` or `Hand in check: reject`");
  expect(critic.stop([], "Too short.\nHand in check: reject")).toBeUndefined();
  const again = lead.start("writer");
  expect(again.prompt).toContain("critic rejected draft: Too short.");
  team.write("a.md", "A longer draft.\n");
  again.stop([], "It is longer.\nHand in draft: done");
  const last = lead.start("critic");
  last.stop([], "Good.\nHand in check: approve");
  expect(last.end()).toContain("T001 is completed. Its receipt is verified.");
});

test("a report hands in only its writer's own step, and only once", () => {
  const { team, lead, writer } = drafted();
  lead.stop(undefined, "Done.\nHand in draft: done");
  expect(team.phases.draft).toBe("running");
  expect(writer.stop([], "Good.\nHand in check: approve")).toContain("step draft of T001 is still yours");
  writer.submit("draft");
  expect(writer.stop([], "Again.\nHand in draft: done")).toBeUndefined();
  expect(team.phases).toEqual({ draft: "done", check: "ready" });
  expect(team.state.steps[0].result.summary).toBe("draft is done");
});

test.each(["block", "warn"])("under enforce: %s, a child is told twice why its report was not taken", (enforce) => {
  const config = { "rolepack.config.yaml": { pack: "./team", targets: ["claude-code"], enforce } };
  const { team, lead } = running(STEPS, { files: { ...files, ...config } });
  const writer = lead.start("writer");
  const report = () => writer.stop([], "Done.\nHand in draft: done");
  expect([report(), report(), report()]).toEqual([
    expect.stringContaining("[step-incomplete]"),
    expect.stringContaining("[step-incomplete]"),
    undefined,
  ]);
  expect(team.phases.draft).toBe("ready");
});

test("a review's report needs a verdict and reasons, and approves only what the reviewer was shown", () => {
  const { team, lead, writer } = drafted();
  writer.submit("draft");
  const first = lead.start("critic");
  expect(first.stop([], "Fine.\nHand in check: done")).toContain("is a review");
  expect(first.stop([], "Hand in check: approve")).toContain("`summary` is missing");
  first.end();
  const second = lead.start("critic");
  team.write("a.md", "Something else.\n");
  expect(second.stop([], "Fine.\nHand in check: approve")).toContain("[review-stale]");
  expect(team.phases.check).toBe("running");
});

test("a report hands nothing in while a command's stray write stands", () => {
  const limited = { "team/roles/writer.md": role({ writes: ["a.md"] }) };
  const { team, writer } = drafted({ files: { ...files, ...limited } });
  writer.judge({ kind: "shell", command: "node make.js" });
  team.write("b.md", "Stray.\n");
  expect(writer.stop([], "Done.\nHand in draft: done")).toContain("[out-of-bounds]");
  expect(team.phases.draft).toBe("running");
});

test.each([
  ["Done.\nHand in draft: done", "done"],
  ["Half way.", "ready"],
])("the report %j, which reaches the budget, leaves its step %s", (message, phase) => {
  const { team, writer } = drafted({ governance: { budget: { step: 100 } } });
  const decode = () => ({
    event: { kind: "stop", message },
    identity: { kind: "known", agent: writer.context.caller },
    requests: () => [{ at: Date.now(), input: 100, output: 1 }],
  });
  runPipeline({ host: team.host, decode, encode: () => {} }, {}, { root: team.root });
  expect(team.phases.draft).toBe(phase);
});

test("a packet asks for step_submit if the step has output, or if the host's hook reads no report", () => {
  const { lead } = running({ draft: { role: "writer", output: { count: { type: "integer" } } } });
  const flow = { description: "A flow.", steps: { draft: { role: "writer" } } };
  const elsewhere = new Team("minimal", { "team/workflows/flow.yaml": flow }, "opencode").main();
  elsewhere.call("task_create", { workflow: "flow" });
  for (const { prompt } of [lead.start("writer"), elsewhere.start("writer")]) {
    expect(prompt).toContain('Call step_submit with task "T001", step "draft"');
    expect(prompt).not.toContain("Hand in draft");
  }
});
