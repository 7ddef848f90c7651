/** Older branches, fresh clones and worktrees, through the commands that a build registers for Claude Code. */
import { expect, test } from "vitest";
import { claudeCommand, claudeHook, codeIn, payload, runHook, typed } from "../support/hooks.ts";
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

test("no task opens in a clone that lacks the MCP server, until it is built", async () => {
  const project = withHistory({ ".gitignore": ".mcp.json\n" });
  const settings = project.read(".mcp.json");
  project.remove(".mcp.json");
  for (const line of ["/ship add login", "/task new Login"]) expect(codeIn(typed(project, line))).toBe("not-built");
  expect(codeIn(typed(project.write(".mcp.json", `// Mine.\n${settings}`), "/ship add login"))).toBe("not-built");
  expect([codeIn(typed(project, "/task list")), (await project.command("task", "list")).tasks]).toEqual([
    "allowed",
    [],
  ]);
  project.remove(".mcp.json");
  expect(codeIn(typed(project.build(), "/ship add login"))).toBe("allowed");
  expect((await project.command("task", "list")).tasks).toHaveLength(1);
});

test("during a task, no agent checks out a commit that has no build", () => {
  const project = withHistory();
  const other = new Project().commit();
  other.git("branch", "before");
  project.git("update-ref", "refs/remotes/origin/old", "before");
  project.git("config", "alias.co", "checkout");
  project.git("branch", "twin");
  const isStopped = (command) =>
    /would end the rules/.test(
      JSON.stringify(claudeHook(project, "PreToolUse.main-bash", { tool_input: { command } })),
    );
  expect(isStopped("git checkout before")).toBe(false);
  typed(project, "/ship add login");
  const stopped = [
    "git checkout before",
    "git switch -",
    "git checkout old",
    "git switch -c new before",
    "git checkout --detach HEAD~1",
    "git reset --keep HEAD^",
    "git -C apps co before",
    "git switch --orphan new",
    "git bisect start HEAD before",
    'git checkout "$(cat name)"',
  ];
  const passed = [
    "git checkout twin",
    "git checkout -b new",
    "git show before:apps/api/index.js",
    "git checkout before -- apps",
    "git reset --soft before",
    "git checkout not-fetched-yet",
    `git -C ${other.root} checkout before`,
    "git worktree add ../old before",
  ];
  expect([...stopped, ...passed].filter(isStopped)).toEqual(stopped);
  typed(project, "/task pause");
  expect(isStopped("git checkout before")).toBe(false);
});
