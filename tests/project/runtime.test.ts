/** What a build copies into a project. */
import { expect, test } from "vitest";
import { claudeHook } from "../support/hooks.ts";
import { Project } from "../support/project.ts";

function starter() {
  const project = new Project();
  project.cli("init", "--target", "claude-code");
  return project.build().commit();
}

test("starter commits at most 900 KB under .rolepack/, of which the shim is at most 60", () => {
  const project = starter();
  const lines = project.git("ls-tree", "-r", "--long", "HEAD", ".rolepack").trim().split("\n");
  const sizes = Object.fromEntries(lines.map((line) => line.split(/\s+/)).map((row) => [row[4], Number(row[3])]));
  expect(sizes[".rolepack/shim.cjs"]).toBeLessThanOrEqual(60_000);
  expect(Object.values(sizes).reduce((sum, size) => sum + size)).toBeLessThanOrEqual(900_000);
});

test("a call is refused if a file that it needs is missing, empty or of another version", () => {
  const project = starter();
  const answer = () => JSON.stringify(claudeHook(project, "PreToolUse.main-bash", { tool_input: { command: "make" } }));
  expect(answer()).not.toContain("cannot-decide");
  for (const path of ["shell", "places"].map((name) => `.rolepack/parts/${name}.cjs`)) {
    const whole = project.read(path);
    project.remove(path);
    expect(answer()).toContain("cannot-decide");
    project.write(path, "");
    expect(answer()).toContain("cannot-decide");
    project.write(path, whole.replaceAll(/stamp="(\w+)"/.exec(whole)[1], "00000000"));
    expect(answer()).toMatch(/cannot-decide.*two versions/);
    project.write(path, whole);
  }
});

test("the hooks judge as ever while the project's package.json is broken", () => {
  const project = starter().write("package.json", "<<<<<<< HEAD\n");
  const answer = (command) => claudeHook(project, "PreToolUse.main-bash", { tool_input: { command } });
  expect(answer("make").status).toBe(0);
  expect(JSON.stringify(answer("cat .env"))).toContain("secrets");
});
