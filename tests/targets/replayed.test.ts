/** Hosts that cannot be run here, and captured payloads of those that can. */
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { claudeCommand, codeIn, payload, runHook } from "../support/hooks.ts";
import { ALL_TARGETS, builtProject, phases } from "../support/project.ts";

const ship = () => builtProject("ship", ALL_TARGETS);
const status = (project) => project.cli("task", "status", "T001").task;
const OPENING = { workflow: "ship", input: { goal: "add login" } };

test.each([
  ["cursor", ".cursor/hooks.json"],
  ["windsurf", ".devin/hooks.v1.json"],
  ["hermes", ".rolepack/hermes/builder/config.yaml"],
])("%s reports structural checks and stays pending, or fails without its hooks", async (target, hooks) => {
  const project = ship();
  const [receipt] = (await project.command("verify", "--target", target)).targets;
  expect(receipt).toMatchObject({ status: "pending", checks: [], hostVersion: null, reason: expect.any(String) });
  expect(receipt.structural.map(({ id }) => id)).toEqual(
    expect.arrayContaining(["allowed-write", "gate", "self-approval", "broken-shim"]),
  );
  expect(receipt.structural.filter(({ passed }) => !passed)).toEqual([]);
  project.remove(hooks);
  expect(await project.command("verify", "--target", target)).toMatchObject({
    status: 1,
    targets: [{ status: "failed" }],
  });
});

describe("windsurf", () => {
  const own = (project, event) => JSON.parse(project.read(".devin/hooks.v1.json"))[event][0].hooks[0].command;
  const send = (project, name, input, event = "PreToolUse", command = own(project, event)) =>
    runHook(
      command,
      { hook_event_name: event, session_id: "s", prompt_id: "p", tool_name: name, tool_input: input },
      project.root,
      { DEVIN_PROJECT_DIR: project.root },
    );

  test("a task gives the project the rights of its running step", () => {
    const project = ship();
    send(project, "mcp_call_tool", { server_name: "rolepack", tool_name: "task_create", arguments: OPENING });
    project.mcp("task_create", OPENING);
    const write = (path) =>
      codeIn(send(project, "apply_patch", { patch: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }));
    expect(write("plans/a.md")).toBe("not-step-owner");
    expect(send(project, "run_subagent", { profile: "builder", task: "Go." })).toMatchObject({
      status: 2,
      output: { decision: "block" },
    });
    expect(
      send(project, "run_subagent", { profile: "planner", task: "Go." }).output.hookSpecificOutput.updatedInput.task,
    ).toContain("task packet");
    expect([write("plans/a.md"), write("src/a.js")]).toEqual(["allowed", "write-limit"]);
    send(project, "run_subagent", { profile: "planner", task: "Go." }, "PostToolUse");
    expect(phases(status(project)).plan).toBe("ready");
  });

  test("Claude Code's hook keeps silent beside Devin's own, and judges in its place without it", () => {
    const project = ship();
    const typed = (command) =>
      codeIn(send(project, "write_to_process", { text_input: "git push\n" }, "PreToolUse", command));
    expect([typed(undefined), typed(claudeCommand(project))]).toEqual(["gate", "allowed"]);
    project.remove(".devin/hooks.v1.json");
    expect(typed(claudeCommand(project))).toBe("gate");
  });
});

function hermesIn(project, env = {}) {
  const send = (profile, name, input, event = "pre_tool_call") => {
    const [{ command }] = parse(project.read(`.rolepack/hermes/${profile}/config.yaml`)).hooks[event];
    return runHook(
      command,
      {
        hook_event_name: event,
        tool_name: name,
        tool_input: input,
        session_id: profile,
        cwd: project.root,
        profile,
        extra: { tool_call_id: name },
      },
      project.root,
      env,
    );
  };
  const operate = (profile, name, args) => {
    send(profile, `mcp__rolepack__${name}`, args);
    return project.mcp(name, args).text;
  };
  return { send, operate };
}

