import { expect, test } from "vitest";
import { codeIn, runHook } from "../support/hooks.ts";
import { builtProject } from "../support/project.ts";

const SETTINGS = ".qwen/settings.json";
const built = (files = {}) =>
  builtProject("ship", { "rolepack.config.yaml": "pack: ./team\ntargets: [qwen-code]\n", ...files });

function send(project, event, fields, env = {}) {
  const { command } = JSON.parse(project.read(SETTINGS)).hooks[event][0].hooks[0];
  return runHook(command, { session_id: "s", cwd: project.root, hook_event_name: event, ...fields }, project.root, env);
}

test("a child is who the host announced, and one that looks like a role's but was never announced is refused", () => {
  const project = built();
  const write = (id, path) =>
    codeIn(send(project, "PreToolUse", { agent_id: id, tool_name: "write_file", tool_input: { file_path: path } }));
  expect(write("planner-call-1", "plans/a.md")).toBe("cannot-decide");
  send(project, "SubagentStart", { agent_id: "planner-call-1", agent_type: "planner" });
  send(project, "SubagentStart", { agent_id: "planner-call-2", agent_type: "planner-call" });
  expect([write("planner-call-1", "plans/a.md"), write("planner-call-1", "src/a.js")]).toEqual([
    "allowed",
    "write-limit",
  ]);
  expect(write("planner-call-2", "src/a.js")).toBe("allowed");
});

test("the host's own version of its settings is left as it is", async () => {
  const project = built({ [SETTINGS]: '{ "$version": 3 }\n' });
  expect(JSON.parse(project.read(SETTINGS)).$version).toBe(3);
  const fresh = built().edit(SETTINGS, '"$version": 4', '"$version": 5');
  expect((await fresh.command("build", "--check")).ok).toBe(true);
});

test("build names a role that the host would leave out", async () => {
  const project = built({ "team/roles/q.md": "---\ndescription: Asks.\n---\nAsk.\n" });
  expect((await project.commandText("build")).stdout).toContain("Qwen Code leaves out the agents q.");
});
