/** Most tests call the command line in their own process. This one shows that the bundled pieces load and agree. */
import { expect, test } from "vitest";
import { agent } from "../support/importing.ts";
import { builtProject, Project } from "../support/project.ts";

const POOL = { "pool/tuner.md": agent("name: tuner") };

test.each([
  "lint",
  "graph",
  "explain planner",
  "doctor --target cursor",
  "import pool --dry-run",
  "hire agent --from pool --list",
  "change list",
  "report --since 2020-01-01",
  "dashboard --export page.html",
])("the built program answers `%s` as its source does", async (line) => {
  const project = builtProject("ship", POOL);
  const answer = project.cli(...line.split(" "));
  expect([answer.ok, answer]).toEqual([true, await project.command(...line.split(" "))]);
});

test("the built program starts a project, packs it as a plugin, and cleans up", () => {
  const project = new Project();
  for (const args of [["init"], ["build"], ["plugin", "out"], ["clean"]]) expect(project.cli(...args).ok).toBe(true);
  expect([project.has("out/plugins"), project.has(".rolepack/shim.cjs")]).toEqual([true, false]);
});
