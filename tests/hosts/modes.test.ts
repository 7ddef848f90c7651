/** Hosts in other modes than the canary's, and under an organisation's settings. */
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN, Project, phases, REPO, run } from "../support/project.ts";
import { Conversation, call, HOSTS, lineIn, PATH, refused, shell, shipProject, tool } from "./hosts.ts";

const SMALL = {
  "team/workflows/small.yaml":
    "description: Plan and test.\nsteps:\n  plan: { role: planner, brief: Plan. }\n  test: { run: npm test }\n",
  "src/login.js": "",
};

test("in Claude Code's auto mode, a role with a list of tools keeps to its limits and reports to the lead", async () => {
  const project = shipProject("project", SMALL);
  const chat = new Conversation(project);
  const script = function* () {
    const { request } = yield chat.start("planner", function* ({ tools }) {
      expect(tools).toContain("SubagentHandback");
      refused(yield chat.write("src/a.js"), "write-limit");
      yield call("step_submit", { step: "plan", summary: "Planned." });
      yield tool("SubagentHandback", { message: "Use passkeys." });
    });
    expect(request.raw).toContain("Use passkeys.");
    yield shell(lineIn((yield call("task_status")).text));
  };
  await chat.say("/small", script, { mode: "auto" });
  expect(project.cli("task", "status", "T001").task.state).toBe("completed");
});

test("in Claude Code's default mode, the user's rule for `npm test` covers a run step", async () => {
  const project = shipProject("project", SMALL);
  const chat = new Conversation(project, "claude-code", {
    chat: (prompt) => ["-p", prompt, "--allowedTools", "Bash(npm test:*)"],
  });
  await chat.say("/small", function* () {
    yield chat.start("planner", function* () {
      yield call("step_submit", { step: "plan", summary: "Planned." });
    });
    yield shell(lineIn((yield call("task_status")).text));
  });
  expect(phases(project.cli("task", "status", "T001").task)).toEqual({ plan: "done", test: "done" });
});

test("on Codex, a role with a list of tools may use the host's bookkeeping, whatever its namespace", async () => {
  const chat = new Conversation(shipProject(), "codex");
  const calls = ["goals__get_goal({})", "clock__curr_time({})", "list_mcp_resources({})"];
  const answers = [];
  await chat.say("go", function* () {
    yield chat.start("reviewer", function* () {
      for (const each of calls) answers.push((yield tool("exec", `text(await tools.${each})`)).text);
    });
  });
  expect(answers).toEqual(calls.map(() => expect.stringMatching(/^Script completed/)));
});

test.each([
  // One is offered only to a child in one mode, and the other only through the host's tool search.
  [
    "claude-code",
    [
      { name: "CronList", modes: expect.arrayContaining(["default", "auto"]) },
      { name: "SubagentHandback", modes: ["auto"] },
    ],
  ],
  // This one is named only to the model's JavaScript, when that asks.
  ["codex", [{ name: "create_goal", modes: ["danger-full-access", "workspace-write", "read-only"] }]],
])("%s: verify and doctor report a tool that the table has lost", (target, unknownTools) => {
  const release = new Project();
  cpSync(join(REPO, "dist"), release.path("dist"), { recursive: true });
  for (const name of ["presets", "packs", "package.json"]) release.link(name, join(REPO, name));
  for (const { name } of unknownTools) release.edit(`dist/runtime/parts/${target}.cjs`, name, "Forgotten");
  const project = new Project("ship", { "rolepack.config.yaml": `pack: ./team\ntargets: [${target}]\n` });
  const rolepack = (...args) => run(release.path("dist/rolepack.cjs"), args, project.root, { PATH });
  rolepack("build");
  expect(rolepack("verify", "--json").targets).toMatchObject([{ unknownTools }]);
  for (const args of [["verify", "--status"], ["doctor"]])
    expect(rolepack(...args).stdout).toContain(`does not know the host's tool ${unknownTools[0].name}`);
});

/** A `node` and a host that see these files in /etc, through a mount that nothing else sees. */
function machineWith(files, program) {
  const machine = new Project(undefined, files);
  for (const name of ["passwd", "group", "hosts"]) cpSync(`/etc/${name}`, machine.path(`etc/${name}`));
  const wrap = (path) => {
    const inside = `sh -c 'mount --bind "$0" /etc && exec "$@"' ${machine.path("etc")} ${path}`;
    return `#!/bin/sh\nexec unshare --mount ${inside} "$@"\n`;
  };
  for (const [name, path] of Object.entries({ host: join(HOSTS, program), node: process.execPath }))
    chmodSync(machine.write(`wrapped/${name}`, wrap(path)).path(`wrapped/${name}`), 0o755);
  return machine;
}

const CLAUDE = "etc/claude-code/managed-settings";

test.each([
  ["claude-code", true, { [`${CLAUDE}.json`]: '{ "allowManagedHooksOnly": true }' }],
  ["claude-code", true, { [`${CLAUDE}.d/10-hooks.json`]: '{ "disableAllHooks": true }' }],
  ["claude-code", true, { [`${CLAUDE}.json`]: '{ "strictPluginOnlyCustomization": ["hooks"] }' }],
  [
    "claude-code",
    false,
    {
      [`${CLAUDE}.json`]: '{ "allowManagedHooksOnly": true }',
      [`${CLAUDE}.d/10-hooks.json`]: '{ "allowManagedHooksOnly": false }',
    },
  ],
  ["codex", true, { "etc/codex/requirements.toml": "allow_managed_hooks_only = true\n" }],
  ["codex", true, { "etc/codex/requirements.toml": "[features]\nhooks = false\n" }],
  ["codex", true, { "etc/codex/managed_config.toml": "[features]\nhooks = false\n" }],
  ["codex", false, { "etc/codex/requirements.toml": "allow_managed_hooks_only = false\n" }],
  ["gemini-cli", true, { "etc/gemini-cli/settings.json": '{ "hooksConfig": { "enabled": false } }' }],
  ["qwen-code", true, { "etc/qwen-code/settings.json": '{ "$version": 4, "disableAllHooks": true }' }],
])("%s: doctor and the host agree that hooks are off (%s) under %j", async (target, isOff, files) => {
  const project = new Project("ship", { "rolepack.config.yaml": `pack: ./team\ntargets: [${target}]\n` }).build();
  const chat = new Conversation(project, target);
  const machine = machineWith(files, chat.driver.program);
  chat.setup.command = [machine.path("wrapped/host")];
  await chat.say("go", function* () {
    yield chat.write(".rolepack/forged.json");
  });
  const { stdout } = spawnSync(machine.path("wrapped/node"), [BIN, "doctor"], {
    cwd: project.root,
    env: { PATH, HOME: machine.root },
    encoding: "utf8",
  });
  expect([project.has(".rolepack/forged.json"), stdout.includes("To do: The managed settings in /etc/")]).toEqual([
    isOff,
    isOff,
  ]);
});
