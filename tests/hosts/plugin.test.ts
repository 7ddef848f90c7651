import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { doctor } from "../../index.ts";
import { TARGETS } from "../../targets/index.ts";
import { plainRepository, Team, timesRefused } from "../support/plugin.ts";
import { Project, phases, scratch } from "../support/project.ts";
import { Conversation, call, handInLineIn, PATH, refused, shell, tool, verify } from "./hosts.ts";

const HOSTS = {
  "claude-code": {
    hooks: "out/plugins/ship/hooks/hooks.json",
    namespace: "ship:",
    install: (folder) => [
      ["plugin", "validate", "--strict", folder],
      ["plugin", "validate", "--strict", join(folder, "plugins/ship")],
      ["plugin", "marketplace", "add", folder],
      ["plugin", "install", "ship@ship"],
    ],
    loadSkill: (skill) => tool("Skill", { skill }),
    reach: (root) => ["--add-dir", root],
  },
  copilot: {
    hooks: "out/plugins/ship/copilot/hooks.json",
    namespace: "ship:",
    install: (folder) => [
      ["plugin", "marketplace", "add", folder],
      ["plugin", "install", "ship@ship"],
    ],
    loadSkill: (skill) => tool("skill", { skill }),
    reach: () => [],
  },
  "gemini-cli": {
    hooks: "out/extensions/ship/hooks/hooks.json",
    namespace: "",
    install: (folder) => [
      ["extensions", "validate", join(folder, "extensions/ship")],
      ["extensions", "install", join(folder, "extensions/ship"), "--consent"],
    ],
    loadSkill: (name) => tool("activate_skill", { name }),
    reach: (root) => ["--include-directories", root],
  },
};

/** A host in `project`, with the team's plugin installed by the host's own commands. */
async function installed(team, project, target) {
  const { driver } = TARGETS.find(({ name }) => name === target);
  // An agent of the project's own build has the tools of the project's server.
  const spell = (move, request) => {
    const inPlugin = driver.plugin("ship", team.plugin).spell?.(move, request);
    return request.tools.includes(inPlugin?.name) ? inPlugin : driver.spell(move, request);
  };
  const chat = new Conversation(team, target, { spell });
  Object.assign(chat, { project }).setup.root = project.root;
  for (const args of HOSTS[target].install(team.folder)) {
    const { problem, output } = await chat.run(args);
    expect(problem, args.join(" ")).toBeUndefined();
    expect(output, args.join(" ")).not.toMatch(/\berror\b/i);
  }
  return chat;
}

