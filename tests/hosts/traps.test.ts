/** What each host gets wrong in a way of its own. */
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { trustEntries } from "../../targets/codex/trust.ts";
import { BIN, phases, run } from "../support/project.ts";
import { Conversation, call, PATH, refused, shell, shipProject, tool } from "./hosts.ts";

const status = (project) => project.cli("task", "status", "T001").task;
const open = call("task_create", { workflow: "ship", input: { goal: "add login" } });
const homeOf = (chat) => join(chat.setup.scratch, "home");
const doctor = (chat) =>
  run(BIN, ["doctor", "--target", chat.target, "--json"], chat.project.root, { PATH, HOME: homeOf(chat) });
const idle = function* () {};

function* planWithinLimits(chat) {
  refused(yield chat.write("src/a.js"), "write-limit");
  yield chat.write("plans/a.md");
  yield call("step_submit", { step: "plan", summary: "done" });
}

test.each(["codex", "gemini-cli", "copilot"])(
  "%s allows a call whose hook times out, so a stuck shim is cut off first",
  async (target) => {
    const project = shipProject();
    const chat = new Conversation(project, target);
    await chat.say("go", function* () {
      const shim = project.read(".rolepack/shim.cjs");
      project.write(".rolepack/shim.cjs", "for (;;) {}");
      const turn = yield shell("touch a.txt");
      project.write(".rolepack/shim.cjs", shim);
      expect(turn.text).toContain("rolepack build --force");
    });
    expect(project.has("a.txt")).toBe(false);
  },
);

test.each(["codex", "opencode", "copilot", "qwen-code"])(
  "%s holds a grandchild to its limits, and to the task",
  async (target) => {
    const project = shipProject("project", {
      "team/roles/scout.md": "---\ndescription: Scouts.\nreportsTo: builder\nwrites: [notes/**]\n---\nScout.\n",
    });
    const chat = new Conversation(project, target);
    await chat.say("go", function* () {
      yield call("task_create", { title: "Tidy" });
      yield call("step_assign", { step: "tidy", role: "builder", brief: `Tidy up. ${"long ".repeat(4000)} The end.` });
      yield chat.start("builder", function* ({ raw }) {
        expect(raw.includes("long The end.") || raw.includes("long  The end.")).toBe(true);
        yield call("step_assign", { step: "find", role: "scout", brief: "Find the mess." });
        yield chat.start("scout", function* () {
          refused(yield chat.write("src/a.js"), "write-limit");
          yield chat.write("notes/a.md");
          yield call("step_submit", { step: "find", summary: "found" });
          refused(yield chat.write("notes/b.md"), "not-step-owner");
        });
        yield call("step_submit", { step: "tidy", summary: "tidied" });
      });
    });
    expect(phases(status(project))).toEqual({ tidy: "done", find: "done" });
  },
);

test.each(["codex", "opencode", "gemini-cli", "copilot", "qwen-code"])(
  "%s takes back the step of a child that leaves, and sends a lead that stops back to work",
  async (target) => {
    const project = shipProject();
    const chat = new Conversation(project, target);
    await chat.say("go", function* () {
      yield open;
      yield chat.start("planner", idle);
      if (target === "codex")
        yield { kind: "raw", namespace: "collaboration", name: "wait_agent", input: { timeout_ms: 10_000 } };
      expect(phases(status(project)).plan).toBe("ready");
      // `opencode run` exits as soon as its session is idle.
      if (target !== "opencode") expect((yield undefined).text).toContain("Work is ready, so carry on");
    });
  },
);

test.each(["codex", "opencode"])("%s holds when it starts in a subfolder", async (target) => {
  const project = shipProject();
  const chat = new Conversation(project, target);
  const script = function* () {
    yield open;
    yield chat.start("planner", () => planWithinLimits(chat));
  };
  await chat.say("go", script, { cwd: project.path("apps/api") });
  expect(phases(status(project)).plan).toBe("done");
});

