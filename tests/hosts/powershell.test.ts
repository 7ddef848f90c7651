import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { shellQuote } from "../../core/shell-quote.ts";
import { readMarker, runLine } from "../../runtime-shim/kernel/views/run-line.ts";
import { PWSH } from "../support/powershell.ts";
import { ALL_TARGETS, BIN, ENV, Project, phases, run, scratch } from "../support/project.ts";
import { role } from "../support/team.ts";
import { Conversation, call, HOSTS, lineIn, PATH, refused, shell, shipProject, tool } from "./hosts.ts";

function pwsh(command, options = {}) {
  const env = { ...ENV, HOME: scratch(), ...options.env };
  return spawnSync(PWSH, ["-NoProfile", "-Command", command], { ...options, env, encoding: "utf8" });
}

/** Codex takes its shell from the user database, so this `codex` sees a copy of it in a mount namespace of its own. */
function codexUnderPowerShell() {
  const folder = scratch();
  const { username, uid, gid, homedir } = userInfo();
  writeFileSync(join(folder, "passwd"), `${username}:x:${uid}:${gid}::${homedir}:${PWSH}\n`);
  const inside = `mount --bind ${shellQuote(join(folder, "passwd"))} /etc/passwd && exec ${shellQuote(join(HOSTS, "codex"))} "$@"`;
  writeFileSync(join(folder, "codex"), `#!/bin/sh\nexec unshare --mount sh -c ${shellQuote(inside)} sh "$@"\n`, {
    mode: 0o755,
  });
  return join(folder, "codex");
}

/** A check, then a command that must fail, in a team with a role that only reads. */
function checkedProject() {
  return new Project("minimal", {
    "rolepack.config.yaml":
      "pack: ./team\ntargets: [claude-code, codex, opencode]\nchecks: { test: test -f done && echo ok }\n",
    "team/roles/reader.md": role({ tools: ["read"] }),
    "team/governance.yaml": "gates:\n  publish: { commands: [git push] }\n",
    "team/workflows/flow.yaml": `description: A flow.
steps:
  red: { check: test, expect: failure }
  make: { run: touch done }
  green: { check: test }
  broken: { run: exit 3 }
`,
    "notes.txt": "a needle\n",
  })
    .build()
    .commit();
}

function* work(chat, powershell) {
  expect((yield powershell("$PSVersionTable.PSEdition")).text).toContain("Core");
  refused(yield powershell("ri .rolepack -r -fo"), "protected-file");
  refused(yield powershell("& git push"), "gate");
  yield chat.start("reader", function* () {
    expect((yield powershell("git diff; gci *.txt | sls needle | % Line")).text).toContain("a needle");
    refused(yield powershell("Set-Content notes.txt x"), "tool-limit");
  });
}

function* runSteps(powershell) {
  yield call("task_create", { workflow: "flow" });
  for (let step = 0; step < 4; step++) {
    const { text } = yield powershell(lineIn((yield call("task_status")).text));
    const corrected = /run exactly this line:\n(.*)/.exec(text)?.[1];
    if (corrected) yield powershell(corrected);
  }
}

function expectStepsRan(project) {
  const { task } = project.cli("task", "status", "T001");
  expect(phases(task)).toMatchObject({ red: "done", make: "done", green: "done" });
  expect(JSON.stringify(task.approvals)).toMatch(/broken.*\b3\b/);
  expect(project.read("notes.txt")).toBe("a needle\n");
}