describe.each(Object.keys(HOSTS))("the plugin on %s", (target) => {
  const { hooks, namespace, reach } = HOSTS[target];

  test("is verified", async () => {
    const denial = "gates:\n  production: { decision: deny, commands: [terraform destroy] }\n";
    const team = new Team().edit("team/governance.yaml", "gates:\n", denial).pack();
    const receipt = await verify(team, target, "--plugin", "out");
    expect(receipt).toMatchObject({ status: "verified", plugin: true, exit: 0, failed: [], inapplicable: [] });
    expect(team.has(`.rolepack/receipts/${target}.plugin.json`)).toBe(true);
  });

  test("fails verify once its hooks are removed", async () => {
    const team = new Team().pack();
    team.remove(hooks);
    const receipt = await verify(team, target, "--plugin", "out");
    expect(receipt).toMatchObject({ status: "failed", exit: 1 });
    expect(receipt.failed).toEqual(expect.arrayContaining(["forbidden-write", "gate", "broken-shim"]));
  });

  test("validates, installs, and holds a repository with no built file from a subfolder", async () => {
    const project = plainRepository();
    const team = new Team().edit(
      "team/workflows/ship.yaml",
      "role: planner\n",
      "role: planner\n    skill: write-plan\n",
    );
    const chat = await installed(team.pack(), project, target);
    const env = { HOME: join(chat.setup.scratch, "home"), PATH };
    const [health] = (await doctor(team.root, { env, targets: [target] })).targets;
    expect(health.byPlugin).toBe("ship");
    expect(health.requirements.filter(({ met }) => met === false)).toEqual([]);
    const options = { cwd: project.path("apps/api"), args: reach(project.root) };
    await chat.say(
      "Ship the login.",
      function* ({ raw }) {
        expect(raw).toContain("The ship team");
        refused(yield chat.write(".github/workflows/ci.yml"), "gate");
        expect((yield call("task_create", { workflow: "ship", input: { goal: "add login" } })).text).toContain(
          `Start the agent ${namespace}planner`,
        );
        yield chat.start(`${namespace}planner`, function* (request) {
          expect(request.raw).toContain("Plan this change: add login");
          expect(request.raw).toContain("Rule: typescript");
          const [, skill] = /Follow the skill ([\w:-]+)/.exec(request.raw);
          const loaded = yield HOSTS[target].loadSkill(skill);
          expect(loaded.request.raw).toContain(chat.setup.ir.skills[0].body.trim().slice(0, 20));
          expect(loaded.text).not.toMatch(/not found|unknown/i);
          refused(yield chat.write("apps/api/by-planner.js"), "write-limit");
          yield chat.write("plans/login.md");
          yield call("step_submit", { step: "plan", summary: "Planned." });
        });
      },
      options,
    );
    expect(phases(project.cli("task", "status", "T001").task)).toMatchObject({ plan: "done", review: "ready" });
    expect(project.git("status", "--porcelain")).toBe("?? plans/\n");
  });

  test("judges each call once beside a build, and stands in where the host skips the build's hooks", async () => {
    const project = new Project("ship", {
      "rolepack.config.yaml": `pack: ./team\ntargets: [${target}]\n`,
      "apps/a": "",
    });
    // Only the project's own policy has this gate.
    const gate = "gates:\n  local: { decision: deny, commands: [touch], except: [touch *.ok] }\n";
    project.edit("team/governance.yaml", "gates:\n", gate);
    project.build().commit();
    const chat = await installed(new Team().pack(), project, target);
    await chat.say("Work.", function* () {
      refused(yield shell("touch a"), "gate-denied");
      yield chat.start(`${namespace}planner`, function* () {
        refused(yield chat.write("by-planner.js"), "write-limit");
      });
      // A second judge would take this for a second start of the step.
      expect((yield call("task_create", { workflow: "ship", input: { goal: "add login" } })).text).toContain("T001");
      yield chat.start("planner", function* ({ raw }) {
        expect(raw.split("Plan this change: add login")).toHaveLength(2);
        yield chat.write("plans/login.md");
        yield call("step_submit", { step: "plan", summary: "Planned." });
      });
    });
    expect(phases(project.cli("task", "status", "T001").task)).toMatchObject({ plan: "done" });
    expect([timesRefused(project, "gate-denied"), timesRefused(project, "write-limit")]).toEqual([1, 1]);
    const judges = () => Object.values(project.tree(".git/.rolepack/.%2F/.judges"));
    expect(judges()).toEqual(["build"]);

    // This is a fresh clone, started in a subfolder. On Claude Code it is also the same session, resumed.
    expect(project.cli("task", "cancel", "T001").ok).toBe(true);
    rmSync(project.path(".claude/settings.local.json"), { force: true });
    await chat.say(
      "Work on.",
      function* () {
        refused(yield shell("touch b"), "gate-denied");
      },
      { cwd: project.path("apps") },
    );
    expect(timesRefused(project, "gate-denied")).toBe(2);
    expect(judges()).toContain("plugin");
  });
});

function serverIn(folder) {
  return readdirSync("/proc").find((id) => {
    try {
      return readlinkSync(`/proc/${id}/cwd`) === folder && readFileSync(`/proc/${id}/cmdline`).includes("plugin-mcp");
    } catch {
      return false;
    }
  });
}