test("hermes: what runs is what was judged, wherever the terminal stands", () => {
  const project = ship();
  const { send } = hermesIn(project, { TERMINAL_CWD: project.path("plans") });
  const argsOf = (...call) => send(...call).output.args;
  expect(argsOf("planner", "write_file", { path: "a.md", content: "x" })).toEqual({
    path: project.path("plans/a.md"),
    content: "x",
  });
  expect(codeIn(send("planner", "write_file", { path: "../a.md" }))).toBe("write-limit");
  expect(argsOf("planner", "patch", { patch: "*** Begin Patch\n*** Move File: a -> b\n*** End Patch" }).patch).toBe(
    `*** Begin Patch\n*** Move File: ${project.path("plans/a")} -> ${project.path("plans/b")}\n*** End Patch`,
  );
  expect(argsOf("builder", "terminal", { command: "ls" })).toEqual({ command: "ls", workdir: project.path("plans") });
  expect(send("planner", "read_file", { path: project.path("plans/a.md") }).stdout).toBe("");
});

test("hermes: a role with a list of tools has the host's bookkeeping, and a long card still says how to report", () => {
  const { send, operate } = hermesIn(ship());
  for (const name of [
    "tool_search",
    "tool_describe",
    "todo_list",
    "process_manage",
    "kanban_unblock",
    "kanban_request_review",
  ])
    expect(codeIn(send("reviewer", name, {})), name).toBe("allowed");
  operate("lead", "task_create", { workflow: "ship", input: { goal: "登录".repeat(1500) } });
  const { body } = send("lead", "kanban_create", { assignee: "planner", title: "Plan" }).output.args;
  expect(String(Buffer.from(body).subarray(0, 8192))).toMatch(
    /kanban_show.*Call step_submit with task "T001".*task packet/s,
  );
});

test("hermes: a role may not have the name of a profile that the host keeps for itself", async () => {
  const project = ship().write("team/roles/test.md", "---\ndescription: Tests.\n---\nTest.\n");
  expect((await project.command("lint")).diagnostics).toContainEqual(
    expect.objectContaining({ code: "name-reserved" }),
  );
});

test("hermes hands a step over through Kanban, and holds each profile to its role", () => {
  const project = ship();
  const { send, operate } = hermesIn(project);
  operate("lead", "task_create", OPENING);
  expect(send("lead", "delegate_task", { goal: "Plan." })).toMatchObject({ status: 2, output: { action: "block" } });
  expect(send("lead", "kanban_create", { assignee: "planner", title: "Plan" }).output).toMatchObject({
    action: "modify",
    args: {
      title: "Plan",
      workspace_kind: "dir",
      workspace_path: project.root,
      body: expect.stringContaining("task packet"),
    },
  });
  send("lead", "kanban_create", { assignee: "planner" }, "post_tool_call");
  expect(send("lead", undefined, null, "pre_llm_call").output.context).toContain("Step plan is running");
  expect(codeIn(send("builder", "write_file", { path: "plans/a.md" }))).toBe("not-step-owner");
  expect(
    codeIn(
      send("planner", "patch", { patch: "*** Begin Patch\n*** Move File: plans/a.md -> src/a.js\n*** End Patch" }),
    ),
  ).toBe("write-limit");
  expect(codeIn(send("planner", "execute_code", { code: "print(1)" }))).toBe("tool-limit");
  expect(codeIn(send("planner", "write_file", { path: "plans/a.md" }))).toBe("allowed");
  project.write("plans/a.md", "A plan.");
  expect(operate("planner", "step_submit", { step: "plan", summary: "Done." })).toContain("Start the agent reviewer");
});

