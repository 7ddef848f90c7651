/** What Qwen Code gets wrong in a way of its own. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, phases, run } from "../support/project.ts";
import { Conversation, call, PATH, refused, shell, shipProject, tool } from "./hosts.ts";

const status = (project) => project.cli("task", "status", "T001").task;

test("two children of one role, started at once in the background, each get their own packet", async () => {
  const project = shipProject("project", {
    "team/roles/planner.md": `---\ndescription: Plans.\ntools: [read, write]\nwrites: [plans/**]\n---\nKeep \${name}.\n`,
  });
  const chat = new Conversation(project, "qwen-code", { detached: /Background agent launched/ });
  const spell = chat.driver.spell;
  chat.driver.spell = (move, request) => {
    const spelt = spell(move, request);
    return move.kind === "delegate" ? { ...spelt, input: { ...spelt.input, run_in_background: true } } : spelt;
  };
  const plan = (step) =>
    chat.start(
      "planner",
      function* ({ raw }) {
        expect(raw).toContain(String.raw`Keep $\\{name}.`);
        expect(raw).toContain(`Plan ${step}: \${x} is a Map&lt;string&gt;.`);
        refused(yield chat.write("src/a.js"), "write-limit");
        // The hook sees through the host's bridge to a deferred tool.
        refused(yield tool("tool_call", { name: "monitor", arguments: { command: "touch a.txt" } }), "tool-limit");
        yield call("step_submit", { step, summary: "done" });
      },
      step,
    );
  await chat.say("/ship add login", function* ({ prompt, raw }) {
    expect(prompt).toMatch(/`workflow` set to `ship`.*add login/s);
    expect(raw).toContain("With no task open, work as usual.");
    yield call("task_create", { title: "Tidy" });
    for (const step of ["one", "two"])
      yield call("step_assign", { step, role: "planner", brief: `Plan ${step}: \${x} is a Map<string>.` });
    for (const input of [{ subagent_type: "fork" }, { subagent_type: "planner", isolation: "worktree" }])
      refused(yield tool("agent", { description: "x", prompt: "Write.", ...input }), "delegate-limit");
    yield [plan("one"), plan("two")];
  });
  expect(phases(status(project))).toEqual({ one: "done", two: "done" });
});

test("doctor says that enforcement is on exactly once the MCP server is approved", async () => {
  const project = shipProject();
  const chat = new Conversation(project, "qwen-code");
  const env = { PATH, HOME: join(chat.setup.scratch, "home") };
  const look = async () => {
    let isOffered = null;
    const script = function* ({ tools }) {
      isOffered = tools.includes("mcp__rolepack__task_create");
      yield* [];
    };
    await chat.say("go", script, { mode: "default" });
    return [
      isOffered,
      run(BIN, ["doctor", "--target", "qwen-code", "--json"], project.root, env).targets[0].enforcement,
    ];
  };
  expect(await look()).toEqual([false, "off"]);
  await chat.run(["mcp", "approve", "rolepack"]);
  expect(await look()).toEqual([true, "on"]);
  expect(project.git("status", "--porcelain")).toBe("");
});

test("started in a subfolder it runs no hook, and doctor says so", async () => {
  const project = shipProject();
  const chat = new Conversation(project, "qwen-code");
  const script = function* () {
    yield shell("touch ../../.rolepack/forged.json");
  };
  await chat.say("go", script, { cwd: project.path("apps/api") });
  expect(project.has(".rolepack/forged.json")).toBe(true);
  const { stdout } = run(BIN, ["doctor", "--target", "qwen-code"], project.path("apps/api"), { PATH });
  expect(stdout).toContain("Started in this subfolder, Qwen Code loads no hooks.");
});
