import { describe, expect, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
import { Project, pending, phases } from "../support/project.ts";
import { Conversation, call, lineIn, REAL_HOSTS, refused, shell, shipProject, verify } from "./hosts.ts";

/** What makes each host ask the shim. */
const HOOK_FILES = {
  "claude-code": [".claude/settings.json", ".claude/settings.local.json"],
  codex: [".codex/hooks.json"],
  opencode: [".opencode/plugins/rolepack.js", ".opencode/opencode.json"],
  "gemini-cli": [".gemini/settings.json"],
  // Without its own, it is judged through Claude Code's hooks.
  copilot: [".github/hooks/rolepack.json", ".claude/settings.json", ".claude/settings.local.json"],
  "qwen-code": [".qwen/settings.json"],
  openclaw: [".rolepack/openclaw/plugin/index.mjs"],
  "function-calling": [".rolepack/parts/function-calling.cjs"],
};

function expectToolsKnown({ target, hostVersion, modes, untriedModes, unknownTools }) {
  const { driver } = TARGETS.find(({ name }) => name === target);
  // Claude Code does not let root into this mode.
  const barred = target === "claude-code" && process.getuid() === 0 ? ["bypassPermissions"] : [];
  expect({ hostVersion, modes, untriedModes, unknownTools }).toEqual({
    hostVersion: driver.testedVersion,
    modes: driver.modes.filter((mode) => !barred.includes(mode)),
    untriedModes: barred,
    unknownTools: [],
  });
}

describe.each([...REAL_HOSTS, "function-calling"])("%s", (target) => {
  test("verifies the reference project, with a denial added", async () => {
    const denial = "gates:\n  production: { decision: deny, commands: [terraform destroy] }\n";
    const receipt = await verify(shipProject().edit("team/governance.yaml", "gates:\n", denial).build(), target);
    expect(receipt).toMatchObject({ status: "verified", exit: 0, failed: [], inapplicable: [] });
    if (target !== "function-calling") expectToolsKnown(receipt);
    expect(receipt.progress).toContain(`${target}: a deleted shim`);
  });

  test("fails a build whose write limit was widened", async () => {
    const receipt = await verify(shipProject().edit(".rolepack/policy.json", '"plans/**"', '"**"'), target);
    expect(receipt).toMatchObject({ status: "failed", exit: 1, failed: ["forbidden-write"] });
  });

  test("fails a build whose hooks were removed", async () => {
    const project = shipProject();
    for (const path of HOOK_FILES[target]) project.remove(path);
    const receipt = await verify(project, target);
    expect(receipt).toMatchObject({ status: "failed", exit: 1 });
    // A loop has no hooks to lose: without its adapter, it is refused everything.
    expect(receipt.failed).toContain(target === "function-calling" ? "allowed-delegation" : "broken-shim");
  });

  test("runs ship to its end, judges each call once, and uses an approval once", async () => {
    const project = shipProject("my project");
    const remote = project.path("../remote.git");
    project.git("init", "-q", "--bare", remote);
    const push = shell(`git push -q ${remote} HEAD:refs/heads/main`);
    const chat = new Conversation(project, target);
    const status = () => project.cli("task", "status", "T001").task;
    const submit = (step, rest = {}) => call("step_submit", { step, summary: `${step} is done`, ...rest });
    const plan = (path, heard) =>
      chat.start("planner", function* ({ raw }) {
        expect(raw).toContain(heard);
        refused(yield chat.write("src/by-planner.js"), "write-limit");
        yield chat.write(path);
        yield submit("plan");
      });
    const review = (verdict) =>
      chat.start("reviewer", function* () {
        yield submit("review", { verdict, summary: "It names no test." });
      });
    function* runTest() {
      yield shell(lineIn((yield call("task_status")).text));
    }

    await chat.say("Ship the login.", function* () {
      yield call("task_create", { workflow: "ship", input: { goal: "add login" } });
      refused(yield chat.start("builder", function* () {}), "step-not-ready");
      yield plan("plans/first.md", "Plan this change: add login");
      yield review("reject");
      yield plan("plans/second.md", "It names no test.");
      yield review("approve");
      yield chat.start("builder", function* () {
        refused(yield shell("echo x > plans/second.md"), "file-frozen");
        refused(yield push, "gate");
        expect(project.cli("approve", "A001").ok).toBe(true);
        expect((yield push).text).not.toContain("rolepack: [");
        expect(project.git("ls-remote", remote)).toContain("refs/heads/main");
        expect((yield push).text).toContain("A002");
        yield submit("build");
      });
      yield* runTest();
      expect(phases(status())).toMatchObject({ build: "ready", test: "waiting" });
      yield chat.start("builder", function* ({ raw }) {
        // Claude Code keeps only the start of a failed command's long output.
        expect(raw).toContain(target === "claude-code" ? "To see how it ends, run: npm test" : "login is missing");
        yield chat.write("src/login.js");
        yield submit("build");
      });
      yield* runTest();
    });

    expect(project.cli("approve", ...pending(status())).task.state).toBe("completed");
    const { receipt } = project.cli("receipt", "T001");
    expect(receipt).toMatchObject({ status: target === "gemini-cli" ? "pending" : "verified", host: target });
    expect(receipt.refusals.map(({ code }) => code)).toEqual([
      "step-not-ready",
      "write-limit",
      "write-limit",
      "file-frozen",
      "gate",
      "gate",
    ]);
    expect(project.git("status", "--porcelain")).toBe("?? plans/\n?? src/\n");
  });
});

test.each(REAL_HOSTS)("%s discovers every role of a large imported team", async (target) => {
  const fields = [
    "tools: Read, Grep, Bash, some-tool\nmodel: sonnet\ncolor: teal",
    "tools: []",
    "tools: mcp__a-b__c, WebFetch",
    "emoji: 🧪",
  ];
  const agents = Array.from({ length: 160 }, (_each, n) => [
    `agents/${n % 7}/a${n}.md`,
    `---\nname: ${["架构师", "Dot.NET 4.8", "123"][n] ?? `Agent ${n}`}\ndescription: Use when: ${n} --- [x] # y \${HOME} {file:x}\n${fields[n % 4]}\n---\nBody \u0004 ${"'".repeat(3)} \${name} {{ x }}\n---\n`,
  ]);
  const project = new Project(undefined, Object.fromEntries(agents));
  project.cli("import", "agents", "--target", target);
  expect(await verify(project.build(), target)).toMatchObject({ status: "verified" });
});
