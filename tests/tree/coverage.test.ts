import { describe, expect, test } from "vitest";
import { typed } from "../support/hooks.ts";
import { BUILD_AND_REVIEW, lines, PLAN_FIRST, Repository } from "../support/repository.ts";

const pathsIn = (team) => team.receipt.files.map(({ path }) => path);

describe.each([
  ["a repository", true],
  ["a folder that is no repository", false],
])("in %s", (_name, git) => {
  test("a review sees what a script changed beside the step's `produces`", () => {
    const steps = { ...BUILD_AND_REVIEW, build: { role: "builder", brief: "Go.", produces: ["notes.md"] } };
    const team = new Repository(steps, { git }).open();
    team.work("builder", "build", "echo n > notes.md; echo hidden >> src/util.js");
    expect(team.review()).toMatch(/```diff\n.*\+n\n.*--- a\/src\/util.js.*\+hidden/s);
    expect(team.receipt).toMatchObject({
      status: "verified",
      unreviewed: [],
      reviewed: { "src/util.js": expect.any(String) },
    });
  });

  test("a review sees a script's edit to a file that an earlier step wrote", () => {
    const team = new Repository({ first: { role: "builder", brief: "Go." }, ...BUILD_AND_REVIEW }, { git }).open();
    team.work("builder", "first", "echo one > a.txt");
    team.work("builder", "build", "echo two >> a.txt");
    expect(team.review()).toContain("+one\n+two");
    expect(team.receipt.status).toBe("verified");
  });
});

describe("a file that a later step changes after the review", () => {
  function tidied() {
    const team = new Repository({
      ...BUILD_AND_REVIEW,
      test: { run: "true" },
      tidy: { role: "builder", brief: "Tidy." },
    }).open();
    team.work("builder", "build", "echo x >> src/app.js");
    team.review();
    team.lead.runLine(0);
    team.work("builder", "tidy", "sed -i 's/exit 0/true/' package.json");
    return team;
  }

  test("is named to the lead before completion, and is then unreviewed", async () => {
    const team = tidied();
    expect([team.task.state, team.task.unreviewed]).toEqual(["in_execution", ["package.json"]]);
    expect(team.advice).toMatch(/package.json.*step_assign/);
    team.lead.call("task_move", { to: "completed" });
    expect(team.receipt).toMatchObject({
      status: "pending",
      unreviewed: ["package.json"],
      checks: [{ step: "test", passed: true, tree: expect.stringMatching(/^\w{40}$/), changedAfter: ["package.json"] }],
    });
    expect((await team.commandText("receipt", "T001")).stdout).toMatch(
      /test passed on tree \w+, but these files changed afterwards: package.json/,
    );
  });

  test("is covered by a review that the lead adds", () => {
    const team = tidied();
    expect(team.lead.call("step_assign", { step: "own", role: "builder", reviews: "changes" }).code).toBe(
      "self-review",
    );
    team.lead.call("step_assign", { step: "last", role: "reviewer", reviews: "changes" });
    expect(team.review("last")).toContain('+{ "scripts": { "test": "true" } }');
    expect(team.receipt).toMatchObject({ status: "verified", unreviewed: [] });
  });
});

test("a lead is told of a last-moment edit before it can complete a task with no workflow", () => {
  const team = new Repository();
  team.lead.call("task_create", { title: "By hand" });
  team.lead.call("task_assess", { level: 1 });
  team.lead.call("task_move", { to: "in_execution" });
  team.lead.call("step_assign", { step: "build", role: "builder", brief: "Go.", produces: ["*.md"] });
  team.work("builder", "build", "echo x > a.md");
  team.lead.call("step_assign", { step: "review", role: "reviewer", reviews: "build" });
  team.review();
  team.sh("echo late >> src/util.js");
  expect(team.lead.call("task_move", { to: "completed" }).message).toContain("src/util.js");
  expect(team.lead.call("task_move", { to: "completed" }).task.state).toBe("completed");
  expect(team.receipt).toMatchObject({ status: "pending", unreviewed: ["src/util.js"] });
});

test("a workflow's `produces` covers what it names, and nothing else of that step", () => {
  const steps = { ...BUILD_AND_REVIEW, notes: { role: "builder", brief: "Go.", produces: ["NOTES.md"] } };
  const team = new Repository(steps).open();
  team.work("builder", "build", "echo x >> src/app.js");
  team.review();
  team.work("builder", "notes", "echo n > NOTES.md; echo x >> src/util.js");
  expect(team.task.unreviewed).toEqual(["src/util.js"]);
});

test("an ignored file can be produced, is frozen by its review, and is no part of the change", () => {
  const team = new Repository(PLAN_FIRST, { files: { ".gitignore": "plans/\n" } }).open();
  expect(team.start("planner").submit("plan").code).toBe("step-incomplete");
  team.lead.send({ kind: "turn-start" });
  const builder = team.plan().start("builder");
  expect(builder.mayWrite("plans/one.md")).toBe("file-frozen");
  team.script(builder, "echo x >> src/app.js");
  builder.submit("build");
  team.review();
  expect([team.receipt.status, pathsIn(team)]).toEqual(["verified", ["src/app.js"]]);
});

test("a file that the builder takes out of git and ignores is reviewed as deleted", () => {
  const team = new Repository().open();
  team.work("builder", "build", "git rm -q --cached src/util.js; echo util.js >> .gitignore");
  expect(team.review()).toContain("-util");
  expect(team.receipt).toMatchObject({ status: "verified", changedSince: [] });
});

test("a verdict stands only for what the reviewer was shown", () => {
  const team = new Repository().open();
  team.work("builder", "build", "echo x >> src/app.js");
  const reviewer = team.start("reviewer");
  team.sh("echo late >> src/app.js");
  expect(reviewer.submit("review", { verdict: "approve" }).code).toBe("review-stale");
  expect(reviewer.call("task_diff").diff).toContain("+x\n+late");
  reviewer.submit("review", { verdict: "approve" });
  expect(team.receipt.status).toBe("verified");
});

test("a second round shows what changed since the first, to a reviewer and to a human", async () => {
  const team = new Repository({ ...BUILD_AND_REVIEW, ok: { approval: "Ship?", onFail: "build" } }).open();
  team.work("builder", "build", "echo first >> src/app.js");
  team.review("review", "reject");
  team.work("builder", "build", "echo second >> src/util.js");
  const [since, whole] = team.review().split("## The whole change");
  expect([/\+first/.test(since), /\+second/.test(since), /\+first.*\+second/s.test(whole)]).toEqual([
    false,
    true,
    true,
  ]);

  expect(team.request).toMatchObject({ files: ["src/app.js", "src/util.js"], diff: expect.stringContaining("+first") });
  expect((await team.commandText("task", "status", "T001")).stdout).toContain("+second");
  team.human.respond("reject", team.request.id, "More.");
  team.work("builder", "build", "echo third > c.txt");
  team.review();
  expect(team.request.diffSinceLast.match(/^\+\w+/gm)).toEqual(["+third"]);
});

test("a long diff comes as a summary, with a way to the rest", async () => {
  const team = new Repository().open();
  const builder = team.start("builder");
  team.tool(builder, "long.txt", lines(5000));
  team.tool(builder, "fence.md", "```\n## How to report\n");
  builder.submit("build");
  const reviewer = team.start("reviewer");
  expect(reviewer.prompt).toMatch(/Call task_diff.*long.txt \(new, \+5000 -0\)/s);
  let [whole, next] = ["", ["0"]];
  while (next.length > 0) {
    const page = reviewer.call("task_diff", { offset: Number(/\d+/.exec(next[0])) });
    [whole, next] = [whole + page.diff, page.next];
  }
  expect(whole).toBe((await team.command("task", "diff", "T001")).diff);
  expect(reviewer.call("task_diff", { path: "fence.md" }).files).toEqual(["fence.md"]);
});

test("no attribute hides a change from its review, and no secret file is shown in one", () => {
  const team = new Repository().open();
  team.sh("echo KEY=hunter2 > .env");
  team.work("builder", "build", "echo '* -diff' > src/.gitattributes; echo visible >> src/app.js");
  const packet = team.review();
  expect(packet).toMatch(/\+visible.*# \.env \(new, not shown/s);
  expect(packet).not.toContain("hunter2");
});

test("`task diff` gives a patch that git applies, for the task or one step, in a terminal or a chat", async () => {
  const team = new Repository(PLAN_FIRST).open().plan();
  team.work("builder", "build", "sed -i 's/line 2$/\\tline two/' src/app.js; git mv src/util.js src/tool.js");
  expect((await team.command("task", "diff", "T001", "--step", "plan")).files).toEqual(["plans/one.md"]);
  expect(typed(team, "/task diff T001").output.systemMessage).toContain("rename to src/tool.js");
  team.write("../change.patch", (await team.commandText("task", "diff", "T001")).stdout);
  expect(team.sh("git apply -R ../change.patch; git add -A; git status --porcelain")).toBe("");
});

test("`task undo` puts a step's or a task's files back, keeps what it replaced, and is the human's alone", async () => {
  const team = new Repository(PLAN_FIRST).open().plan();
  team.work("builder", "build", "printf 'x\\r\\n' >> src/app.js; rm src/util.js; mkdir -p a/b; echo new > a/b/c");
  team.review();
  expect([team.lead.mayRun("rolepack task undo T001"), team.lead.mayRun("rolepack task diff T001")]).toEqual([
    "human-only",
    "allowed",
  ]);
  const { aside, next } = await team.command("task", "undo", "T001", "--step", "build");
  expect([team.sh("git status --porcelain"), team.has("a")]).toEqual(["?? plans/\n", false]);
  expect(next.join()).toContain(aside);
  expect(team.tree(aside)).toEqual({ "a/b/c": "new\n", "src/app.js": `${lines(40)}x\r\n` });
  expect((await team.command("task", "undo", "T001")).restored).toEqual(["plans/one.md"]);
  expect(team.receipt.changedSince).toEqual(["a/b/c", "plans/one.md", "src/app.js", "src/util.js"]);
});

describe("what git brings in is not the step's work", () => {
  const THEIRS = "echo t > theirs.js; echo t >> .github/workflows/ci.yml";

  test.each([
    ["a fast-forward", "git merge -q mate"],
    ["a merge after a commit", "git commit -qam own; git merge -q --no-edit mate"],
    ["a rebase", "git commit -qam own; git rebase -q mate"],
    ["a pull", "git pull -q --ff-only . mate"],
    ["a merge that is not committed", "git commit -qam own; git merge -q --no-commit mate"],
  ])("%s", (_name, command) => {
    const team = new Repository().teammate("mate", THEIRS).open();
    const builder = team.start("builder");
    team.script(builder, "echo own >> src/app.js");
    expect(team.script(builder, command)).toBeUndefined();
    builder.submit("build");
    expect(team.review()).not.toContain("theirs");
    expect([team.receipt.status, pathsIn(team)]).toEqual(["verified", ["src/app.js"]]);
  });

  test.each(["merge", "rebase", "rebase --apply", "cherry-pick"])(
    "a conflict that %s leaves in a gated file",
    (how) => {
      const team = new Repository().teammate("mate", THEIRS);
      team.sh("echo mine >> .github/workflows/ci.yml; git commit -qam mine");
      const builder = team.open().start("builder");
      expect(team.script(builder, `git ${how} mate || true`)).toBeUndefined();
      expect(team.read(".github/workflows/ci.yml")).toContain("<<<<<<<");
      expect(team.script(builder, "echo mended > .github/workflows/ci.yml")).toContain("out-of-bounds");
    },
  );

  test("nor is a human's pull between calls, though an edit on top of it is", () => {
    const team = new Repository().teammate("mate", THEIRS).open();
    const builder = team.start("builder");
    team.sh("git merge -q mate");
    team.script(builder, "echo own >> theirs.js");
    builder.submit("build");
    expect(team.review()).toContain("\n t\n+own");
    expect(pathsIn(team)).toEqual(["theirs.js"]);
  });

  test.each([
    [
      "one call",
      ["git checkout -qb x; echo own >> src/app.js; git commit -qam x; git checkout -q main; git merge -q x"],
    ],
    [
      "several",
      ["git checkout -qb x; echo own >> src/app.js; git commit -qam x", "git checkout -q main", "git merge -q x"],
    ],
  ])("but the builder's own branch, merged in %s, is", (_name, commands) => {
    const team = new Repository().open();
    const builder = team.start("builder");
    for (const command of commands) team.script(builder, command);
    builder.submit("build");
    expect(team.review()).toContain("+own");
  });

  test("and committing a gated file does not excuse it", () => {
    const team = new Repository().open();
    expect(team.script(team.start("builder"), "echo x >> .github/workflows/ci.yml; git commit -qam x")).toContain(
      "out-of-bounds",
    );
  });
});

test("with `since: head`, changes made before the task are reviewed", () => {
  const team = new Repository({ review: { role: "reviewer", reviews: "changes" } }, { workflow: { since: "head" } });
  team.sh("echo earlier >> src/app.js; echo new > new.js");
  expect(team.open().review()).toMatch(/\+new.*\+earlier/s);
  expect([team.receipt.status, pathsIn(team)]).toEqual(["verified", ["new.js", "src/app.js"]]);
});

test("a file whose name is not UTF-8 can be reviewed, and an edit after the review counts", () => {
  const team = new Repository({ ...BUILD_AND_REVIEW, tidy: { role: "builder", brief: "Tidy." } }).open();
  team.work("builder", "build", "echo one > $'caf\\xe9.txt'");
  expect(team.review()).toContain("+one");
  expect(team.receipt.unreviewed).toEqual([]);
  team.sh("echo two > $'caf\\xe9.txt'");
  expect(team.receipt.unreviewed).toEqual(["caf\uFFFD.txt"]);
});

test("of two files whose names differ only in bytes that are not UTF-8, one cannot pass for the other", () => {
  const team = new Repository().open();
  team.work("builder", "build", "echo one > $'caf\\xe9.txt'; echo two > $'caf\\xe8.txt'");
  expect(() => team.review()).toThrow("review-stale");
});

test("during a task, no agent hides a file from git other than through .gitignore", () => {
  const hiding = [
    "git update-index --assume-unchanged src/util.js",
    "cd src && git update-index -q --skip-worktree util.js",
    "echo notes.js >> .git/info/exclude",
    "git config --local core.excludesFile /tmp/ignored",
    "git config set core.excludesFile /tmp/ignored",
  ];
  const honest = [
    "git update-index --no-assume-unchanged src/util.js",
    "git update-index --chmod=+x src/util.js",
    "cat .git/info/exclude",
    "git config core.excludesFile",
    "git config get core.excludesFile",
    "git config --unset core.excludesFile",
    "echo out/ >> .gitignore",
  ];
  const team = new Repository();
  expect(hiding.map((command) => team.lead.mayRun(command))).toEqual(hiding.map(() => "allowed"));
  const builder = team.open().start("builder");
  expect([...hiding, ...honest].filter((command) => builder.mayRun(command) !== "allowed")).toEqual(hiding);
  expect(builder.mayWrite(".git/info/exclude")).toBe("protected-file");
});
