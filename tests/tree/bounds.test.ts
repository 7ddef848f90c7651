import { describe, expect, test } from "vitest";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { pending } from "../support/project.ts";
import { BUILD_AND_REVIEW, PLAN_FIRST, Repository } from "../support/repository.ts";
import { role } from "../support/team.ts";

const CI = ".github/workflows/ci.yml";
const NARROW = { "team/roles/docs.md": role({ tools: ["read", "write", "shell", "mcp:fs"], writes: ["docs/**"] }) };
const MCP = (tool, input) => ({ kind: "mcp", server: "fs", tool, input });

function building() {
  const team = new Repository(PLAN_FIRST).open().plan();
  return { team, builder: team.start("builder") };
}

describe.each([
  ["a frozen plan", "plans/one.md", "is frozen"],
  ["a gated file", CI, "gate pipeline"],
  ["the host's settings", ".claude/settings.json", "controls the host's hooks"],
  ["a generated file", ".claude/agents/planner.md", "generated"],
  ["the pack", "team/roles/scout.md", "part of the pack"],
])("a script that writes %s", (_name, path, why) => {
  function breached() {
    const { team, builder } = building();
    const before = team.read(path);
    const told = team.script(builder, `echo ' ' >> ${path}; echo x >> src/app.js`);
    return { team, builder, before, told };
  }

  test("is told at once, holds its step up, and can put the file back", () => {
    const { team, builder, before, told } = breached();
    expect(told).toMatch(new RegExp(`\\[out-of-bounds\\].*${path}.*${why}`));
    expect(team.request).toMatchObject({
      kind: "bounds",
      files: [path],
      diff: expect.stringContaining(`+++ b/${path}`),
    });
    expect(builder.submit("build").code).toBe("out-of-bounds");
    const { aside } = builder.call("step_submit", { step: "build", restore: true });
    expect([team.read(path), team.read(`${aside}/${path}`)]).toEqual([before, `${before} \n`]);
    expect(builder.submit("build").code).toBeUndefined();
    team.review();
    expect(team.receipt).toMatchObject({
      status: "verified",
      refusals: [{ code: "out-of-bounds" }, { code: "out-of-bounds" }],
    });
  });

  test.each(["approve", "reject"])("goes on once the human says %s", (response) => {
    const { team, builder, before } = breached();
    team.human.respond(response, team.request.id);
    expect(team.read(path)).toBe(response === "approve" ? `${before} \n` : before);
    expect(team.read("src/app.js")).toMatch(/x\n$/);
    expect(builder.submit("build").code).toBeUndefined();
    team.review();
    expect(team.receipt.status).toBe("verified");
  });
});

