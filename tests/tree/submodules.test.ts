import { expect, test } from "vitest";
import { BUILD_AND_REVIEW, Repository } from "../support/repository.ts";
import { role } from "../support/team.ts";

function withSubmodule(files = {}, setUp = "true") {
  const team = new Repository(BUILD_AND_REVIEW, { files });
  team.sh(`git init -qb main ../lib; (cd ../lib; echo one > a.c; echo doc > a.md; git add -A; git commit -qm one)
    git -c protocol.file.allow=always submodule -q add ../lib vendor/lib; ${setUp}; git commit -qam lib`);
  return team.open();
}

test.each([
  ["an edit", "echo two >> a.c"],
  ["a new file", "echo two > b.c"],
  ["a commit", "echo two >> a.c; git commit -qam two"],
])("a review sees %s in a submodule, and a later one is a change since", (_name, script) => {
  const team = withSubmodule();
  team.work("builder", "build", `cd vendor/lib; ${script}`);
  expect(team.review()).toMatch(/\+\+\+ b\/vendor\/lib\/.\.c\n.*\+two/s);
  expect(team.receipt).toMatchObject({ status: "verified", changedSince: [], files: [{ path: "vendor/lib" }] });
  team.sh("echo three >> vendor/lib/a.c");
  expect(team.receipt.changedSince).toEqual(["vendor/lib"]);
});

test("a role's `writes` holds file by file in a submodule, until the file is as it was", () => {
  const builds = role({ tools: ["read", "write", "shell"], writes: ["**/*.c"] });
  const team = withSubmodule({ "team/roles/builder.md": builds });
  const builder = team.start("builder");
  expect(team.script(builder, "echo two >> vendor/lib/a.c")).toBeUndefined();
  expect(team.script(builder, "echo more >> vendor/lib/a.md")).toContain("during your call: vendor/lib/a.md.");
  expect(builder.submit("build").code).toBe("out-of-bounds");
  expect(team.script(builder, "echo doc > vendor/lib/a.md")).toBeUndefined();
  expect(builder.submit("build").code).toBeUndefined();
});

test.each([
  ["an edit that is taken back", "true", ["echo two >> vendor/lib/a.c", "echo one > vendor/lib/a.c"]],
  [
    "a build in one that git overlooks",
    "git config -f .gitmodules submodule.vendor/lib.ignore dirty",
    ["touch vendor/lib/a.o"],
  ],
])("%s is no change", (_name, setUp, scripts) => {
  const team = withSubmodule({}, setUp);
  const builder = team.start("builder");
  for (const script of [...scripts, "echo x >> src/app.js"]) team.script(builder, script);
  expect(team.human.call("task_diff").files).toEqual(["src/app.js"]);
});
