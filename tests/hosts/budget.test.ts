/** Budgets on the real hosts. The scripted model reports one token in and one out for each request. */
import { expect, test } from "vitest";
import { Team } from "../support/team.ts";
import { Site } from "../support/unattended.ts";
import { hostProvider, putOnHost } from "./headless.ts";
import { Conversation, call, shell, tool } from "./hosts.ts";

const WAIT = { ...tool("wait_agent", { timeout_ms: 60_000 }), namespace: "collaboration" };

test.each(["claude-code", "codex", "opencode"])(
  "%s: a child is counted, and stopped at its step's budget",
  async (host) => {
    const files = {
      "rolepack.config.yaml": { pack: "./team", targets: [host] },
      "team/governance.yaml": { budget: { step: 6 } },
      "team/workflows/flow.yaml": { description: "A flow.", steps: { work: { role: "writer" } } },
    };
    const team = new Team("minimal", files, host).commit();
    const chat = new Conversation(team, host);
    let requests = 0;
    let heard = "";
    await chat.say("Begin.", function* () {
      yield call("task_create", { workflow: "flow" });
      yield chat.start(
        "writer",
        function* () {
          for (; requests < 10 && !heard.includes("[task-on-hold]"); requests++)
            heard = (yield shell("sleep 0.2")).text;
        },
        "Do step work.",
      );
      if (host === "codex") yield WAIT;
    });
    expect(heard).toContain("tokens, and its budget is 6");
    expect([3, 4]).toContain(requests);
    expect([team.task.state, team.phases.work]).toEqual(["escalated", "ready"]);
    const [lead, child] = team.receipt.usage;
    expect([lead.role, child.role, child.route]).toEqual(["lead", "writer", host]);
    // The child's last request, in which it reports, may not be on record when it stops.
    expect([requests, requests + 1]).toContain(child.input);
    expect(lead.input).toBeGreaterThan(0);
    expect(lead.input).toBeLessThan(6);
  },
);

test.each(["claude-code", "codex"])("%s: under run, a role is stopped in the middle of its step", async (host) => {
  const site = new Site(
    "minimal",
    { targets: [...new Set(["claude-code", host])], providers: { host: hostProvider(host) } },
    {
      "team/governance.yaml": { budget: { task: 6 } },
      "team/workflows/flow.yaml": { description: "A flow.", steps: { work: { role: "writer" } } },
    },
  );
  const conversation = await putOnHost(site, host);
  let requests = 0;
  conversation.model.lead(function* () {
    for (let heard = ""; requests < 10 && !heard.includes("[task-on-hold]"); requests++)
      heard = (yield shell("sleep 0.2")).text;
  });
  const { status, next } = await site.run("flow");
  expect([status, next[0]]).toEqual([3, expect.stringContaining("tokens, and its budget is 6")]);
  expect(requests).toBeLessThanOrEqual(5);
});
