import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { flowSite, obliging, SLOWLY } from "../support/unattended.ts";

const REVIEWED = {
  work: { role: "writer" },
  review: { role: "checker", reviews: "work" },
};
const workflow = { input: { name: { type: "string", default: "a" } } };
const writing = (turn) =>
  turn.step === "work" && turn.n === 0
    ? ["shell", { command: `echo ${turn.task} | tee -a shared.txt > ${turn.task}.txt` }]
    : obliging(turn);
const changedOn = (site, branch) => site.git("diff", "--name-only", "HEAD", branch).trim().split("\n");
const branchesOf = (site) =>
  site.git("for-each-ref", "--format=%(refname:short)", "refs/heads/rolepack-*").match(/.+/g) ?? [];
const worktreesOf = (site) => site.git("worktree", "list").trim().split("\n");

function checkOn(site, branch) {
  const base = site.git("rev-parse", "HEAD").trim();
  const clone = site.path(`../clone-${branch}`);
  site.git("clone", "-q", "-b", branch, site.root, clone);
  return Object.assign(Object.create(site), { root: clone }).command("receipt", "--check", "--base", base);
}

test("five runs at once give five branches that each pass the check, and leave the checkout alone", async () => {
  const begun = new Set();
  const together = async (turn) => {
    await expect.poll(() => begun.add(turn.task).size, { timeout: 100_000 }).toBe(5);
    return writing(turn);
  };
  const { site } = await flowSite(REVIEWED, together, { workflow, files: { "shared.txt": "start\n" } });
  site.commit().write("shared.txt", "the user's own edit\n").write("notes.txt", "");
  const before = [site.git("status", "--short", "--branch"), site.read("shared.txt")];
  const results = await Promise.all(
    [..."abcde"].map((name) => site.run("flow", "--isolate", "--input", `name=${name}`)),
  );

  expect(results.map(({ status, error }) => error ?? status)).toEqual([0, 0, 0, 0, 0]);
  expect(branchesOf(site)).toEqual(results.map(({ branch }) => branch).sort());
  for (const { task, branch, receiptFile } of results) {
    expect(changedOn(site, branch)).toEqual([receiptFile, `${task.id}.txt`, "shared.txt"]);
    expect(site.git("show", `${branch}:shared.txt`)).toBe(`start\n${task.id}\n`);
    expect(site.git("show", `${branch}:${receiptFile}`)).not.toContain("worktrees");
    expect(await checkOn(site, branch)).toMatchObject({ status: 0, uncovered: [] });
  }
  expect([site.git("status", "--short", "--branch"), site.read("shared.txt")]).toEqual(before);
  expect(worktreesOf(site)).toHaveLength(1);
});

test("a human answers from the checkout about the worktree's files, and a resume makes the commit", async () => {
  const steps = { ...REVIEWED, first: { approval: "Fine?" }, second: { approval: "These?", files: ["T*.txt"] } };
  const { site } = await flowSite(steps, writing, { workflow });
  const waiting = await site.commit().command("run", "flow", "--isolate");
  expect([waiting.status, existsSync(`${waiting.worktree}/T001.txt`), site.has("T001.txt")]).toEqual([3, true, false]);
  await site.command("approve", "A001");
  expect(site.request.files).toEqual(["T001.txt"]);
  await site.command("approve", "A002");
  const done = await site.command("run", "--resume");
  expect([done.status, done.branch, existsSync(waiting.worktree)]).toEqual([0, waiting.branch, false]);
  expect((await checkOn(site, done.branch)).status).toBe(0);
  expect((await site.command("run", "--resume", "T001")).commit).toBe(done.commit);
  expect(site.receiptOf("T001")).toMatchObject({ status: "verified", changedSince: [] });
});

test("the worktree gets dependencies and uncommitted rules, and the commit gets neither", async () => {
  const files = {
    ".gitignore": "node_modules/\n*.local\n.env\n",
    ".worktreeinclude": "*.local\n",
    "web/node_modules/a/index.js": "",
    "web/index.js": "",
    "db.local": "",
    ".env": "",
  };
  const test = { run: "test -f web/node_modules/a/index.js -a -f db.local -a ! -e .env && touch web/node_modules/new" };
  const { site } = await flowSite({ ...REVIEWED, test }, writing, { workflow, files });
  site.commit().edit("team/roles/writer.md", "tools:", "writes: [none]\ntools:").build();
  site.write(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n");
  const { status, branch, receiptFile } = await site.command("run", "flow", "--isolate");
  expect([status, site.receipt.refusals.map(({ code }) => code)]).toEqual([0, ["write-limit"]]);
  expect([changedOn(site, branch), site.has("web/node_modules/new")]).toEqual([[receiptFile], false]);
});

test("work that git ignores is not thrown away with the worktree", async () => {
  const play = (turn) => (turn.n === 0 ? ["write", { path: "out/report.md", content: "Report." }] : obliging(turn));
  const { site } = await flowSite({ work: { role: "writer" } }, play, { files: { ".gitignore": "out/\n" } });
  const { worktree, branch } = await site.commit().command("run", "flow", "--isolate");
  expect(existsSync(`${worktree}/out/report.md`)).toBe(true);
  expect(site.git("checkout", "-q", branch)).toBe("");
});

test("nor is work in a repository that the run made", async () => {
  const commit = "git -c user.name=test -c user.email=test@example.invalid commit -qm one";
  const { site } = await flowSite({
    make: { run: `git init -q app && cd app && touch a.js && git add . && ${commit}` },
  });
  const { worktree } = await site.commit().command("run", "flow", "--isolate");
  expect(existsSync(`${worktree}/app/a.js`)).toBe(true);
});

test("a run that cannot begin leaves no branch and no worktree", async () => {
  const { site } = await flowSite(REVIEWED, writing, { workflow });
  expect((await site.command("run", "flow", "--isolate")).error.message).toContain(
    "needs a git repository with a commit",
  );
  expect((await site.commit().command("run", "flow", "--isolate", "--input", "x=1")).error.code).toBe("input-invalid");
  expect([branchesOf(site), worktreesOf(site).length, site.tasks]).toEqual([[], 1, []]);
});

test("serve gives a triggered run its own branch, with the new file at hand and out of the commit", async () => {
  const steps = { work: { run: "cp inbox/a.txt copy.txt" }, ok: { approval: "Fine?" } };
  const { site } = await flowSite(steps, undefined, { workflow: { triggers: [{ files: "inbox/*.txt" }] } });
  const server = site.commit().start("serve", "--isolate");
  await expect.poll(() => server.said, SLOWLY).toContain("Serving");
  site.write("inbox/a.txt", "news");
  await expect.poll(() => server.said, SLOWLY).toContain("A001");
  site.approve();
  await expect.poll(() => server.said, SLOWLY).toContain("is committed");
  const [branch] = branchesOf(site);
  expect([changedOn(site, branch).slice(1), site.has("copy.txt")]).toEqual([["copy.txt"], false]);
  expect((await checkOn(site, branch)).status).toBe(0);
});
