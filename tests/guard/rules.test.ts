import { describe, expect, test } from "vitest";
import { asWindowsReadsIt } from "../../core/real-paths.ts";
import { scratch } from "../support/project.ts";
import { role, running, Team } from "../support/team.ts";

function shipping() {
  const team = new Team("ship");
  const lead = team.main();
  lead.call("task_create", { workflow: "ship", input: { goal: "login" } });
  return { team, lead };
}

function building() {
  const { team, lead } = shipping();
  team.write("plans/a.md", "Plan");
  lead.start("planner").submit("plan");
  lead.start("reviewer").submit("review", { verdict: "approve" });
  return { team, lead, builder: lead.start("builder") };
}

describe("rule 1: a role keeps to its limits", () => {
  test("paths are compared after links and .. are resolved", () => {
    const team = new Team("ship", { "src/deep/a.ts": "", "plans/.keep": "" });
    team.link("plans/code", "../src/deep");
    team.link("plans/new.md", "../src/not-yet.ts");
    team.link("plans/away", scratch());
    team.link("shortcut", "plans");
    team.write("plans/.git", "gitdir: ../.git");
    const planner = team.main().start("planner");
    const allowed = ["plans/a.md", team.path("plans/sub/.b.md"), "src/../plans/a.md", "shortcut/a.md"];
    const refused = [
      "plans/../a.md",
      "plans-old/a.md",
      "src/plans/a.md",
      "plans/code/a.ts",
      "plans/code/../a.md",
      "plans/new.md",
      "plans/away/a.md",
      "plans/x\\..\\..\\a.md",
      "~/plans/a.md",
    ];
    expect(allowed.map((path) => planner.mayWrite(path))).toEqual(allowed.map(() => "allowed"));
    expect(refused.map((path) => planner.mayWrite(path))).toEqual(refused.map(() => "write-limit"));
    expect(team.main().start("builder").mayWrite("../outside.txt")).toBe("write-limit");
  });

  test.each([
    ["\\\\?\\C:\\app\\.rolepack.\\policy.json::$DATA", "C:/app/.rolepack/policy.json"],
    ["/c:/app/plans /../a", "c:/app/plans/../a"],
  ])("Windows reads %s as %s", (spelt, meant) => {
    expect(asWindowsReadsIt(spelt)).toBe(meant);
  });

  test("a role may use one MCP server and not the other, and start only its delegates", () => {
    const team = new Team("ship", { "team/roles/clerk.md": role({ tools: ["mcp:docs", "mcp:db/query"] }) });
    const clerk = team.main().start("clerk");
    const uses = [
      ["docs", "search"],
      ["db", "query"],
      ["db", "drop"],
      ["docs2", "search"],
    ];
    expect(uses.map(([server, tool]) => clerk.may({ kind: "mcp", server, tool }))).toEqual([
      "allowed",
      "allowed",
      "tool-limit",
      "tool-limit",
    ]);
    expect(
      [{ kind: "read" }, { kind: "web", tool: "WebFetch" }, { kind: "other", tool: "New" }].map((action) =>
        clerk.may(action),
      ),
    ).toEqual(Array(3).fill("tool-limit"));
    const builder = team.main().start("builder");
    expect(["scout", "planner", "host:general-purpose"].map((name) => builder.start(name).code)).toEqual([
      undefined,
      "delegate-limit",
      "delegate-limit",
    ]);
  });
});

describe("rule 2: gates", () => {
  test("one approval lets that role do that exact action once", () => {
    const team = new Team("ship");
    const main = team.main();
    const ask = () => /A\d+/.exec(main.judge({ kind: "shell", command: "git push origin a" }).message)?.[0];
    expect([ask(), ask()]).toEqual(["A001", "A001"]);
    expect(team.as("lead").respond("approve", "A001").code).toBe("human-only");
    team.human.respond("approve", "A001");
    expect(main.mayRun("git push origin b")).toBe("gate");
    expect(main.start("builder").mayRun("git push origin a")).toBe("gate");
    expect([ask(), ask()]).toEqual([undefined, "A004"]);
    team.human.respond("reject", "A004");
    expect(ask()).toBe("A005");
    expect(team.human.respond("approve", "A004").code).toBe("request-closed");
  });

  test("an owner that waits at a gate parks its step, and the answer wakes it", () => {
    const { team, lead, builder } = building();
    expect(builder.mayRun("git push")).toBe("gate");
    expect(builder.stop()).toBeUndefined();
    expect(team.phases.build).toBe("blocked");
    expect(lead.stop([])).toBeUndefined();
    team.approve();
    const again = lead.start("builder");
    expect(again.prompt).toContain("The user approved A001");
    expect([again.mayRun("git push"), again.mayRun("git push")]).toEqual(["allowed", "gate"]);
  });

  test("a gate on a tool holds for any agent", () => {
    const main = new Team("minimal", {
      "team/governance.yaml": { gates: { mail: { tools: ["mcp:mail/send"] } } },
    }).main();
    expect(["send", "list"].map((tool) => main.may({ kind: "mcp", server: "mail", tool }))).toEqual([
      "gate",
      "allowed",
    ]);
  });

  test("credentials and file contents stay out of the journal, and allowed reads write nothing", () => {
    const { team, builder } = building();
    const before = team.tree(".rolepack/state");
    expect([builder.may({ kind: "read" }), builder.mayRun("cat plans/a.md")]).toEqual(["allowed", "allowed"]);
    expect(team.tree(".rolepack/state")).toEqual(before);
    builder.mayRun("NPM_TOKEN=hunter2 npm publish --otp hunter2 && git push https://me:hunter2@localhost/x");
    builder.mayRun("cat > .github/workflows/x.yml <<END\nhunter2\nEND");
    builder.may({ kind: "write", paths: [".github/workflows/y.yml"], content: "hunter2" });
    expect(team.task.approvals).toHaveLength(3);
    expect(JSON.stringify(team.tree(".rolepack/state"))).not.toContain("hunter2");
  });
});