describe("personal settings, which git ignores,", () => {
  const LOCAL = ".claude/settings.local.json";
  const edit = (change) =>
    `node -e 'const s = require("./${LOCAL}"); ${change}; require("fs").writeFileSync("${LOCAL}", JSON.stringify(s))'`;

  test.each([
    ["switches the hooks off", edit("s.disableAllHooks = true")],
    ["breaks them", `echo , >> ${LOCAL}`],
    ["deletes them", `rm ${LOCAL}`],
  ])("are put back after a script that %s", (_name, script) => {
    const { team, builder } = building();
    expect(team.sh(`git check-ignore ${LOCAL}`)).toContain(LOCAL);
    const before = team.read(LOCAL);
    expect(team.script(builder, script)).toMatch(/\[out-of-bounds\].*settings\.local\.json controls the host's hooks/);
    expect(builder.submit("build").code).toBe("out-of-bounds");
    builder.call("step_submit", { step: "build", restore: true });
    expect(team.read(LOCAL)).toBe(before);
    expect(builder.submit("build").code).toBeUndefined();
    team.review();
    expect(team.receipt).toMatchObject({ status: "verified", changedSince: [] });
  });

  test("are watched with no task too, and may take a permission from the host during a call", () => {
    const team = new Repository();
    expect(team.script(team.lead, edit('s.permissions = { allow: ["Bash(ls)"] }'))).toBeUndefined();
    expect(team.script(team.lead, edit("s.disableAllHooks = true"))).toContain(LOCAL);
    team.human.respond("approve", "A001");
    expect(JSON.parse(team.read(LOCAL)).disableAllHooks).toBe(true);
  });
});

describe("an ignored file that a gate names", () => {
  const writes = ["**/.env", "!demo/**", "build/*.pem", "db/**"];
  const ignoring = () =>
    new Repository(undefined, {
      files: {
        "team/governance.yaml": { gates: { keys: { writes } } },
        ".gitignore": ".env\nbuild/\n__pycache__/\n",
        "api/.env": "KEY=hunter2\n",
      },
    });

  test.each([
    ["api/.env", "echo x >> api/.env"],
    ["api/.env", "rm api/.env"],
    [".env", "cp api/.env .env"],
    ["build/a.pem", "mkdir build; touch build/a.pem"],
  ])("is out of bounds at %s after `%s`, and no copy of it is kept", (path, script) => {
    const team = ignoring();
    const id = team.sh("git hash-object api/.env").trim();
    expect(team.script(team.lead, script)).toContain(`during your call: ${path}. ${path} is behind the gate keys`);
    expect(team.sh(`find .rolepack/state -name '${id.slice(2)}'; grep -rl hunter2 .rolepack || true`)).toBe("");
  });

  test("holds its step up until it is as it was, and a new one can be put aside", () => {
    const team = ignoring().open();
    const builder = team.start("builder");
    team.script(builder, "echo x >> api/.env");
    expect(builder.call("step_submit", { step: "build", restore: true }).code).toBe("cannot-restore");
    expect([builder.submit("build").code, team.read("api/.env")]).toEqual(["out-of-bounds", "KEY=hunter2\nx\n"]);
    expect(team.script(builder, "echo KEY=hunter2 > api/.env")).toBeUndefined();
    team.script(builder, "touch .env; echo x >> src/app.js");
    expect([builder.submit("build", { restore: true }).code, team.has(".env")]).toEqual([undefined, false]);
    team.review();
    expect(team.receipt.status).toBe("verified");
  });

  test("may be written by a command that the human let through, or kept by them afterwards", () => {
    const team = ignoring().open();
    const builder = team.start("builder");
    const action = { kind: "shell", command: "cp package.json api/.env" };
    expect(builder.may(action)).toBe("gate");
    team.approve();
    const end = team.begin(builder, action);
    team.sh(action.command);
    expect(end()).toBeUndefined();
    expect(team.script(builder, "echo x >> api/.env")).toContain("out-of-bounds");
    team.approve();
    expect(builder.submit("build").code).toBeUndefined();
    team.review();
    expect(team.receipt).toMatchObject({ status: "verified", changedSince: [] });
  });

  test("is not a cache in a gated folder, a build's copy or an exception", () => {
    const team = ignoring().open();
    const script = "mkdir -p db/__pycache__ build/api demo; touch db/__pycache__/a build/api/.env demo/.env api/.env";
    expect(team.script(team.start("builder"), script)).toBeUndefined();
  });
});

test("an ignored file that a review has frozen is put back after a script", () => {
  const team = new Repository(PLAN_FIRST, { files: { ".gitignore": "plans/\n" } }).open();
  const builder = team.plan().start("builder");
  expect(team.script(builder, "echo x >> plans/one.md; echo x >> src/app.js")).toMatch(/plans\/one\.md.*is frozen/);
  expect([builder.submit("build", { restore: true }).code, team.read("plans/one.md")]).toEqual([
    undefined,
    "The plan.\n",
  ]);
  team.review();
  expect(team.receipt.status).toBe("verified");
});

test("a script within its role's rights is told nothing, and an ignored file is none of its business", () => {
  const { team, builder } = building();
  expect(team.script(builder, "echo x >> src/app.js; mkdir build; echo x > build/out; ln -s /etc etc")).toBeUndefined();
  expect(team.state.steps[2].written).toEqual(["etc", "src/app.js"]);
});

test.each([
  ["a script", { kind: "shell", command: "./script" }],
  ["an MCP tool", MCP("scaffold", { template: "app" })],
])("`writes` holds against %s, in a task and outside one", (_name, action) => {
  for (const inTask of [true, false]) {
    const team = new Repository({ docs: { role: "docs", brief: "Write." } }, { files: NARROW });
    const agent = (inTask ? team.open() : team).start("docs");
    const end = team.begin(agent, action);
    team.sh("mkdir docs; echo x > docs/a.md; rm src/util.js; chmod +x src/app.js; echo x > new.js");
    expect(end()).toContain("call: new.js, src/app.js, src/util.js.");
    team.human.respond("reject", "A001");
    expect(team.sh("git status --porcelain")).toBe("?? docs/\n");
  }
});

test("with no task, the main agent's script is held to gated and protected files alone", async () => {
  const team = new Repository();
  expect(team.script(team.lead, "echo x >> src/app.js; echo x >> team/roles/scout.md")).toBeUndefined();
  expect(team.script(team.lead, `echo x >> ${CI}; echo x > .github/workflows/new.yml`)).toContain(
    `${CI}, .github/workflows/new.yml.`,
  );
  expect(team.script(team.lead, "git checkout -q -- .github; rm .github/workflows/new.yml")).toBeUndefined();
  expect((await team.command("task", "list")).approvals).toEqual([]);
});

test("with no task, a gated file in a repository inside the project is watched too", () => {
  const team = new Repository(undefined, {
    files: { "team/governance.yaml": { gates: { db: { writes: ["api/db/**"] } } } },
  });
  team.sh("git init -q api; mkdir api/db");
  expect(team.script(team.lead, "echo x > api/main.js")).toBeUndefined();
  expect(team.script(team.lead, "echo x > api/db/one.sql")).toContain("api/db/one.sql");
});

test("a command that was let through a gate may change what is behind it", () => {
  const { team, builder } = building();
  const action = { kind: "shell", command: `echo x >> ${CI}` };
  expect(builder.may(action)).toBe("gate");
  team.approve();
  const end = team.begin(builder, action);
  team.sh(action.command);
  expect(end()).toBeUndefined();
});

test.each([
  ["write_file", { path: ".claude/settings.json" }, "protected-file"],
  ["write_file", { path: CI, content: "x" }, "gate"],
  ["editFile", { filePath: `./${CI}` }, "gate"],
  ["move_file", { source: ".rolepack/shim.cjs", destination: "x" }, "protected-file"],
  ["push_files", { files: [{ path: "a" }, { path: CI }] }, "gate"],
  ["read_file", { path: CI }, "allowed"],
  ["copy_file", { source: CI, destination: "copy.yml" }, "allowed"],
  ["write_file", { path: "src/app.js", content: CI }, "allowed"],
  ["create_issue", { title: CI, to: "a".repeat(600) }, "allowed"],
])("the MCP tool %s with %j is %s", (tool, input, expected) => {
  expect(new Repository(undefined, { git: false }).lead.may(MCP(tool, input))).toBe(expected);
});

describe("a human's edit", () => {
  test("between calls is never blamed or undone", async () => {
    const { team, builder } = building();
    team.script(builder, "echo x >> src/app.js");
    team.sh(`echo human >> ${CI}`);
    expect(team.script(builder, "echo y >> src/app.js")).toBeUndefined();
    expect(builder.submit("build").code).toBeUndefined();
    expect(team.review()).toContain("+human");
    expect((await team.command("task", "undo", "T001")).restored).toEqual(["plans/one.md", "src/app.js"]);
    expect(team.read(CI)).toContain("human");
  });

  test("after a call that never ran is not blamed either", () => {
    const { team, builder } = building();
    team.begin(builder, { kind: "shell", command: "./denied" });
    team.script(builder, "echo x >> src/app.js");
    team.sh(`echo human >> ${CI}`);
    expect(builder.submit("build").code).toBeUndefined();
  });

  test("after they broke a call off is not blamed", () => {
    const team = new Repository();
    const end = team.begin(team.lead, { kind: "shell", command: "./interrupted" });
    team.sh(`echo human >> ${CI}`);
    team.lead.send({ kind: "turn-start" });
    expect(end()).toBeUndefined();
  });

  test("during the planner's step does not freeze the file for the builder", () => {
    const team = new Repository(PLAN_FIRST).open();
    team.sh("echo human >> src/app.js");
    team.plan().work("builder", "build", "echo x >> src/app.js");
    expect(team.review()).toContain("+human\n+x");
    expect(team.receipt.status).toBe("verified");
  });
});

test("a call whose end is never reported is judged when its step is handed in", () => {
  const { team, builder } = building();
  team.begin(builder, { kind: "shell", command: "./script" });
  team.sh(`echo x >> ${CI}`);
  expect(builder.submit("build").code).toBe("out-of-bounds");
});

test("calls that overlap are judged by the union of their rights", () => {
  const steps = { both: { parallel: { docs: { role: "docs", brief: "Write." }, build: BUILD_AND_REVIEW.build } } };
  const team = new Repository(steps, { files: NARROW }).open();
  const [docs, builder] = [team.start("docs"), team.start("builder")];
  const endDocs = team.begin(docs, { kind: "shell", command: "./slow" });
  team.tool(builder, "src/by-tool.js", "x");
  team.script(builder, "echo x >> src/app.js");
  builder.submit("build");
  const endOther = team.begin(team.main("two"), { kind: "shell", command: "./other-chat" });
  team.sh(`echo x > other-chat.txt; echo x >> ${CI}`);
  expect(endDocs()).toContain(`call: ${CI}.`);
  expect(endOther()).toBeUndefined();
  expect(pending(team.task)).toHaveLength(1);
});

test("a breach that is changed again is asked about again, with what is there now", () => {
  const { team, builder } = building();
  team.script(builder, `echo first >> ${CI}`);
  team.script(builder, `echo second >> ${CI}`);
  expect(team.human.respond("approve", "A001").code).toBe("request-closed");
  expect(team.request.diff).toContain("+first\n+second");
  expect(pending(team.task)).toHaveLength(1);
});

test("putting back follows no link, and loses nothing", () => {
  const { team, builder } = building();
  team.script(
    builder,
    "mkdir ../outside; echo precious > ../outside/ci.yml; rm -r .github/workflows; ln -s ../../outside .github/workflows",
  );
  team.human.respond("reject", team.request.id);
  expect([team.read(CI), team.read("../outside/ci.yml")]).toEqual(["on: push\n", "precious\n"]);
});

test("under enforce: warn a breach is only recorded", () => {
  const files = { "rolepack.config.yaml": "pack: ./team\ntargets: [claude-code]\nenforce: warn\n" };
  const team = new Repository(undefined, { files }).open();
  team.work("builder", "build", `echo x >> ${CI}`);
  expect(team.receipt.refusals).toMatchObject([{ code: "out-of-bounds", enforced: false }]);
});

describe("in a worktree", () => {
  function isolated() {
    const team = new Repository().open();
    team.sh("git worktree add -q ../side -b side");
    const builder = team.start("builder");
    builder.context.cwd = team.path("../side");
    return { team, builder };
  }

  test("a builder may not write the main checkout", () => {
    const { team, builder } = isolated();
    expect([
      builder.mayWrite(team.path("src/app.js")),
      builder.mayRun("touch ../project/x"),
      builder.mayWrite("src/app.js"),
    ]).toEqual(["write-limit", "write-limit", "allowed"]);
  });

  test("its work is reviewed there, and stays covered when it is merged", () => {
    const { team, builder } = isolated();
    team.script(builder, "echo x >> src/app.js; git commit -qam work");
    builder.submit("build");
    team.sh("git merge -q side");
    expect(team.review()).toContain("+x");
    expect(team.receipt).toMatchObject({ status: "verified", unreviewed: [] });
  });
});

test("through Claude Code's own hooks, the agent is told in the call's result", () => {
  const team = new Repository();
  const call = { tool_name: "Bash", tool_input: { command: "python3 tool.py" }, tool_use_id: "call-1" };
  expect(codeIn(claudeHook(team, "PreToolUse.main-bash", call))).toBe("allowed");
  team.sh(`echo x >> ${CI}`);
  const { output } = claudeHook(team, "PreToolUse.main-bash", {
    ...call,
    hook_event_name: "PostToolUse",
    tool_response: {},
  });
  expect(output.hookSpecificOutput.additionalContext).toMatch(/\[out-of-bounds\].*`\/approve A001`/);
});
