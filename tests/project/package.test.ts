import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { noticesFor } from "../../scripts/notices.mjs";
import { Project, REPO, run } from "../support/project.ts";

const noticesIn = (path) =>
  Object.fromEntries(
    [...readFileSync(join(REPO, path), "utf8").matchAll(/^== (\S+).*\n([\s\S]*?)(?=^== |$(?![\s\S]))/gm)].map(
      ([, name, text]) => [name, text.trim()],
    ),
  );

test.each([
  ["dist/runtime/NOTICES.txt", ["rolepack", "jsonschema", "picomatch", "unbash"]],
  ["dist/NOTICES.txt", ["rolepack", "@dagrejs/graphlib", "@ai-sdk/provider-utils", "yaml"]],
])("%s names the libraries inside other libraries, and has a text for each", (path, names) => {
  const notices = noticesIn(path);
  expect(Object.keys(notices)).toEqual(expect.arrayContaining(names));
  const termsOf = (name) => notices[/The terms are those of (\S+), above\.$/.exec(notices[name])?.[1] ?? name];
  expect(Object.keys(notices).filter((name) => termsOf(name).length < 400)).toEqual([]);
  expect(notices.picomatch ?? notices.yaml).toContain("Copyright");
});

test("a bundled library whose licence text cannot be found fails the build", () => {
  const project = new Project(undefined, {
    "node_modules/outer/package.json": '{ "name": "outer", "license": "MIT" }',
    "node_modules/outer/index.js": "//#region ../node_modules/.pnpm/inner@1.0.0/node_modules/inner/index.js\n",
    "node_modules/outer/LICENSE": "Outer terms.",
  });
  const notices = () => noticesFor([project.path("node_modules/outer/index.js")], REPO);
  expect(notices).toThrow("Add inner to devDependencies");
  project.writeAll({ "node_modules/inner/package.json": '{ "name": "inner" }', "node_modules/inner/LICENSE": "\n" });
  expect(notices).toThrow("inner is bundled, but");
  project.write("node_modules/inner/LICENSE", "Inner terms.");
  expect(notices()).toContain("== inner\n\nInner terms.");
});

test("an edit of the same length to the command line's code runs", () => {
  const copy = new Project();
  cpSync(join(REPO, "dist"), copy.path("dist"), { recursive: true });
  copy.edit("dist/cli.cjs", "Compile a team", "Compose a team");
  expect(run(copy.path("dist/rolepack.cjs"), ["--help"], copy.root).stdout).toContain("Compose a team");
});

test("--help lists every command under a job", () => {
  const { stdout } = new Project().text("--help");
  const groups = stdout
    .split("\n\n")
    .slice(3)
    .map((group) => [group.split("\n")[0], group.match(/(?<=^ {2})\w+/gm)]);
  expect(Object.fromEntries(groups)).toEqual({
    "Write a team:": expect.arrayContaining(["init", "import", "lint"]),
    "Build it, and check that it is enforced:": expect.arrayContaining(["build", "verify", "doctor"]),
    "Run it unattended:": expect.arrayContaining(["run", "serve", "trust"]),
    "Follow and steer its work:": expect.arrayContaining(["dashboard", "task", "step"]),
    "Answer its requests:": expect.arrayContaining(["approve", "reject", "answer"]),
    "Read and keep its records:": expect.arrayContaining(["receipt", "memory"]),
    "Help:": ["help"],
  });
});