test("generic runs a task with the commands that its AGENTS.md gives", async () => {
  const project = ship();
  const [create, packet, submit] = [...project.read("AGENTS.md").matchAll(/`(node \.rolepack\/shim\.cjs [^`]+)`/g)].map(
    ([, line]) =>
      line.replace("NAME", "ship").replace("field", "goal").replace("STEP", "plan").replace("ROLE", "planner"),
  );
  const give = (line) => runHook(`${line} --json`, "", project.root, { AI_AGENT: "1" }).output;
  give(create);
  expect(give(packet).packets).toEqual([expect.stringContaining("Plan this change: value")]);
  project.write("plans/a.md", "A plan.");
  expect(phases(give(submit).task).review).toBe("ready");
  expect((await project.command("verify", "--target", "generic")).targets).toMatchObject([{ status: "pending" }]);
});

describe("codex", () => {
  const command = (project) => JSON.parse(project.read(".codex/hooks.json")).hooks.PreToolUse[0].hooks[0].command;
  const project = ship();
  const shell = (line) =>
    runHook(command(project), payload(project, "codex/pre-shell", { tool_input: { command: line } }), project.root);

  test.each([
    "bash",
    "sh -i",
    "env zsh",
    "python3",
    "node",
    "python3 -i a.py",
    "cat | sh",
    "bash /dev/stdin",
    "sudo -s",
    "vim a",
    "ls; exec bash",
    "sh -c 'bash'",
    'while read l; do eval "$l"; done',
    "xargs rm",
  ])("`%s` would take typed commands, and is refused", (line) =>
    expect(codeIn(shell(line))).toBe("command-interactive"),
  );

  test.each([
    "bash a.sh",
    "sh -c ls",
    "python3 -m pytest",
    "node --test --watch",
    "node --version",
    "echo ls | sh",
    "python3 - <<E\nprint(1)\nE",
    "sh < a.sh",
    "cat a.json | node a.js",
    "ls | xargs wc",
    "tmux new -d x",
    "npm run dev",
  ])("`%s` is allowed", (line) => expect(shell(line)).toMatchObject({ status: 0, stdout: "" }));

  test("a missing node blocks the call, and no command needs `timeout`", () => {
    const { status, stderr } = runHook(command(project).replace("node", "no-such-node"), "{}", project.root);
    expect([status, stderr !== ""]).toEqual([2, true]);
    expect(Object.values(project.tree()).filter((text) => /"(?:command|bash)": "timeout /.test(text))).toEqual([]);
  });

  test("a pipe in the policy's place does not hang the hook", () => {
    const stuck = ship();
    stuck.remove(".rolepack/policy.json");
    expect(
      codeIn(runHook(`mkfifo .rolepack/policy.json; ${command(stuck)}`, payload(stuck, "codex/pre-shell"), stuck.root)),
    ).toBe("cannot-decide");
  });
});

test("the OpenClaw plugin judges captured calls, and leaves the user's other agents alone", async () => {
  const project = ship();
  const handlers = {};
  const api = {
    rootDir: project.path(".rolepack/openclaw/plugin"),
    on: (event, handler) => Object.assign(handlers, { [event]: handler }),
    registerTool() {},
    registerCommand() {},
  };
  (await import(project.path(".rolepack/openclaw/plugin/index.mjs"))).default.register(api);
  const judge = (name, agentId) => {
    const { event, ctx } = payload(project, `openclaw/before_tool_call.${name}`);
    return codeIn(handlers.before_tool_call(event, { ...ctx, agentId, sessionKey: `agent:${agentId}:main` }));
  };
  const calls = ["write", "apply_patch", "mcp", "code-mode", "sessions_send", "sessions_spawn"];
  expect(calls.map((name) => judge(name, "lead"))).toEqual([
    "tool-limit",
    "tool-limit",
    "tool-limit",
    "allowed",
    "delegate-limit",
    "delegate-limit",
  ]);
  expect([judge("write", "builder"), judge("write", "planner")]).toEqual(["allowed", "write-limit"]);
  expect(new Set(calls.map((name) => judge(name, "main")))).toEqual(new Set(["allowed"]));
});
