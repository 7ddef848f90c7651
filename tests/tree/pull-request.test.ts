import { spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { runInProcess } from "../support/in-process.ts";
import { BIN, ENV, FIXTURES, GIT_ENV, REPO, run } from "../support/project.ts";
import { PLAN_FIRST, Repository } from "../support/repository.ts";

const EDIT = "sed -i 's/^line 30$/thirty/' src/app.js";

/** Runs one more task on the branch, and commits its change with its receipt. */
async function change(team, body) {
  const { id } = team.lead.call("task_create", { workflow: "flow" }).task;
  team.work("builder", "build", body);
  team.review();
  const { file } = await team.command("receipt", id, "--export");
  team.sh("git add -A; git commit -qm change");
  return file;
}

async function branch(body = `${EDIT}; echo new > new.js; rm src/util.js; mkdir build; echo x > build/out`) {
  const team = new Repository();
  team.sh("git checkout -qb feature");
  return { team, file: await change(team, body) };
}

/** Checks the branch in a fresh clone, in which nothing of a build can run. */
function check(team, args = [], clone = "") {
  team.sh(`rm -rf ../ci; git clone -q ${clone} . ../ci; rm ../ci/.rolepack/*.*`);
  return runInProcess(["receipt", "--check", ...args, "--base", "origin/main", "--json"], team.path("../ci"), ENV);
}

test("honest work passes, with an ignored file, in a subfolder and with converted line ends", async () => {
  const { team, file } = await branch();
  expect(file).toMatch(/^\.rolepack\/receipts\/tasks\/T001-\w{10}\.json$/);
  expect(team.read(file).length).toBeLessThan(20_000);
  expect(await check(team, [], "-c core.autocrlf=true")).toMatchObject({
    status: 0,
    uncovered: [],
    covered: ["new.js", "src/app.js", "src/util.js"].map((path) => ({
      path,
      receipt: file,
      by: expect.stringContaining("reviewer"),
    })),
  });
  expect(run(BIN, ["receipt", "--check", file, "--strict"], team.path("../ci")).status).toBe(0);
  expect(run(BIN, ["receipt", "--check", "--base", "origin/main"], team.path("../ci/src")).status).toBe(0);
  expect((await check(team, [file])).status).toBe(0);
});

test.each([
  ["one more file", "echo x > extra.js", "extra.js", "no verified receipt"],
  ["a later edit", "echo x >> src/app.js", "src/app.js", "changed since"],
  ["a later mode", "chmod +x src/app.js", "src/app.js", "changed since"],
  ["two lines swapped", "sed -i '1{h;d};2G' src/app.js", "src/app.js", "changed since"],
  ["a deletion", "git rm -q package.json", "package.json", "no verified receipt"],
  [
    "a program among the receipts",
    "echo x > .rolepack/receipts/tasks/x.js",
    ".rolepack/receipts/tasks/x.js",
    "no verified receipt",
  ],
])("%s is uncovered, unless it is ignored", async (_name, body, path, why) => {
  const { team } = await branch();
  team.sh(`${body}; git add -A; git commit -qm more`);
  expect(await check(team)).toMatchObject({
    status: 1,
    uncovered: [path],
    reasons: { [path]: expect.stringContaining(why) },
  });
  expect(await check(team, ["--ignore", path])).toMatchObject({ status: 0, ignored: [path] });
});

test("an unreviewed commit is not covered by a later review of the same file", async () => {
  const team = new Repository();
  team.sh("git checkout -qb feature; sed -i 's/^line 2$/unseen/' src/app.js; git commit -qam unseen");
  await change(team, EDIT);
  expect(await check(team)).toMatchObject({
    status: 1,
    reasons: { "src/app.js": expect.stringContaining("before its task") },
  });
});

test("an edited receipt, or one that is not verified, covers nothing", async () => {
  const { team, file } = await branch(EDIT);
  team.edit(file, "review is done", "splendid").sh("git commit -qam edit");
  expect(await check(team)).toMatchObject({ uncovered: ["src/app.js"], receipts: [{ status: "failed" }] });

  const open = new Repository({ ...PLAN_FIRST, ok: { approval: "Go?" } }).open().plan();
  await open.command("receipt", "T001", "--export");
  open.sh("git checkout -qb feature; git add -A; git commit -qm early");
  expect(await check(open)).toMatchObject({ uncovered: ["plans/one.md"], receipts: [{ status: "pending" }] });
});

test("two tasks on one file survive a squash and a rebase, but not an edit slipped into it", async () => {
  const { team } = await branch(EDIT);
  await change(team, "sed -i 's/^line 31$/thirty-one/' src/app.js");
  expect((await check(team)).uncovered).toEqual([]);
  team.sh("git reset -q --soft main; git commit -qm squashed");
  expect((await check(team)).uncovered).toEqual([]);
  team.sh(
    "git checkout -q main; sed -i '3a upstream' src/app.js; git commit -qam upstream; git checkout -q feature; git rebase -q main",
  );
  expect((await check(team)).uncovered).toEqual([]);
  team.sh("sed -i 's/^line 20$/slipped/' src/app.js; git commit -qa --amend --no-edit");
  expect((await check(team)).uncovered).toEqual(["src/app.js"]);
});

test("a task that merged its base into a file of its own passes", async () => {
  const team = new Repository().teammate("mate", "sed -i 's/^line 28$/theirs/' src/app.js; echo t > theirs.js");
  team.sh("git checkout -qb feature; git branch -f main mate");
  team.open();
  const builder = team.start("builder");
  team.script(builder, `${EDIT}; git commit -qam own`);
  team.script(builder, "git merge -q --no-edit main");
  builder.submit("build");
  team.review();
  await team.command("receipt", "T001", "--export");
  team.sh("git add -A; git commit -qm receipt");
  expect(await check(team)).toMatchObject({ status: 0, covered: [{ path: "src/app.js" }] });
});

test("a receipt that was merged earlier covers nothing again", async () => {
  const { team } = await branch("echo new > new.js");
  team.sh(
    "git checkout -q main; git merge -q feature; git rm -q new.js; git commit -qm gone; git checkout -qb again; git revert --no-edit HEAD",
  );
  expect((await check(team)).uncovered).toEqual(["new.js"]);
});

test("a receipt of format 1 covers the files that it reviewed", async () => {
  const team = new Repository();
  cpSync(join(FIXTURES, "format-1/state/T001.receipt.json"), team.path("old.json"));
  team
    .write("plans/login.md", "A plan.\n")
    .sh("git checkout -qb feature; echo x > more.js; git add -A; git commit -qm old");
  expect(await check(team, ["old.json"])).toMatchObject({
    covered: [{ path: "plans/login.md" }],
    uncovered: ["more.js"],
  });
});

test("a base that the clone lacks, and a shallow clone, are named as the cause", async () => {
  const { team } = await branch();
  expect((await team.command("receipt", "--check", "--base", "nowhere")).error.message).toContain(
    'no commit "nowhere"',
  );
  team.sh("git clone -q --depth 1 --no-single-branch file://$PWD ../shallow");
  expect(run(BIN, ["receipt", "--check", "--base", "origin/main"], team.path("../shallow")).stderr).toContain(
    "fetch-depth: 0",
  );
  expect([
    (await team.command("receipt", "--check")).status,
    (await team.command("receipt", "T001", "--base", "main")).status,
  ]).toEqual([2, 2]);
});

test("the GitHub Action checks the pull request, and writes a summary either way", async () => {
  const { team } = await branch();
  const step = parse(readFileSync(join(REPO, "action.yml"), "utf8")).runs.steps.find(({ name }) =>
    /pull request/.test(name),
  );
  const act = (IGNORE = "") => {
    const env = {
      ...GIT_ENV,
      GITHUB_ACTION_PATH: REPO,
      GITHUB_STEP_SUMMARY: team.write("../summary", "").path("../summary"),
      BASE: "main",
      RECEIPTS: "auto",
      IGNORE,
    };
    const { status } = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd: team.root, env });
    return [status, team.read("../summary")];
  };
  expect(act()).toEqual([
    0,
    expect.stringMatching(/## Covered in T001, approved by reviewer in step review: review is done\n\n- new.js/),
  ]);
  team.sh("echo x > '<b>.md'; echo x > a.lock; git add -A; git commit -qm more");
  expect(act()).toEqual([1, expect.stringContaining("## Not covered\n\n- \\<b\\>.md: no verified receipt names it")]);
  expect(act("*.md\n\n*.lock\n")[0]).toBe(0);
});

test("two teammates' T001 and D001 both survive, apart", async () => {
  const [ours, theirs] = ["ours", "theirs"].map((title) => {
    const team = new Repository(undefined, { git: false });
    team.lead.call("task_create", { title });
    team.lead.call("decision_record", { title, options: ["a", "b"], chosen: "a", reason: "Because." });
    return team;
  });
  expect((await ours.command("receipt", "T001", "--export")).file).not.toBe(
    (await theirs.command("receipt", "T001", "--export")).file,
  );
  const folder = ours.path("records");
  for (const team of [theirs, ours]) await team.command("records", "export", folder);
  const third = new Repository(undefined, { git: false });
  for (const team of [ours, ours, third]) await team.command("records", "import", folder);
  const listed = (team, ...args) =>
    team.cli("decision", "list", ...args).decisions.map(({ id, task, title }) => [id, task, title]);
  const other = expect.stringMatching(/^T001@\w{6}$/);
  expect(listed(ours)).toEqual([
    ["D001", "T001", "ours"],
    ["D002", other, "theirs"],
  ]);
  expect(listed(ours, "T001")).toHaveLength(1);
  expect(listed(third)).toEqual([
    ["D001", "T001", "theirs"],
    ["D002", other, "ours"],
  ]);
});
