import { expect, test } from "vitest";
import { build } from "../../index.ts";
import { claudeCommand, claudeHook, codeIn, payload, runHook, startHook, typed } from "../support/hooks.ts";
import { builtProject, pending, phases } from "../support/project.ts";

const ship = (name = undefined) => builtProject("ship", {}, name);
const status = (project) => project.cli("task", "status", "T001").task;
const bash = (project, command, changes = {}, env = {}) =>
  claudeHook(project, "PreToolUse.main-bash", { tool_input: { command }, ...changes }, env);

test.each([
  ["PreToolUse.main-bash", "allowed", "allowed"],
  ["PreToolUse.main-delegate", "allowed", "allowed"],
  ["PreToolUse.monitor", "allowed", "allowed"],
  ["PreToolUse.plugin-subagent", "allowed", "allowed"],
  ["PreToolUse.subagent-delegate", "allowed", "allowed"],
  ["PreToolUse.skill", "allowed", "allowed"],
  ["PreToolUse.subagent-write", "allowed", "outside-agent"],
  ["PreToolUse.subagent-mcp", "allowed", "outside-agent"],
  ["PreToolUse.workflow", "allowed", "delegate-limit"],
  ["PreToolUse.send-message", "allowed", "delegate-limit"],
  ["PreToolUse.cron-create", "allowed", "tool-limit"],
  ["PreToolUse.schedule-wakeup", "allowed", "tool-limit"],
])("%s is %s with no task, and %s in one", (name, outside, inside) => {
  const project = ship();
  const before = claudeHook(project, name);
  expect([codeIn(before), before.status, before.stdout]).toEqual([outside, 0, ""]);
  typed(project, "/ship add login");
  const during = claudeHook(project, name);
  expect([codeIn(during), during.status]).toEqual([inside, inside === "allowed" ? 0 : 2]);
});

test("a scheduled /approve approves nothing, and a typed one does", () => {
  const project = ship();
  expect(codeIn(bash(project, "git push"))).toBe("gate");
  claudeHook(project, "UserPromptSubmit.scheduled-command", { prompt: "/approve A001" });
  typed(project, "/approve A001", { agent_id: "a1", agent_type: "builder" });
  expect(pending(project.cli("task", "list"))).toEqual(["A001"]);
  typed(project, "/approve A001");
  expect(codeIn(bash(project, "git push"))).toBe("allowed");
});

test("a gate uses the host's dialog only when a person attends", () => {
  const project = ship();
  const attended = { CLAUDE_CODE_SESSION_ATTENDED: "1" };
  expect(bash(project, "git push", {}, attended).output.hookSpecificOutput.permissionDecision).toBe("ask");
  const unasked = bash(project, "git push", { permission_mode: "dontAsk", tool_use_id: "two" }, attended);
  expect(unasked.output.hookSpecificOutput.permissionDecision).toBe("deny");
});

test("a background child keeps its step through the lead's stop and a compaction, until its notification", () => {
  const project = ship();
  typed(project, "/ship add login");
  const started = claudeHook(project, "PreToolUse.main-delegate", {
    tool_input: { subagent_type: "Planner", prompt: "go" },
  });
  expect(started.output.hookSpecificOutput.updatedInput).toMatchObject({ subagent_type: "planner", model: "opus" });
  claudeHook(project, "PostToolUse.delegate-background", { tool_use_id: "toolu_0003" });
  expect(claudeHook(project, "Stop.background-running").stdout).toBe("");
  claudeHook(project, "SubagentStop.compaction");
  expect(phases(status(project)).plan).toBe("running");
  claudeHook(project, "UserPromptSubmit.task-notification");
  expect(phases(status(project)).plan).toBe("ready");
  expect(claudeHook(project, "Stop").output.hookSpecificOutput.additionalContext).toContain("Work is ready");
});

test("hooks cannot be switched off during a task", () => {
  const project = ship().write(".claude/settings.local.json", '{ "disableAllHooks": true }');
  expect(claudeHook(project, "ConfigChange").stdout).toBe("");
  typed(project, "/ship add login");
  expect(claudeHook(project, "ConfigChange").output.decision).toBe("block");
});

test("of two conversations, only the one with the task is bound", () => {
  const project = ship();
  typed(project, "/ship add login");
  expect(codeIn(bash(project, "touch a"))).toBe("not-step-owner");
  expect(codeIn(bash(project, "touch a", { session_id: "two" }))).toBe("allowed");
  const greeting = claudeHook(project, "SessionStart.startup", { session_id: "two" });
  expect(greeting.output.hookSpecificOutput.additionalContext).toContain("T001 (in_execution) is open");
});