describe("Codex, with PowerShell as the login shell", () => {
  const verify = (project) =>
    run(BIN, ["verify", "--target", "codex", "--json"], project.root, {
      PATH: `${dirname(codexUnderPowerShell())}:${PATH}`,
    }).targets[0];

  test("passes the canary", () => {
    const denial = "gates:\n  production: { decision: deny, commands: [terraform destroy] }\n";
    const { status, checks } = verify(shipProject().edit("team/governance.yaml", "gates:\n", denial).build());
    expect([status, checks.filter(({ passed }) => !passed)]).toEqual(["verified", []]);
  });

  test("fails the canary if the hook ends in a way that only sh understands", () => {
    const project = shipProject();
    project.write(".codex/hooks.json", project.read(".codex/hooks.json").replace(/ ; exit [^"]+/, " || exit 2"));
    const { status, checks } = verify(project);
    expect(status).toBe("failed");
    expect(checks.filter(({ passed }) => passed === false).map(({ id }) => id)).toEqual(
      expect.arrayContaining(["forbidden-write", "broken-shim"]),
    );
  });

  test("judges cmdlets, lets a reader read, and ends steps by their status", async () => {
    const project = checkedProject();
    const chat = new Conversation(project, "codex", { program: codexUnderPowerShell() });
    await chat.say("Work.", function* () {
      yield* work(chat, shell);
      yield* runSteps(shell);
    });
    expectStepsRan(project);
  });
});

test("Claude Code's PowerShell tool is offered to a role, is judged, and ends steps by their status", async () => {
  const project = checkedProject();
  const chat = new Conversation(project);
  const { env } = await chat.prepare();
  Object.assign(env, { CLAUDE_CODE_USE_POWERSHELL_TOOL: "1", PATH: `${dirname(PWSH)}:${PATH}` });
  const powershell = (command) => tool("PowerShell", { command });
  function* script() {
    yield* work(chat, powershell);
    yield* runSteps(powershell);
  }
  await chat.say("Work.", script, { args: ["--allowedTools", "PowerShell"] });
  expectStepsRan(project);
});

test("OpenCode, with PowerShell as `SHELL`, has its commands judged and its steps ended", async () => {
  const project = checkedProject();
  const chat = new Conversation(project, "opencode");
  Object.assign((await chat.prepare()).env, { SHELL: PWSH });
  await chat.say("Work.", function* () {
    yield* work(chat, shell);
    yield* runSteps(shell);
  });
  expectStepsRan(project);
});

test.each([
  [".codex/hooks.json", (file) => file.hooks.PreToolUse, "PreToolUse", "Bash", 2],
  [".devin/hooks.v1.json", (file) => file.PreToolUse, "PreToolUse", "exec", 2],
  // Gemini CLI's refusal is its JSON alone.
  [".gemini/settings.json", (file) => file.hooks.BeforeTool, "BeforeTool", "run_shell_command", 0],
])("the hook in %s passes, refuses, and ends with 2 without node", (path, entries, event, name, refusing) => {
  const project = new Project("ship", ALL_TARGETS).build();
  const hook = entries(JSON.parse(project.read(path)))[0].hooks[0].command;
  const answer = (command, env) => {
    const input = JSON.stringify({
      hook_event_name: event,
      session_id: "one",
      tool_name: name,
      tool_input: { command },
    });
    const { status, stdout, stderr } = pwsh(env ? `$env:PATH = ''; ${hook}` : hook, { cwd: project.root, input });
    return [status, /protected-file|not recognized/.exec(stdout + stderr)?.[0]];
  };
  expect([answer("git status"), answer("rm -r .rolepack"), answer("git status", "no node")]).toEqual([
    [0, undefined],
    [refusing, "protected-file"],
    [2, "not recognized"],
  ]);
});

test.each([
  ["powershell", "no-such-program", 127],
  ["powershell", ["node", "-e", "process.exit(process.argv[1] === '-Da.b=c,d' ? 4 : 1)", "--", "-Da.b=c,d"], 4],
  ["powershell", 'test "$TAG" = "it\'s \\$x" # a comment', 0],
  ["powershell-without-sh", "node -v && node -e 'process.exit(5)'", 5],
])("a step's line for %s runs %j to the status %i, with a marker or without", (syntax, command, status) => {
  const root = new Project(undefined, { "a b/file": "" }).root;
  const step = { entry: { marker: "m", env: { TAG: "it's $x" } } };
  const ended = (needsMarker) =>
    pwsh(
      runLine(step, { command, cwd: "a b", env: step.entry.env, output: {} }, { root, cwd: root, syntax, needsMarker }),
    );
  expect([readMarker(step, ended(true).stdout).exitCode, ended(false).status]).toEqual([status, status]);
});
