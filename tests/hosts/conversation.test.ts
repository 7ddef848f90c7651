import { describe, expect, test } from "vitest";
import { phases } from "../support/project.ts";
import { Conversation, call, lineIn, REAL_HOSTS, shell, shipProject } from "./hosts.ts";

const FILES = {
  "team/workflows/small.yaml": `description: Plan and test.
steps:
  plan: { role: planner, brief: Plan the login. }
  test: { run: npm test, onFail: plan }
`,
};

describe.each(REAL_HOSTS)("%s", (target) => {
  test("gives each agent its own text, runs a command as written, and tells the lead its receipt", async () => {
    const project = shipProject("project", FILES);
    const chat = new Conversation(project, target);
    const plan = (heard) =>
      chat.start("planner", function* ({ raw, tools }) {
        expect(raw).toContain(heard);
        expect(raw).not.toContain("You are the lead");
        // Codex and OpenClaw offer tools through a wrapper, so their requests do not list them.
        if (target !== "codex" && target !== "openclaw") {
          expect(tools.join()).toContain("step_submit");
          expect(tools.join()).not.toMatch(/task_create|step_reopen|risk_record/);
        }
        yield call("step_submit", { step: "plan", summary: "Planned." });
      });
    function* runTest() {
      const status = yield call("task_status");
      const line = lineIn(status.text);
      expect(line).toMatch(target === "codex" ? /rolepack-exit/ : /^npm test$/);
      return yield shell(line);
    }

    await chat.say("Do the small thing.", function* () {
      expect((yield call("task_create", { workflow: "small" })).request.raw).toContain("You are the lead");
      yield plan("Plan the login.");
      yield call("step_reopen", { step: "plan", reason: "Use passkeys." });
      yield plan("Use passkeys.");
      yield* runTest();
      expect(phases(project.cli("task", "status", "T001").task)).toEqual({ plan: "ready", test: "waiting" });
      project.write("src/login.js", "");
      yield plan("failed with exit status 1");
      yield* runTest();
      expect((yield call("task_status", { receipt: true })).text).toContain("Calls made");
    });
    expect(project.cli("task", "status", "T001").task.state).toBe("completed");
  });
});

test("Claude Code sends the lead back to ready work once, without the hook's command line", async () => {
  const chat = new Conversation(shipProject("project", FILES));
  await chat.say("/small", function* () {
    const { text } = yield undefined;
    expect(text).toContain("Work is ready");
    expect(text).not.toContain("node -e");
  });
});