test.each([
  ["the shim is missing", (project) => project.remove(".rolepack/shim.cjs")],
  ["the shim is empty", (project) => project.write(".rolepack/shim.cjs", "")],
  ["the shim throws", (project) => project.write(".rolepack/shim.cjs", "throw new Error()")],
  [
    "the shim is cut short",
    (project) => project.write(".rolepack/shim.cjs", project.read(".rolepack/shim.cjs").slice(0, 999)),
  ],
  ["a part is missing", (project) => project.remove(".rolepack/parts/shell.cjs")],
  ["the policy is missing", (project) => project.remove(".rolepack/policy.json")],
  ["the policy is not JSON", (project) => project.write(".rolepack/policy.json", "{")],
  ["the whole folder is gone", (project) => project.remove(".rolepack")],
])("when %s the call is refused, and the named repair works", (_name, damage) => {
  const project = ship();
  damage(project);
  const answer = bash(project, "ls");
  expect([answer.status, codeIn(answer)]).toEqual([2, "cannot-decide"]);
  expect(answer.stderr).toContain("rolepack build --force");
  expect(bash(project.build({ force: true }), "ls").status).toBe(0);
});

test("a hook that hangs is timed out by the host, which then blocks", () => {
  const [{ hooks }] = JSON.parse(ship().read(".claude/settings.json")).hooks.PreToolUse;
  expect(hooks).toMatchObject([{ onFailure: "block", timeout: 30 }]);
});

test.each([
  "",
  "{",
  "null",
  "[]",
  '{"hook_event_name":"PreToolUse"}',
  '{"hook_event_name":"PreToolUse","session_id":"a","tool_name":"Write"}',
])("the input %j is refused", (input) => {
  const project = ship();
  const answer = runHook(claudeCommand(project), input, project.root);
  expect([answer.status, codeIn(answer)]).toEqual([2, "cannot-decide"]);
});

test.each(["my project", "back\\slash", "it's $HOME"])(
  "hooks run in a project named %j, from a subfolder too",
  (name) => {
    const project = ship(name).write("apps/api/index.js", "");
    const write = (path) => {
      const input = payload(project, "claude-code/PreToolUse.subagent-write", {
        agent_type: "planner",
        tool_input: { file_path: project.path(path) },
      });
      return codeIn(
        runHook(claudeCommand(project), input, project.path("apps/api"), {
          CLAUDE_PROJECT_DIR: project.path("apps/api"),
        }),
      );
    };
    expect([write("plans/a.md"), write("apps/api/plans/a.md")]).toEqual(["allowed", "write-limit"]);
  },
);

test("a hook that is called in a loop during rebuilds never finds a file missing or half written", async () => {
  const project = ship();
  const command = claudeCommand(project);
  const input = payload(project, "claude-code/PreToolUse.main-bash", { tool_input: { command: "touch a" } });
  let waiting = true;
  const calling = async () => {
    const answers = [];
    for (let call = 0; call < 8; call++) answers.push(await startHook(command, input, project.root));
    return answers;
  };
  const calls = Promise.all([calling(), calling()]).finally(() => {
    waiting = false;
  });
  for (let version = 0; waiting; version++) {
    project.edit("team/pack.yaml", /version: .*/, `version: 2.0.${version}`);
    expect(build(project.root).changes.map(({ path }) => path)).toContain(".rolepack/policy.json");
    await new Promise(setImmediate);
  }
  expect((await calls).flat().filter((answer) => answer.status !== 0)).toEqual([]);
});

test("twenty hooks at once leave one whole chain", async () => {
  const project = ship();
  typed(project, "/ship add login");
  const calls = Array.from({ length: 20 }, (_each, index) =>
    payload(project, "claude-code/PreToolUse.main-bash", {
      session_id: "one",
      tool_use_id: `call-${index}`,
      tool_input: { command: "touch a" },
    }),
  );
  const answers = await Promise.all(calls.map((input) => startHook(claudeCommand(project), input, project.root)));
  expect(new Set(answers.map(codeIn))).toEqual(new Set(["not-step-owner"]));
  const { chain, refusals } = project.cli("receipt", "T001").receipt;
  expect([chain.whole, refusals.length]).toEqual([true, 20]);
});