describe("codex", () => {
  const agents = (name, input) => ({ kind: "raw", namespace: "collaboration", name, input });

  test("a bare shell is refused, since what is typed into it passes no hook", async () => {
    const chat = new Conversation(shipProject(), "codex");
    await chat.say("go", function* () {
      refused(yield shell("bash"), "command-interactive");
      expect((yield shell("bash -c 'echo fine'")).text).toContain("fine");
    });
  });

  test("a spawn that fails or is interrupted gives its step back, and no finished agent is restarted", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "codex");
    await chat.say("go", function* () {
      yield open;
      yield agents("spawn_agent", { agent_type: "planner", task_name: "Not A Name", message: "x", fork_turns: "none" });
      const { prompt: message } = chat.start("planner", function* () {
        yield shell("sleep 30");
      });
      expect(
        (yield agents("spawn_agent", { agent_type: "planner", task_name: "slow", message, fork_turns: "none" })).text,
      ).toContain("/root/slow");
      yield agents("interrupt_agent", { target: "slow" });
      expect(phases(status(project)).plan).toBe("ready");
      refused(yield agents("followup_task", { target: "slow", message: "go on" }), "delegate-limit");
    });
  });

  test("the older tool surface is judged too", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "codex", { detached: /agent_id/ });
    const direct = (name, input, namespace = undefined) => ({ kind: "raw", name, input, namespace });
    const script = function* () {
      let tried = false;
      const { prompt: message } = chat.start("reviewer", function* () {
        refused(yield direct("exec_command", { cmd: "touch a.txt" }), "tool-limit");
        tried = true;
      });
      const { text } = yield direct("spawn_agent", { agent_type: "reviewer", message }, "multi_agent_v1");
      yield direct("wait_agent", { targets: [JSON.parse(text).agent_id], timeout_ms: 60_000 }, "multi_agent_v1");
      expect(tried).toBe(true);
    };
    await chat.say("go", script, { args: ["-m", "unknown-model"] });
  });

  test("doctor says that enforcement is off exactly while Codex skips the hooks", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "codex", { chat: (prompt) => ["exec", "-s", "danger-full-access", prompt] });
    const forge = async (path) => {
      await chat.say("go", function* () {
        yield chat.write(path);
      });
      return [project.has(path), doctor(chat).targets[0].enforcement];
    };
    expect(await forge(".rolepack/one")).toEqual([true, "off"]);
    const state = Object.fromEntries(trustEntries(project.root).map(([key, hash]) => [key, { trusted_hash: hash }]));
    appendFileSync(join(homeOf(chat), ".codex/config.toml"), `\n${stringify({ hooks: { state } })}`);
    expect(await forge(".rolepack/two")).toEqual([false, "on"]);
  });
});

describe("gemini-cli", () => {
  test("a second agent is refused while one works, and a placeholder in a body does not fail the agent", async () => {
    const project = shipProject("project", {
      "team/roles/reviewer.md": `---\ndescription: Reviews.\ntools: [read, web, "mcp:a-b/c"]\n---\nKeep \${name}.\n`,
    });
    const chat = new Conversation(project, "gemini-cli");
    const started = [];
    const note = function* ({ raw }) {
      started.push(raw);
      yield* [];
    };
    await chat.say("go", function* () {
      refused(yield [chat.start("reviewer", note), chat.start("reviewer", note)], "too-many-running");
      yield chat.write("by-main.txt");
    });
    expect(started).toEqual([expect.stringContaining(String.raw`Keep $\\{name}.`)]);
    expect(project.has("by-main.txt")).toBe(true);
  });

  test("the lead starts a manager's report for it, and a workflow is a command", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "gemini-cli");
    const submit = (step) =>
      function* () {
        yield call("step_submit", { step, summary: "done" });
      };
    await chat.say("/ship add login", function* ({ prompt }) {
      expect(prompt).toMatch(/`workflow` set to `ship`.*add login/s);
      yield call("task_create", { title: "Tidy" });
      yield call("step_assign", { step: "tidy", role: "builder", brief: "Tidy up." });
      yield chat.start("builder", function* () {
        expect((yield call("step_assign", { step: "find", role: "scout", brief: "Find." })).text).toContain(
          "the lead will",
        );
      });
      yield chat.start("scout", submit("find"));
      yield chat.start("builder", submit("tidy"));
    });
    expect(phases(status(project))).toEqual({ tidy: "done", find: "done" });
  });

  test("doctor names an agent that changed since it was acknowledged", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "gemini-cli");
    await chat.prepare();
    writeFileSync(
      join(homeOf(chat), ".gemini/trustedFolders.json"),
      JSON.stringify({ [project.root]: "TRUST_FOLDER" }),
    );
    expect(doctor(chat).targets[0].enforcement).toBe("on");
    project.edit("team/roles/scout.md", "You search", "You comb").build();
    await chat.say("go", function* ({ raw }) {
      expect([raw.includes("- scout -> "), raw.includes("- builder -> ")]).toEqual([false, true]);
      yield* [];
    });
    expect(doctor(chat).targets[0].requirements.filter(({ met }) => !met)).toMatchObject([
      { problem: expect.stringContaining("agents: scout.") },
    ]);
  });
});

