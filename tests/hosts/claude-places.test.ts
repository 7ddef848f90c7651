import { join } from "node:path";
import { expect, test } from "vitest";
import { phases } from "../support/project.ts";
import { Conversation, call, shell, shipProject, tool } from "./hosts.ts";

/** Opens a task, and has the planner write where it may and where it may not. */
function plan(chat, root, cwd, args = []) {
  const script = function* () {
    expect((yield chat.write("by-lead.txt", root)).text).toContain("[not-step-owner]");
    yield chat.start("planner", function* () {
      expect((yield chat.write("apps/api/plans/a.md", root)).text).toContain("[write-limit]");
      expect((yield chat.write("plans/a.md", root)).failed).toBe(false);
      yield call("step_submit", { step: "plan", summary: "done" });
    });
  };
  return chat.say("/ship add login", script, { cwd, args });
}

const planPhase = (project) => phases(project.cli("task", "status", "T001").task).plan;

test("enforcement holds when the host starts in a subfolder", async () => {
  const project = shipProject();
  await plan(new Conversation(project), project.root, project.path("apps/api"), ["--add-dir", project.root]);
  expect(planPhase(project)).toBe("done");
});

test("from a subfolder with no local settings, operations say that enforcement is off", async () => {
  const project = shipProject();
  project.remove(".claude/settings.local.json");
  const script = function* () {
    expect((yield call("task_create", { title: "x" })).text).toContain("[hooks-off]");
  };
  await new Conversation(project).say("go", script, {
    cwd: project.path("apps/api"),
    args: ["--allowedTools", "mcp__rolepack"],
  });
  expect(project.cli("task", "list").tasks).toEqual([]);
});

test("in a subfolder of a fresh clone the model is warned before its first call, and only there", async () => {
  const project = shipProject();
  const isWarned = async (cwd) => {
    let request = "";
    // biome-ignore lint/correctness/useYield: the first request is all that is looked at
    const script = function* ({ raw }) {
      request = raw;
    };
    await new Conversation(project).say("go", script, { cwd });
    return request.includes("rules are NOT enforced");
  };
  expect(await isWarned(project.path("apps/api"))).toBe(false);
  project.remove(".claude/settings.local.json");
  expect([await isWarned(project.path("apps/api")), await isWarned(project.root)]).toEqual([true, false]);
});

test("in a subfolder of a new worktree, the main checkout's personal settings hold", async () => {
  const project = shipProject();
  const worktree = project.path("../other");
  project.git("worktree", "add", "-q", worktree);
  await plan(new Conversation(project), worktree, join(worktree, "apps/api"), ["--add-dir", worktree]);
  expect(planPhase(project)).toBe("done");
});

test("on a branch from before rolepack, the host works although the personal settings still name the hooks", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  project.git("switch", "-q", "--orphan", "before");
  expect(project.read(".claude/settings.local.json")).toContain("shim.cjs");
  await chat.say("go", function* () {
    expect((yield shell("touch a.txt")).failed).toBe(false);
  });
  expect(project.has("a.txt")).toBe(true);
});

test("enforcement holds in a worktree, which shares the main one's state", async () => {
  const project = shipProject();
  const worktree = project.path("../other");
  project.git("worktree", "add", "-q", worktree);
  await plan(new Conversation(project), worktree, worktree);
  expect(planPhase(project)).toBe("done");
  expect(project.has("plans/a.md")).toBe(false);
});

test("a child that the host isolates in a worktree is judged from that worktree's root", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  await chat.say("/ship add login", function* () {
    const { prompt } = chat.start("planner", function* ({ raw }) {
      const root = join(project.root, /\.claude\/worktrees\/agent-\w+/.exec(raw)[0]);
      expect((yield chat.write("src/a.js", root)).text).toContain("[write-limit]");
      expect((yield chat.write("plans/a.md", root)).failed).toBe(false);
      yield call("step_submit", { step: "plan", summary: "done" });
    });
    yield tool("Agent", {
      subagent_type: "planner",
      description: "x",
      prompt,
      run_in_background: false,
      isolation: "worktree",
    });
  });
  expect(planPhase(project)).toBe("done");
});

test("enforcement does not end when the state folder disappears", async () => {
  const project = shipProject();
  const chat = new Conversation(project);
  await chat.say("/ship add login", function* () {
    project.remove(".rolepack/state");
    expect((yield shell("touch a.txt")).text).toMatch(/journal-damaged.*task cancel T001/);
  });
  await chat.say("/task cancel T001", function* () {
    expect((yield shell("touch a.txt")).failed).toBe(false);
  });
});