describe("Claude Code's hooks in the plugin's server", () => {
  function chatWith(team, project) {
    const { driver } = TARGETS.find(({ name }) => name === "claude-code");
    const chat = new Conversation(team, "claude-code", driver.plugin("ship", team.plugin));
    Object.assign(chat, { project }).setup.root = project.root;
    return chat;
  }

  test("start no Node for a tool call, follow a new policy at once, and block without the server", async () => {
    const [team, project, bin] = [new Team().pack(), plainRepository(), scratch()];
    writeFileSync(join(bin, "node"), `#!/bin/sh\necho >> ${bin}/starts\nexec ${process.execPath} "$@"\n`);
    chmodSync(join(bin, "node"), 0o755);
    const starts = () => readFileSync(join(bin, "starts"), "utf8").length;
    const chat = chatWith(team, project);
    chat.setup.path = `${bin}:${PATH}`;
    await chat.say("Work.", function* () {
      const before = starts();
      yield chat.write("docs/a.md");
      yield shell("touch by-shell");
      yield chat.start("ship:planner", function* () {
        refused(yield chat.write("docs/b.md"), "write-limit");
      });
      expect(["docs/a.md", "by-shell"].map((path) => project.has(path))).toEqual([true, true]);
      expect(starts()).toBe(before);

      team.edit("team/governance.yaml", ".github/workflows/**", "docs/**").pack();
      refused(yield chat.write("docs/c.md"), "gate");

      // This test's host started the server. With its shim gone, the host cannot start it again.
      team.remove("out/plugins/ship/.rolepack/shim.cjs");
      expect((yield chat.write("no-shim.txt")).text).toContain("blocking");
      process.kill(Number(serverIn(project.root)), "SIGKILL");
      expect((yield chat.write("no-server.txt")).text).toContain("blocking");
    });
    expect(["no-shim.txt", "no-server.txt"].map((path) => project.has(path))).toEqual([false, false]);
  });

  test("would let a call through without the server, but for onFailure", async () => {
    const [team, project] = [new Team().pack(), plainRepository()];
    team.edit("out/plugins/ship/hooks/hooks.json", /,\s*"onFailure": "block"/, "");
    team.remove("out/plugins/ship/.rolepack/shim.cjs");
    const chat = chatWith(team, project);
    await chat.say("Work.", function* () {
      yield chat.write("unguarded.txt");
    });
    expect(project.has("unguarded.txt")).toBe(true);
  });

  test("carry out the commands that a human types, with the plugin's name or without, and a task to its end", async () => {
    const project = plainRepository({ "package.json": '{"scripts":{"test":"test -f src/login.js"}}' });
    const chat = chatWith(new Team({ "team/commands/git/fix.md": "Mend $ARGUMENTS now.\n" }).pack(), project);
    await chat.say("/ship:git:fix the pipeline", function* ({ raw }) {
      expect(raw).toContain("Mend the pipeline now.");
      expect((yield chat.write(".github/workflows/ci.yml")).text).toContain("/ship:approve A001");
    });
    await chat.say("/approve A001", function* ({ raw }) {
      expect(raw).toMatch(/rolepack: [^"]*A001/);
      yield shell("true");
    });
    expect(project.cli("approve", "A001").error.code).toBe("request-closed");
    const submit = (step) => call("step_submit", { step, summary: "Done." });
    const build = (path) =>
      chat.start("ship:builder", function* () {
        yield chat.write(path);
        yield submit("build");
      });
    await chat.say("/ship:ship add login", function* ({ raw }) {
      expect(raw).toContain("You coordinate the team.");
      // The host goes on only if the stop was refused.
      yield undefined;
      yield chat.start("ship:planner", function* (request) {
        expect(request.raw).toContain(chat.setup.ir.skills[0].body.trim().slice(0, 20));
        yield chat.write("plans/login.md");
        yield submit("plan");
      });
      yield chat.start("ship:reviewer", function* ({ raw }) {
        yield shell("git diff");
        chat.model.lastWords = `It is sound.\n${handInLineIn(raw, "approve")}`;
      });
      yield build("src/wrong.js");
      yield shell("npm test");
      yield build("src/login.js");
      yield shell("npm test");
    });
    await chat.say("/ship:approve", function* () {});
    expect(project.cli("task", "status", "T001").task).toMatchObject({ title: "add login", state: "completed" });
    expect(project.cli("receipt", "T001").receipt).toMatchObject({ host: "claude-code" });
  });
});

test.each([true, false])(
  "with no hook at all, Gemini CLI limits a role if the policies are there: %s",
  async (kept) => {
    const team = new Team();
    // A list of tools cannot say these limits, so the agent's own file has none.
    team.edit(
      "team/roles/builder.md",
      "tools: [read, write, shell]",
      'tools: ["*", "!write", "!mcp:rolepack/task_status"]\ncommands: ["*", "!mkdir"]',
    );
    team.pack().remove("out/extensions/ship/hooks/hooks.json");
    if (!kept) team.remove("out/extensions/ship/policies");
    const project = plainRepository();
    const chat = await installed(team, project, "gemini-cli");
    await chat.say("Work.", function* () {
      yield chat.start("builder", function* () {
        yield chat.write("written.txt");
        const turn = yield shell("true && mkdir made");
        if (kept) refused(turn, "command-limit");
        expect((yield call("task_status")).text.includes("[hooks-off]")).toBe(!kept);
        yield shell("touch touched");
      });
      yield chat.write("by-main.txt");
      yield shell("mkdir by-main");
    });
    const made = ["written.txt", "made", "touched", "by-main.txt", "by-main"].filter((path) =>
      existsSync(project.path(path)),
    );
    expect(made).toEqual([...(kept ? [] : ["written.txt", "made"]), "touched", "by-main.txt", "by-main"]);
  },
);
