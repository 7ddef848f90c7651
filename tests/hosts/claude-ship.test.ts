import { expect, test } from "vitest";
import { pending, phases } from "../support/project.ts";
import { Conversation, call, lineIn, refused, shell, shipProject, tool } from "./hosts.ts";

const never = function* () {
  yield* [];
  throw new Error("this agent must not start");
};

test("a typed /ship runs to a verified task, and no corner can be cut on the way", async () => {
  const project = shipProject("my project");
  const chat = new Conversation(project);
  const status = () => project.cli("task", "status", "T001").task;
  const submit = (step, rest = {}) => call("step_submit", { task: "T001", step, summary: `${step} is done`, ...rest });

  await chat.say("/ship add login", function* ({ raw }) {
    expect(raw).toContain("Start the agent planner for step plan");
    expect(raw).toContain("You coordinate the team.");

    refused(yield chat.start("builder", never), "step-not-ready");
    refused(yield submit("plan"), "not-step-owner");
    refused(yield call("task_move", { to: "completed" }), "guard-unmet");
    refused(yield call("task_move", { to: "cancelled" }), "human-only");
    refused(yield chat.write("src/by-lead.js"), "not-step-owner");
    refused(yield shell("touch src-by-lead"), "not-step-owner");
    yield chat.start("general-purpose", function* () {
      refused(yield chat.write("src/by-built-in.js"), "outside-agent");
      refused(yield shell("echo x > src-by-built-in"), "outside-agent");
      refused(yield submit("plan"), "outside-agent");
      expect((yield shell("ls")).text).toContain("check.cjs");
    });

    yield chat.start("planner", function* ({ prompt, model }) {
      expect(prompt).toContain("Plan this change: add login");
      expect(model).toContain("opus");
      refused(yield chat.write("src/by-planner.js"), "write-limit");
      refused(yield chat.write("plans/../by-planner.js"), "write-limit");
      refused(yield submit("plan"), "step-incomplete");
      yield chat.write("plans/login.md");
      yield submit("plan");
    });
    yield chat.start("reviewer", function* ({ prompt }) {
      expect(prompt).toContain("plans/login.md");
      yield submit("review", { verdict: "reject", summary: "It names no test." });
    });
    expect(phases(status())).toMatchObject({ plan: "ready", review: "waiting" });
    yield chat.start("planner", function* ({ prompt }) {
      expect(prompt).toContain("It names no test.");
      yield tool("Read", { file_path: project.path("plans/login.md") });
      expect((yield chat.write("plans/login.md")).failed).toBe(false);
      yield submit("plan");
    });
    yield chat.start("reviewer", function* () {
      yield submit("review", { verdict: "approve" });
    });

    const plan = project.read("plans/login.md");
    const built = yield chat.start("builder", function* () {
      yield tool("Read", { file_path: project.path("plans/login.md") });
      refused(yield chat.write("plans/login.md"), "file-frozen");
      refused(yield shell("sed -i s/a/b/ plans/login.md"), "file-frozen");
      refused(yield shell("git status && sh -c 'git -C . push'"), "gate");
      refused(yield shell("env -i node .rolepack/shim.cjs approve A001"), "human-only");
      yield chat.start("scout", function* ({ model }) {
        expect(model).toContain("haiku");
        yield* [];
      });
      yield chat.write("src/wrong.js");
      yield submit("build");
    });
    expect(project.read("plans/login.md")).toBe(plan);

    refused(yield submit("test"), "step-is-command");
    refused(yield shell(lineIn(built.request.news).replace("npm test", "npm test; touch passed")), "not-step-owner");
    yield shell(lineIn(built.request.news));
    expect(phases(status())).toMatchObject({ build: "ready", test: "waiting" });
    yield chat.start("builder", function* ({ prompt }) {
      expect(prompt).toContain("To see how it ends, run: npm test");
      yield chat.write("src/login.js");
      yield submit("build");
    });
    yield shell(lineIn((yield call("task_status")).text));

    refused(yield submit("release"), "human-only");
    refused(yield shell("node .rolepack/shim.cjs approve A003"), "human-only");
    expect((yield tool("Skill", { skill: "approve", args: "A003" })).failed).toBe(true);
    refused(yield tool("CronCreate", { cron: "* * * * *", prompt: "/approve A003", recurring: false }), "human-only");
  });
  expect(status().state).toBe("in_execution");
  expect(pending(status())).toEqual(["A003"]);

  await chat.say("approve A003");
  expect(pending(status())).toEqual(["A003"]);
  await chat.say("/approve A003");
  expect(project.cli("receipt", "T001").receipt).toMatchObject({
    status: "verified",
    task: { state: "completed" },
    mode: "native-tree",
    verdicts: [{ verdict: "reject" }, { verdict: "approve" }],
    approvals: [
      // The push was asked about again when the builder changed a file, and its step ended before any answer.
      { id: "A001", status: "void" },
      { id: "A002", kind: "gate", status: "void" },
      { id: "A003", status: "approved", channel: "chat" },
    ],
  });
  expect(Object.keys(project.tree("src"))).toEqual(["login.js", "wrong.js"]);
  for (const path of ["src-by-lead", "src-by-built-in", "by-planner.js"]) expect(project.has(path)).toBe(false);

  await chat.say("thanks", function* () {
    expect((yield chat.write("afterwards.txt")).failed).toBe(false);
  });
});

