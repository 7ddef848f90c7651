import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { hostEnvironment } from "../../canary/host.ts";
import { findProject } from "../../runtime-shim/find-project.ts";
import { readHead } from "../../runtime-shim/journal/stream.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { plainRepository, Team } from "../support/plugin.ts";
import { phases } from "../support/project.ts";
import { Conversation, call, HOSTS, shell, shipProject } from "./hosts.ts";

const WAIT = { timeout: 60_000, interval: 200 };
let close = () => {};
afterEach(() => close());

/** The interactive host, in a terminal of a tmux server that is this test's own. */
async function attend(chat, script, args = []) {
  const env = {
    ...hostEnvironment(chat.setup),
    ...(await chat.prepare()).env,
    TERM: "xterm-256color",
    LANG: "C.UTF-8",
  };
  const known = {
    hasCompletedOnboarding: true,
    theme: "dark",
    customApiKeyResponses: { approved: ["dummy"], rejected: [] },
  };
  writeFileSync(
    join(env.HOME, ".claude.json"),
    JSON.stringify({ ...known, projects: { [chat.project.root]: { hasTrustDialogAccepted: true } } }),
  );
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", join(chat.setup.scratch, "tmux"), ...args], { env, encoding: "utf8" });
  chat.model.lead(script);
  tmux(
    "new-session",
    "-d",
    "-x",
    "200",
    "-y",
    "60",
    "-c",
    chat.project.root,
    join(HOSTS, "claude"),
    ...args,
    "--permission-mode",
    "acceptEdits",
    "--allowedTools",
    "Bash",
  );
  close = () => {
    tmux("kill-server");
    if (chat.model.failure) throw chat.model.failure;
  };
  const sees = (text) => expect.poll(() => tmux("capture-pane", "-p"), WAIT).toMatch(text);
  const press = (key) => tmux("send-keys", key);
  await sees(/accept edits/i);
  return {
    sees,
    /** A dialog ignores keys for a moment after it opens, so the key is pressed until the dialog is gone. */
    async choose(key, dialog) {
      await sees(dialog);
      const isGone = () => {
        const screen = tmux("capture-pane", "-p");
        if (dialog.test(screen)) press(key);
        return !dialog.test(screen);
      };
      await expect.poll(isGone, { ...WAIT, interval: 1500 }).toBe(true);
    },
    async type(text) {
      tmux("send-keys", "-l", text);
      await sees(text);
      press("Enter");
    },
  };
}

function withRemote() {
  const project = shipProject();
  const remote = project.path("../remote.git");
  project.git("init", "-q", "--bare", remote);
  return {
    project,
    push: (branch) => shell(`git push -q ${remote} HEAD:refs/heads/${branch}`),
    branches: () => project.git("ls-remote", remote),
  };
}

test("a person answers a gate in the host's own dialog, and both answers are recorded", async () => {
  const { project, push, branches } = withRemote();
  const terminal = await attend(new Conversation(project), function* () {
    yield push("yes");
    yield push("no");
  });
  const approvals = () => readHead(openProject(project.root), "project").state.requests;
  await terminal.type("push it");
  await terminal.choose("1", /rolepack: \[gate\] A001/);
  await terminal.choose("Escape", /rolepack: \[gate\] A002/);
  await terminal.type("never mind");
  await expect.poll(approvals, WAIT).toMatchObject([
    { id: "A001", status: "approved", channel: "dialog" },
    { id: "A002", status: "rejected", channel: "dialog" },
  ]);
  expect(branches()).toMatch(/^\w+\trefs\/heads\/yes\n$/);
});

test("a child in the background asks through the dialog too, and keeps its step while its own child works", async () => {
  const { project, push, branches } = withRemote();
  const chat = new Conversation(project);
  const terminal = await attend(chat, function* () {
    yield call("step_assign", { step: "push", role: "builder", brief: "Push." });
    yield chat.start("builder", function* () {
      yield chat.start("scout", function* () {
        for (let reads = 0; reads < 8; reads++) yield call("task_status");
      });
      expect((yield undefined).text).toContain("task-notification");
      yield push("yes");
      yield push("no");
      yield call("step_submit", { step: "push", summary: "pushed" });
    });
  });
  const status = () => project.cli("task", "status", "T001").task;
  await terminal.type("/task new push it");
  await terminal.choose("1", /rolepack: \[gate\] A001/);
  await terminal.choose("Escape", /rolepack: \[gate\] A002/);
  await expect
    .poll(() => status().approvals, WAIT)
    .toMatchObject([
      { id: "A001", status: "approved", channel: "dialog", used: true },
      { id: "A002", status: "rejected", channel: "dialog" },
    ]);
  expect(branches()).toMatch(/^\w+\trefs\/heads\/yes\n$/);
  expect(phases(status()).push).toBe("done");
});

test("a plugin's server asks through the dialog too", async () => {
  const [team, project] = [new Team().pack(), plainRepository()];
  const chat = new Conversation(team);
  Object.assign(chat, { project }).setup.root = project.root;
  const script = function* () {
    yield chat.write(".github/workflows/ci.yml");
  };
  const terminal = await attend(chat, script, ["--plugin-dir", team.plugin]);
  await terminal.type("add a pipeline");
  await terminal.choose("1", /rolepack: \[gate\] A001/);
  await expect.poll(() => project.has(".github/workflows/ci.yml"), WAIT).toBe(true);
  await expect
    .poll(() => readHead(findProject(project.root), "project").state.requests, WAIT)
    .toMatchObject([{ id: "A001", status: "approved", channel: "dialog" }]);
});
