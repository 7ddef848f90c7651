import { readdirSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openProject } from "../../runtime-shim/project.ts";
import { filesAt, pruneSnapshots } from "../../runtime-shim/tree/tree.lazy.ts";
import { BIN, Project, run } from "../support/project.ts";
import { lines, PLAN_FIRST, Repository } from "../support/repository.ts";

const snapshot = (root, since = undefined) => filesAt(openProject(root), "").snapshot(since).tree;
const changed = (root, from) =>
  filesAt(openProject(root), "")
    .diff(from, snapshot(root))
    .map(({ path }) => path);
const stampsOf = (folder) =>
  readdirSync(folder, { recursive: true }).map((path) => [path, statSync(join(folder, path)).mtimeMs]);

test.each([
  ["an edit, a new file and a deletion", "echo x >> src/app.js; echo y > new.txt; rm src/util.js"],
  ["a mode, a link and a rename", "chmod +x src/app.js; ln -s /etc/hostname link; mv src/util.js src/tool.js"],
  ["a file that becomes a folder", "rm src/util.js; mkdir src/util.js; echo x > src/util.js/in"],
  [
    "a folder that becomes a file or a link",
    "rm -r src; echo x > src; mv .github/workflows w; ln -s ../w .github/workflows",
  ],
  ["odd names", `printf x > $'a\\nb'; printf x > '-c d "e"'; printf x > ':(top)f'; printf x > 'é[1]*\\x'`],
  ["a name that is not UTF-8", "printf x > $'caf\\xe9.txt'"],
  ["ignored files", "mkdir build; echo x > build/out; echo x > a.log; echo x > kept.log; git add -f kept.log"],
  ["a file that is ignored only later", "echo x > early.tmp; $SNAP; echo '*.tmp' >> .gitignore"],
  [
    "line ends that git converts",
    "git config core.autocrlf true; printf 'util\\r\\n' > src/util.js; printf 'a\\r\\n' > b",
  ],
  [
    "line ends that were committed so",
    "printf 'a\\r\\n' > w; git add w; git commit -qm w; git config core.autocrlf true; printf 'b\\r\\n' >> w",
  ],
  ["an empty, read-only file", "touch .bashrc src/__init__.py; chmod 444 .bashrc src/__init__.py"],
  [
    "a monitor and a cache that miss changes",
    `printf '#!/bin/sh\\nprintf "token\\\\0"' > .git/quiet; chmod +x .git/quiet
    git config core.fsmonitor .git/quiet; git config core.untrackedCache true; git status; git status
    echo x >> src/app.js; echo y > src/new.js; $SNAP; git config --unset core.fsmonitor`,
  ],
  ["a split index", "git update-index --split-index; echo x >> src/app.js"],
  ["a sparse checkout", "git sparse-checkout set --sparse-index .rolepack team; echo x > team/note"],
  ["an edit of the same size in the same second", "echo aaaa > src/util.js; $SNAP; echo bbbb > src/util.js"],
  [
    "a conflict",
    "git checkout -qb b; echo b > src/util.js; git commit -qam b; git checkout -q main; echo m > src/util.js; git commit -qam m; git merge b || true",
  ],
])("a snapshot is the tree that git would commit, after %s", (_name, body) => {
  const team = new Repository();
  for (const part of ["true", ...body.split("$SNAP;")]) {
    team.sh(part);
    snapshot(team.root);
  }
  const tree = snapshot(team.root);
  expect(tree).toBe(team.sh("git add -A && git write-tree").trim());
});

test("the user's repository is not written, and their hooks do not run", () => {
  const team = new Repository().open();
  team.sh("mkdir .git/hooks; printf '#!/bin/sh\\ntouch ran' > .git/hooks/post-index-change; chmod +x .git/hooks/*");
  team.sh("echo x >> src/app.js; cp src/util.js copy.js; touch package.json");
  const before = stampsOf(team.path(".git"));
  expect(team.human.call("task_diff").files).toEqual(["copy.js", "src/app.js"]);
  expect([stampsOf(team.path(".git")), team.has("ran")]).toEqual([before, false]);
});

test("a repository of SHA-256, and a project in a subfolder, are followed too", () => {
  const team = new Repository(undefined, { git: false });
  team.sh("cd ..; echo x > outer.txt; git init -q --object-format=sha256; git add -A; git commit -qm start");
  const before = snapshot(team.root);
  team.sh("echo y > ../outer.txt; echo y > src/util.js");
  expect(changed(team.root, before)).toEqual(["src/util.js"]);
});

test("a project that the repository around it ignores is followed as a plain folder", () => {
  const team = new Repository(undefined, { git: false });
  team.sh("cd ..; git init -q; echo '*' > .gitignore");
  const before = snapshot(team.root);
  team.sh("echo y > src/util.js; mkdir node_modules; echo x > node_modules/dependency.js");
  expect(changed(team.root, before)).toEqual(["src/util.js"]);
});