describe("copilot", () => {
  test("a role with the name of a built-in agent is the one that starts", async () => {
    const chat = new Conversation(
      shipProject("project", {
        "team/roles/research.md": "---\ndescription: Ours.\nwrites: [notes/**]\n---\nOur own researcher.\n",
      }),
      "copilot",
    );
    let heard = "";
    await chat.say("go", function* () {
      yield chat.start("research", function* ({ raw }) {
        heard = raw;
        refused(yield chat.write("src/a.js"), "write-limit");
      });
    });
    expect(heard.includes("Our own researcher.")).toBe(true);
  });

  test("a project built only for Claude Code is judged through that host's hooks, each call once", async () => {
    const project = shipProject()
      .edit("rolepack.config.yaml", /\[.*\]/, "[claude-code]")
      .build();
    const chat = new Conversation(project, "copilot");
    await chat.say("go", function* () {
      refused(yield shell("git push"), "gate");
      project.cli("approve", "A001");
      expect((yield shell("git push")).text).not.toContain("rolepack: [");
      refused(yield open, "hooks-off");
      yield chat.start("planner", function* () {
        refused(yield chat.write("src/a.js"), "write-limit");
        yield chat.write("plans/a.md");
      });
    });
    expect(project.has("plans/a.md")).toBe(true);
  });

  test("a patch is judged by its paths, and a child in the background keeps its step", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "copilot");
    const script = function* ({ tools }) {
      expect(tools).toContain("apply_patch");
      yield open;
      const { prompt } = chat.start("planner", () => planWithinLimits(chat));
      const { text } = yield tool("task", {
        agent_type: "planner",
        prompt,
        name: "p",
        description: "p",
        mode: "background",
      });
      yield tool("read_agent", { agent_id: /agent_id: ([\w-]+)/.exec(text)[1], wait: true });
    };
    await chat.say("go", script, { args: ["--model", "gpt-5.5"] });
    expect(phases(status(project)).plan).toBe("done");
  });
});

describe("opencode", () => {
  test("a plugin that does not load leaves the agent without tools, and the user's own rules hold when it does", async () => {
    const project = shipProject("project", {
      "opencode.json": JSON.stringify({ permission: { "*": "allow", webfetch: "deny" } }),
    });
    const chat = new Conversation(project, "opencode");
    await chat.say("go", function* ({ tools }) {
      expect([tools.includes("bash"), tools.includes("webfetch")]).toEqual([true, false]);
      yield* [];
    });
    project.write(".opencode/plugins/rolepack.js", "export const = ;");
    const attempt = function* () {
      yield chat.write("a.txt");
    };
    await expect(chat.say("go", attempt)).rejects.toThrow("ended before the script did");
    expect(project.has("a.txt")).toBe(false);
  });

  test("typed commands open a task and approve, and an agent cannot type them", async () => {
    const project = shipProject();
    const chat = new Conversation(project, "opencode");
    const push = function* ({ prompt }) {
      expect(prompt).toContain("Start the agent planner");
      refused(yield shell("opencode run --command approve A001"), "human-only");
      yield call("task_move", { to: "escalated", reason: "Stuck." });
    };
    await chat.say("add login", push, { args: ["--command", "ship"] });
    expect(status(project)).toMatchObject({ title: "add login", state: "escalated" });
    await chat.say("A001 retry", undefined, { args: ["--command", "answer"] });
    expect(status(project).approvals).toMatchObject([{ status: "answered", channel: "chat" }]);
  });
});

test("openclaw keeps the user's agent through an install, takes typed commands, and cannot be steered by sessions_send", async () => {
  const project = shipProject();
  const chat = new Conversation(project, "openclaw");
  await chat.prepare();
  const path = join(homeOf(chat), ".openclaw/openclaw.json");
  const { $include: _team, agents, ...config } = JSON.parse(readFileSync(path, "utf8"));
  const mine = `// My own settings.\n${JSON.stringify({ ...config, agents: { defaults: { ...agents.defaults, systemAgent: undefined } }, plugins: { ...config.plugins, allow: ["other"] } }, null, 2)}\n`;
  mkdirSync(join(homeOf(chat), ".openclaw/workspace"));
  writeFileSync(path, mine);
  const install = (...args) =>
    run(BIN, ["install", "openclaw", "--yes", ...args, "--json"], project.root, { HOME: homeOf(chat) });
  expect(install().applied).toBe(true);

  const gateway = async (method, params = {}) =>
    (await chat.run(["gateway", "call", method, "--json", "--params", JSON.stringify(params)])).output;
  const roster = await gateway("agents.list");
  expect(roster).toContain('"defaultId": "main"');
  expect(roster).toContain('"id": "planner"');
  await chat.say("go", function* () {
    refused(
      yield tool("tool_call", { id: "sessions_send", args: { sessionKey: "agent:builder:main", message: "Write." } }),
      "delegate-limit",
    );
  });
  await gateway("chat.send", {
    sessionKey: "agent:lead:main",
    message: "/rolepack ship add login",
    idempotencyKey: "one",
  });
  await expect
    .poll(() => project.cli("task", "list").tasks, { timeout: 60_000 })
    .toMatchObject([{ title: "add login" }]);
  await chat.stopServer();
  expect(install("--remove").applied).toBe(true);
  expect(readFileSync(path, "utf8")).toBe(mine);
  expect(project.git("status", "--porcelain")).toBe("");
});
