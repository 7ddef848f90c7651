import { expect, test } from "vitest";
import { claudeCommand, codeIn, runHook } from "../support/hooks.ts";
import { builtProject, Project, phases } from "../support/project.ts";

/** Cursor cannot be run here. These payloads have the fields that its documentation lists. */
function cursor(
  project,
  event,
  fields,
  command = JSON.parse(project.read(".cursor/hooks.json")).hooks[event][0].command,
) {
  const shared = {
    conversation_id: "c",
    generation_id: "g",
    cursor_version: "3.18.25",
    workspace_roots: [project.root],
    cwd: "",
  };
  return runHook(command, `\uFEFF${JSON.stringify({ ...shared, hook_event_name: event, ...fields })}`, project.root);
}

const use = (name, input, id = crypto.randomUUID()) => ({ tool_name: name, tool_input: input, tool_use_id: id });

test("an allowed call gets {}, since an empty answer is a failure, and a refusal is Cursor's own", () => {
  const project = builtProject("ship");
  expect(cursor(project, "preToolUse", use("Shell", { command: "npm test" })).stdout).toBe("{}");
  expect(cursor(project, "preToolUse", use("Delete", { path: ".cursor/hooks.json" })).output).toMatchObject({
    permission: "deny",
    agent_message: expect.stringContaining("[protected-file]"),
  });
  project.remove(".rolepack/shim.cjs");
  expect(cursor(project, "preToolUse", use("Read", {})).output.permission).toBe("deny");
});

test("a payload that also reaches Claude Code's hook is judged once, as Cursor's", async () => {
  const project = builtProject("ship");
  const both = (call) => [
    cursor(project, "preToolUse", call),
    cursor(project, "preToolUse", call, claudeCommand(project)),
  ];
  const push = () => both(use("Shell", { command: "git push" })).map(codeIn);
  expect(push()).toEqual(["gate", "gate"]);
  expect((await project.command("task", "list")).approvals).toHaveLength(1);
  await project.command("approve", "A001");
  expect(push()).toEqual(["allowed", "allowed"]);
  expect(push()).toEqual(["gate", "gate"]);
});

test("a task binds the project, which gets the rights of its running steps", async () => {
  const project = builtProject("ship");
  const write = (path) => codeIn(cursor(project, "preToolUse", use("Write", { file_path: path })));
  const start = (role, id = undefined) =>
    cursor(project, "preToolUse", use("Task", { subagent_type: role, prompt: "go" }, id));
  const input = { workflow: "ship", input: { goal: "add login" } };
  cursor(project, "preToolUse", use("MCP:task_create", input));
  expect(project.mcp("task_create", input).text).toContain("Start the agent planner");

  expect(write("plans/a.md")).toBe("not-step-owner");
  expect(codeIn(start("builder"))).toBe("step-not-ready");
  expect(start("planner", "first").output.updated_input.prompt).toContain("rolepack task packet");
  expect([write("plans/a.md"), write("src/a.js")]).toEqual(["allowed", "write-limit"]);
  cursor(project, "postToolUse", { ...use("Task", {}, "first"), tool_output: "{}" });
  expect(phases((await project.command("task", "status", "T001")).task).plan).toBe("ready");
  expect(cursor(project, "stop", { status: "completed", loop_count: 0 }).output.followup_message).toContain(
    "Work is ready, so carry on",
  );
  expect((await project.command("receipt", "T001")).receipt.reasons).toContain("planner was inferred, not observed.");
});

test("a run step's command gets the step's time, and fetching and typing are judged", () => {
  const project = new Project("ship", {
    "team/workflows/small.yaml": "description: Test.\nsteps:\n  test: { run: npm test, timeout: 5m }\n",
  }).build();
  expect(codeIn(cursor(project, "preToolUse", use("Fetch", { url: "https://example.invalid" })))).toBe("allowed");
  expect(codeIn(cursor(project, "preToolUse", use("WriteShellStdin", { chars: "git push\n" })))).toBe("gate");
  cursor(project, "preToolUse", use("MCP:task_create", { workflow: "small" }));
  const [, command] = /foreground:\n(.*)/.exec(project.mcp("task_create", { workflow: "small" }).text);
  expect(cursor(project, "preToolUse", use("Shell", { command, timeout: 30_000 })).output).toEqual({
    updated_input: { command, timeout: 300_000 },
  });
});
