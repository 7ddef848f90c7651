/** What `explain` gives to the shim where no real host is run: each kind of rule, refused and let through. */
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { codeIn, runHook } from "../support/hooks.ts";
import { ALL_TARGETS, Project } from "../support/project.ts";

/** `send` puts one tool call to the hook. The rest spell a move in the host's tools. */
function throughHook(project, send, { write, shell, start, operation }) {
  const move =
    (spell) =>
    (role, ...args) =>
      codeIn(send(role, ...spell(...args)));
  return {
    write: move(write),
    shell: move(shell),
    start: move(start),
    operate(role, name, args) {
      send(role, ...operation(name, args));
      return codeIn(project.mcp(name, args).text);
    },
  };
}

const HOSTS = {
  cursor(project) {
    const [{ command }] = JSON.parse(project.read(".cursor/hooks.json")).hooks.preToolUse;
    const shared = {
      hook_event_name: "preToolUse",
      conversation_id: "c",
      cursor_version: "3.18.25",
      workspace_roots: [project.root],
    };
    const send = (_role, tool_name, tool_input) =>
      runHook(command, { ...shared, tool_name, tool_input, tool_use_id: crypto.randomUUID() }, project.root);
    return throughHook(project, send, {
      write: (file_path) => ["Write", { file_path }],
      shell: (command) => ["Shell", { command }],
      start: (subagent_type) => ["Task", { subagent_type, prompt: "Go." }],
      operation: (name, args) => [`MCP:${name}`, args],
    });
  },
  windsurf(project) {
    const [{ command }] = JSON.parse(project.read(".devin/hooks.v1.json")).PreToolUse[0].hooks;
    const shared = { hook_event_name: "PreToolUse", session_id: "s", prompt_id: "p" };
    const send = (_role, tool_name, tool_input) =>
      runHook(command, { ...shared, tool_name, tool_input }, project.root, { DEVIN_PROJECT_DIR: project.root });
    return throughHook(project, send, {
      write: (file_path) => ["write", { file_path }],
      shell: (command) => ["exec", { command }],
      start: (profile) => ["run_subagent", { profile, task: "Go." }],
      operation: (tool_name, args) => ["mcp_call_tool", { server_name: "rolepack", tool_name, arguments: args }],
    });
  },
  hermes(project) {
    const send = (profile, tool_name, tool_input) => {
      const [{ command }] = parse(project.read(`.rolepack/hermes/${profile}/config.yaml`)).hooks.pre_tool_call;
      const shared = { hook_event_name: "pre_tool_call", session_id: profile, cwd: project.root, profile };
      const extra = { tool_call_id: crypto.randomUUID() };
      return runHook(command, { ...shared, tool_name, tool_input, extra }, project.root);
    };
    return throughHook(project, send, {
      write: (path) => ["write_file", { path }],
      shell: (command) => ["terminal", { command }],
      start: (assignee) => ["kanban_create", { assignee, title: "Go." }],
      operation: (name, args) => [`mcp__rolepack__${name}`, args],
    });
  },
  async "function-calling"(project) {
    const team = await import(pathToFileURL(project.path(".rolepack/function-calling/index.mjs")).href);
    return {
      write: (role, path) => codeIn(team.guard(role, { kind: "write", path })),
      shell: (role, command) => codeIn(team.guard(role, { kind: "shell", command })),
      start: (role, to) => codeIn(team.guard(role, { kind: "delegate", role: to })),
      operate: (role, name, args) => codeIn(team.dispatch(role, name, args)),
    };
  },
};

async function open(target, governance = "") {
  const project = new Project("ship", ALL_TARGETS);
  if (governance) project.edit("team/governance.yaml", /$/, governance);
  return [project.build(), await HOSTS[target](project)];
}

const OPENING = { workflow: "ship", input: { goal: "add login" } };

test.each(Object.keys(HOSTS))("%s holds the order, reviewed files, both gates and its own files", async (target) => {
  const [project, { write, shell, start, operate }] = await open(target);
  expect(operate("lead", "task_create", OPENING)).toBe("allowed");
  expect([start("lead", "builder"), start("lead", "planner")]).toEqual(["step-not-ready", "allowed"]);
  project.write("plans/a.md", "A plan.");
  expect(operate("planner", "step_submit", { step: "plan", summary: "Done." })).toBe("allowed");
  expect(start("lead", "reviewer")).toBe("allowed");
  expect(operate("reviewer", "step_submit", { step: "review", summary: "Good.", verdict: "approve" })).toBe("allowed");
  expect(start("lead", "builder")).toBe("allowed");

  const paths = ["src/a.js", "plans/a.md", ".github/workflows/ci.yml", ".rolepack/shim.cjs"];
  expect(paths.map((path) => write("builder", path))).toEqual(["allowed", "file-frozen", "gate", "protected-file"]);
  expect(["git status", "git push"].map((line) => shell("builder", line))).toEqual(["allowed", "gate"]);
});

test.each(Object.keys(HOSTS))("%s holds requireTask", async (target) => {
  const [, { write, start, operate }] = await open(target, "\nrequireTask: true\n");
  expect(write("planner", "plans/a.md")).toBe("task-required");
  operate("lead", "task_create", OPENING);
  start("lead", "planner");
  expect(write("planner", "plans/a.md")).toBe("allowed");
});

test.each(["hermes", "function-calling"])("%s holds a role to its delegates", async (target) => {
  const [, { start }] = await open(target);
  expect([start("builder", "planner"), start("builder", "scout")]).toEqual(["delegate-limit", "allowed"]);
});

test("build and explain say which hosts were never run", async () => {
  const project = new Project("ship", ALL_TARGETS);
  for (const command of ["build", "explain"]) {
    const unproven = (await project.command(command)).targets.filter(({ unproven }) => unproven);
    expect(unproven.map(({ target }) => target).sort()).toEqual(["cursor", "hermes", "windsurf"]);
  }
});
