/** Older branches, fresh clones and worktrees, through the commands that a build registers for Claude Code. */
import { expect, test } from "vitest";
import { claudeCommand, codeIn, payload, runHook } from "../support/hooks.ts";
import { Project } from "../support/project.ts";

/** The branch `before` has no rolepack, and `team` has the reference project and its build. */
function withHistory(files = {}) {
  const project = new Project("ship", { "apps/api/index.js": "", ...files });
  project.git("init", "-qb", "before");
  project.git("add", "apps");
  project.git("commit", "-qm", "Before");
  project.git("checkout", "-qb", "team");
  return project.build().commit();
}

test("on a branch from before rolepack a leftover hook is silent, and with a config or half a build it refuses", () => {
  const project = withHistory();
  const commands = ["PreToolUse", "SessionStart"].map((event) => claudeCommand(project, event));
  const answers = () =>
    commands.map((command) =>
      runHook(command, payload(project, "claude-code/PreToolUse.main-bash"), project.path("apps/api")),
    );
  project.git("checkout", "-q", "before");
  project.write("package.json", '{ "devDependencies": { "rolepack": "1" } }');
  expect(project.has(".claude/settings.local.json")).toBe(true);
  expect(answers()).toMatchObject(commands.map(() => ({ status: 0, stdout: "", stderr: "" })));
  for (const sign of [
    "rolepack.config.yaml",
    ".rolepackrc",
    ".config/rolepackrc.json",
    ".rolepack/manifest.json",
    "package.json",
  ]) {
    project.write(sign, '{ "rolepack": {} }');
    expect(codeIn(answers()[0]), sign).toBe("cannot-decide");
    project.remove(sign);
  }
});