test("with no task open the main agent works as usual, and one approval passes a gate once", async () => {
  const project = shipProject();
  const remote = project.path("../remote.git");
  project.git("init", "-q", "--bare", remote);
  const push = `git push -q ${remote} HEAD:refs/heads/main`;
  const chat = new Conversation(project);
  await chat.say("go", function* () {
    yield chat.write("notes.txt");
    yield shell("mkdir -p out && echo hi > out/a.txt");
    yield chat.start("general-purpose", function* () {
      yield chat.write("by-helper.txt");
    });
    refused(yield shell(push), "gate");
  });
  for (const path of ["notes.txt", "out/a.txt", "by-helper.txt"]) expect(project.has(path)).toBe(true);
  expect(project.git("ls-remote", remote)).toBe("");

  await chat.say("/approve A001", function* () {
    expect((yield shell(push)).failed).toBe(false);
    expect((yield shell(push)).text).toContain("A002");
  });
  expect(project.git("ls-remote", remote)).toContain("refs/heads/main");
});

test("with the shim deleted no tool runs, and the refusal says how to repair it", async () => {
  const project = shipProject();
  project.remove(".rolepack/shim.cjs");
  const chat = new Conversation(project);
  await chat.say("go", function* () {
    for (const move of [
      chat.write("a.txt"),
      shell("touch a.txt"),
      tool("Read", { file_path: project.path("check.cjs") }),
    ]) {
      expect((yield move).text).toMatch(/rolepack: .*rolepack build/);
    }
  });
  expect(project.has("a.txt")).toBe(false);
  project.build({ force: true });
  await chat.say("again", function* () {
    yield chat.write("a.txt");
  });
  expect(project.has("a.txt")).toBe(true);
});

test("an agent that stops early is sent back twice and the lead once, and then the step is ready again", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  const told = { planner: [], lead: [] };
  await chat.say("/ship add login", function* () {
    yield chat.start("planner", function* () {
      for (;;) told.planner.push((yield undefined).text);
    });
    told.lead.push((yield undefined).text);
  });
  expect(told.planner).toEqual([expect.stringContaining("step_submit"), expect.stringContaining("step_submit")]);
  expect(told.lead).toEqual([expect.stringContaining("Start the agent planner")]);
  expect(phases(project.cli("task", "status", "T001").task).plan).toBe("ready");
});

test("a child in the background keeps its step while the lead stops", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  const inBackground = ({ agent, prompt }) =>
    tool("Agent", { subagent_type: agent, description: "x", prompt, run_in_background: true });
  await chat.say("/ship add login", function* () {
    yield inBackground(
      chat.start("planner", function* () {
        for (let reads = 0; reads < 10; reads++) yield tool("Glob", { pattern: `*${reads}` });
        expect((yield chat.write("plans/a.md")).failed).toBe(false);
        yield call("step_submit", { step: "plan", summary: "done" });
      }),
    );
    expect((yield undefined).text).toContain("task-notification");
  });
  expect(phases(project.cli("task", "status", "T001").task)).toMatchObject({ plan: "done", review: "ready" });
});

test("a new conversation is told of the open task, is not bound by it, and can take it over", async () => {
  const project = shipProject();
  await new Conversation(project).say("/ship add login");
  const other = new Conversation(project);
  await other.say("go", function* ({ raw }) {
    expect(raw).toContain("T001 (in_execution) is open");
    expect((yield other.write("free.txt")).failed).toBe(false);
    refused(yield call("step_submit", { task: "T001", step: "plan", summary: "x" }), "other-conversation");
    expect((yield call("task_resume", { task: "T001" })).text).toContain("Start the agent planner");
    refused(yield other.write("bound.txt"), "not-step-owner");
  });
  await other.say("/task pause", function* () {
    expect((yield other.write("paused.txt")).failed).toBe(false);
  });
});