test("rule 3: generated files and hook settings are protected in any spelling", () => {
  const team = new Team("ship");
  team.link("alias", ".rolepack");
  const paths = [
    ".rolepack/state/x",
    ".ROLEPACK/policy.json",
    ".rolepack\\policy.json",
    "alias/policy.json",
    ".claude/agents/Planner.md",
    ".mcp.json",
    "apps/api/.claude/settings.local.json",
    "~/.claude/settings.json",
  ];
  expect(paths.map((path) => team.main().mayWrite(path))).toEqual(paths.map(() => "protected-file"));
  expect(team.main().mayWrite(".claude/agents/mine.md")).toBe("allowed");
  team.remove(".rolepack/manifest.json");
  expect(team.main().mayWrite("src/a.ts")).toBe("cannot-decide");
});

describe("while a task is open", () => {
  test("rule 4: the lead's limits apply, outsiders only read, and the pack is frozen", () => {
    const { team, lead, builder } = building();
    expect(lead.may({ kind: "web", tool: "WebFetch" })).toBe("tool-limit");
    const outsider = lead.start("host:Explore");
    expect([outsider.mayRun("rg x"), outsider.mayWrite("a.txt"), outsider.start("builder").code]).toEqual([
      "allowed",
      "outside-agent",
      "outside-agent",
    ]);
    expect(["team/roles/builder.md", "rolepack.config.yaml", "teams.md"].map((path) => builder.mayWrite(path))).toEqual(
      ["pack-frozen", "pack-frozen", "allowed"],
    );
    expect(team.main("another").mayWrite("team/roles/builder.md")).toBe("allowed");
  });

  test("rule 5: a role starts only for its ready step, and a read-only one may be consulted", () => {
    const { lead } = shipping();
    const refusal = lead.start("builder");
    expect(refusal.code).toBe("step-not-ready");
    const planner = lead.start(/Start the agent (\w+)/.exec(refusal.message)[1], "Be brief.");
    for (const part of [
      "## Goal",
      "Plan this change: login",
      "## Inputs",
      "plans/*.md",
      "## Tools",
      "## How to report",
      "Be brief.",
    ])
      expect(planner.prompt).toContain(part);
    expect(lead.start("planner").code).toBe("step-not-ready");
    expect(lead.start("reviewer").submit("review", { verdict: "approve" }).code).toBe("step-not-ready");
    expect(lead.start("scout").code).toBe("delegate-limit");
  });

  test("rule 6: only the owner works, and an owner that is gone gives its step back", () => {
    const { team, lead, work } = running(
      { a: { role: "writer" }, b: { brief: "Sum up." } },
      { files: { "team/roles/lead.md": role({}) } },
    );
    expect([lead.mayWrite("x"), lead.mayRun("make"), lead.mayRun("git status")]).toEqual([
      "not-step-owner",
      "not-step-owner",
      "allowed",
    ]);
    const first = lead.start("writer");
    expect(first.mayWrite("x")).toBe("allowed");
    first.end();
    const second = lead.start("writer");
    expect([first.mayWrite("x"), first.submit("a").code, second.mayWrite("x")]).toEqual([
      "not-step-owner",
      "not-step-owner",
      "allowed",
    ]);
    second.end();
    work("writer", "a");
    expect(lead.call("task_status").packets[0]).toContain("Sum up.");
    expect(lead.mayWrite("x")).toBe("allowed");
    expect(lead.submit("b").task.state).toBe("completed");
    expect(team.receipt.status).toBe("verified");
  });

  test("rule 7: only the step's own command, run by the lead, passes it, and only by its exit status", () => {
    const { team, lead, builder } = building();
    builder.submit("build");
    expect(lead.mayRun("npm test || true")).toBe("not-step-owner");
    expect(lead.runLine(1, "Exit code 0\nboom").line).toBe("npm test");
    expect(team.phases).toMatchObject({ build: "ready", test: "waiting" });
    lead.start("builder").submit("build");
    expect(lead.may({ kind: "shell", command: "npm test", cwd: "team" })).toBe("step-is-command");
    lead.runLine(undefined, "all tests passed");
    expect(team.task.state).toBe("escalated");
    team.answer("retry");
    lead.runLine(0);
    expect(team.phases.test).toBe("done");
  });

  test("rule 8: reviewed files are frozen until their step is reopened", () => {
    const steps = {
      a: { role: "writer", produces: ["a.md"] },
      check: { role: "checker", reviews: "a" },
      b: { role: "writer" },
      test: { run: "make", onFail: "a" },
    };
    const { team, lead, work } = running(steps);
    team.write("a.md", "one");
    work("writer", "a");
    work("checker", "check", { verdict: "approve" });
    const writer = lead.start("writer");
    expect([
      writer.mayWrite("a.md"),
      writer.mayRun("mv a.md b.md"),
      writer.mayRun("rm *.md"),
      writer.mayWrite("b.md"),
    ]).toEqual([...Array(3).fill("file-frozen"), "allowed"]);
    writer.submit("b");
    lead.runLine(1);
    expect(lead.start("writer").mayWrite("a.md")).toBe("allowed");
  });

  test("rule 9: an agent cannot leave, and the lead's stop is refused once", () => {
    const { team, lead } = shipping();
    expect([lead.call("task_create", { title: "Other" }), lead.cancel(), lead.pause()].map(({ code }) => code)).toEqual(
      ["task-already-open", "human-only", "human-only"],
    );
    const isRefused = (running = []) => lead.stop(running) !== undefined;
    expect([isRefused(), isRefused(), isRefused(), isRefused()]).toEqual([true, false, false, false]);
    const planner = lead.start("planner");
    planner.mayWrite("plans/a.md");
    expect(isRefused([planner.context.caller.instance])).toBe(false);
    expect(team.phases.plan).toBe("running");
    expect(isRefused()).toBe(true);
    expect(team.phases.plan).toBe("ready");
  });

  test("a pause lifts rules 4 to 9 but not 1 to 3, and shows on the receipt", () => {
    const { team, lead } = shipping();
    team.human.pause();
    expect([lead.mayWrite("a.txt"), lead.mayRun("git push"), lead.start("planner").mayWrite("a.txt")]).toEqual([
      "allowed",
      "gate",
      "write-limit",
    ]);
    expect(lead.call("task_resume").code).toBe("human-only");
    team.human.call("task_resume");
    expect(lead.mayWrite("a.txt")).toBe("not-step-owner");
    expect(team.receipt.pauses).toBe(1);
  });

  test("task_resume takes the task over, and refuses its former owners", () => {
    const { team, lead, builder } = building();
    const heir = team.main("two");
    heir.call("task_resume", { task: "T001" });
    expect(team.phases.build).toBe("ready");
    expect([builder.mayWrite("a.txt"), builder.submit("build", { task: "T001" }).code]).toEqual([
      "not-step-owner",
      "other-conversation",
    ]);
    expect([lead.mayWrite("a.txt"), heir.mayWrite("a.txt"), heir.start("builder").mayWrite("a.txt")]).toEqual([
      "allowed",
      "not-step-owner",
      "allowed",
    ]);
    expect(team.as("builder").submit("build").code).toBe("claim-refused");
  });

  test.each([false, true])("losing the state folder does not end enforcement (in git: %s)", (inGit) => {
    const team = new Team("ship");
    if (inGit) team.commit();
    const lead = team.main();
    lead.call("task_create", { title: "One" });
    team.remove(".rolepack/state");
    expect(lead.mayWrite("a.txt")).toBe("journal-damaged");
    team.main("two").call("task_create", { title: "Another T001" });
    expect([lead.mayWrite("a.txt"), lead.may({ kind: "read" })]).toEqual(["journal-damaged", "allowed"]);
    team.human.cancel();
    expect([lead.mayWrite("a.txt"), team.task.state]).toEqual(["allowed", "created"]);
  });
});

test("requireTask forbids writes without a task, and tasks outside its workflows", () => {
  const team = new Team("ship", { "team/governance.yaml": { requireTask: ["ship"] } });
  const main = team.main();
  expect([
    main.mayWrite("a.txt"),
    main.mayRun("touch a.txt"),
    main.start("builder").mayWrite("a.txt"),
    main.mayRun("npm test"),
  ]).toEqual([...Array(3).fill("task-required"), "allowed"]);
  expect(main.call("task_create", { title: "Around it" }).code).toBe("task-required");
  main.call("task_create", { workflow: "ship", input: { goal: "x" } });
  expect(main.start("planner").mayWrite("plans/a.md")).toBe("allowed");
});

test("enforce: warn records a refusal without making it, and verifies nothing", () => {
  const { team, lead, work } = running(
    { a: { role: "writer" } },
    { files: { "rolepack.config.yaml": { pack: "team", targets: ["claude-code"], enforce: "warn" } } },
  );
  expect(lead.mayWrite("a.txt")).toBe("allowed");
  work("writer", "a");
  expect(team.receipt).toMatchObject({
    status: "pending",
    task: { state: "completed" },
    refusals: [{ code: "not-step-owner", enforced: false }],
  });
});