test.each([
  ["a repository", true],
  ["a plain folder", false],
])("a repository inside %s is reviewed like any new folder", (_name, git) => {
  const team = new Repository(undefined, { git });
  team.sh("git init -q old; echo one > old/kept.js; git init -q empty");
  const made = "git init -q app; git init -q app/lib; echo out > app/.gitignore; touch app/out app/a.log app/lib/b.js";
  team.open().work("builder", "build", `${made}; echo two >> old/kept.js`);
  expect(team.review()).toContain("\n one\n+two");
  const { status, files } = team.receipt;
  expect([status, files.map(({ path }) => path)]).toEqual([
    "verified",
    ["app/.gitignore", "app/lib/b.js", "old/kept.js"],
  ]);
});

test("a worktree inside the project is no part of its snapshot", () => {
  const team = new Repository();
  const before = snapshot(team.root);
  team.sh("git worktree add -q trees/side");
  expect(changed(team.root, before)).toEqual([]);
});

test("an unrelated file of 3 GB has no effect, and a large file that changes is named but not stored", () => {
  const team = new Repository().write("data.bin", "");
  truncateSync(team.path("data.bin"), 3 * 2 ** 30);
  team.open().work("builder", "build", "echo x >> src/app.js; truncate -s 40M model.bin");
  expect(team.review()).toContain("# model.bin (new, not shown");
  expect(team.receipt).toMatchObject({ status: "verified", files: [{ path: "model.bin" }, { path: "src/app.js" }] });
  expect(team.receipt.files[0].after).toBe(`100644 ${team.sh("git hash-object model.bin").trim()}`);
  expect(Number.parseInt(team.sh("du -sk --apparent-size .rolepack/state"), 10)).toBeLessThan(2000);
});

test("with no git at all a task still runs, and its receipt is pending and says why", () => {
  const project = new Project("minimal", {
    "team/workflows/flow.yaml":
      "description: A flow.\nsteps:\n  draft: { role: writer, brief: Write., produces: [a.txt] }\n",
  }).build();
  const cli = (...args) => run(BIN, [...args, "--json"], project.root, { PATH: "/nonexistent" });
  const submit = () => cli("step", "submit", "T001", "--step", "draft", "--summary", "Done.", "--as", "writer");
  cli("task", "create", "--workflow", "flow");
  expect(submit().error.code).toBe("step-incomplete");
  project.write("a.txt", "text");
  expect(submit().task.state).toBe("completed");
  expect(cli("receipt", "T001").receipt).toMatchObject({
    status: "pending",
    reasons: expect.arrayContaining([expect.stringContaining("git is not installed")]),
  });
});

test.each(["git clean -qfdx", "git stash -q --all", "git stash -q --include-untracked"])(
  "journals, memory and snapshots survive `%s`",
  (command) => {
    const team = new Repository().open();
    team.lead.call("memory_write", { text: "Kept.", category: "methods" });
    team.sh(`echo x > junk; ${command}; echo y >> src/app.js`);
    expect(team.has("junk")).toBe(false);
    expect(team.human.call("task_diff").diff).toContain("+y");
    expect(team.human.call("memory_read").memories).toMatchObject([{ text: "Kept." }]);
    expect(team.main("two").call("task_create", { title: "Next" }).task.id).toBe("T002");
  },
);

test("on a branch from before rolepack, the state is still nothing to git", () => {
  const team = new Repository().open();
  expect(team.sh("git rm -rq .rolepack; git commit -qm without; git add -A; git status --porcelain")).not.toContain(
    "state",
  );
});

test("a receipt follows the size of the change, whatever `produces` and `files` match", async () => {
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_each, n) => [`lib/${n % 30}/${n}.js`, lines(2)]));
  const steps = {
    ...PLAN_FIRST,
    build: { role: "builder", brief: "Go.", produces: ["**/*"] },
    ok: { approval: "Go?", files: ["**/*.js"] },
  };
  const team = new Repository(steps, { files }).open().plan();
  team.work("builder", "build", "echo x >> lib/1/1.js");
  team.review();
  team.write("lib/2/2.js", "other");
  expect(team.human.respond("approve", "A001").code).toBe("request-closed");
  team.approve();
  const { file, receipt } = await team.command("receipt", "T001", "--export");
  expect(receipt.status).toBe("verified");
  expect(team.read(file).length).toBeLessThan(20_000);
  expect(Object.values(team.tree(".rolepack/state/tasks")).join("")).not.toContain("lib/3/");
});

test("old months are pruned unless an open task needs them, and a receipt needs none", () => {
  const team = new Repository().open();
  team.work("builder", "build", "echo x >> src/app.js");
  team.review();
  const months = () => readdirSync(team.path(".rolepack/state/snapshots")).filter((name) => /^\d/.test(name));
  const [present] = months();
  team.sh(`cd .rolepack/state/snapshots; mv ${present} 2020-01; mkdir 2020-03`);
  expect(team.human.call("task_diff").diff).toContain("+x");
  pruneSnapshots(openProject(team.root), () => Date.parse("2020-02-15"));
  expect(months()).toEqual(["2020-03", present]);
  team.lead.call("task_create", { title: "Next" });
  expect(months()).toEqual([present]);
  expect(team.receipt).toMatchObject({ status: "verified", changedSince: [], files: [{ path: "src/app.js" }] });
});
