/** A child's final report hands its step in, on each host whose hook reads it. */
import { expect, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
import { Team } from "../support/team.ts";
import { Conversation, call, handInLineIn, refused, tool } from "./hosts.ts";

const WAIT = { ...tool("wait_agent", { timeout_ms: 60_000 }), namespace: "collaboration" };
const READERS = TARGETS.filter(({ policy }) => policy.readsReports).map(({ name }) => [name, undefined]);
const REASONS = `${"The plan is sound. ".repeat(1500)}That is all.`;

test.each([...READERS, ["claude-code", "auto"]])(
  "%s, mode %s: a report is refused as a call would be, and is then taken whole",
  async (host, mode) => {
    const steps = { plan: { role: "planner", produces: ["plans/*.md"] }, check: { role: "reviewer", reviews: "plan" } };
    const files = {
      "rolepack.config.yaml": { pack: "./team", targets: [host] },
      "team/workflows/flow.yaml": { description: "A flow.", steps },
    };
    const team = new Team("ship", files, host).commit();
    const chat = new Conversation(team, host);
    function* planner({ raw }) {
      const report = `See plans/a.md.\n\n${handInLineIn(raw)}`;
      chat.model.lastWords = report;
      const { request } = yield;
      refused({ text: request.news }, "step-incomplete");
      yield chat.write("plans/a.md");
      if (mode === "auto") yield tool("SubagentHandback", { message: report });
    }
    // It makes no call at all, so its report is the first that the hook sees of it.
    function* reviewer({ raw }) {
      yield* [];
      chat.model.lastWords = `${REASONS}\n**${handInLineIn(raw, "approve")}**`;
    }
    const script = function* () {
      yield call("task_create", { workflow: "flow" });
      for (const move of [chat.start("planner", planner), chat.start("reviewer", reviewer)]) {
        yield move;
        if (host === "codex") yield WAIT;
      }
    };
    await chat.say("Begin.", script, { mode });
    expect(team.state.steps.map(({ result }) => result?.summary)).toEqual(["See plans/a.md.", REASONS]);
    expect(team.receipt.status).toBe(host === "gemini-cli" ? "pending" : "verified");
  },
);
