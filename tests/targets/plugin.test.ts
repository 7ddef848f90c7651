import { spawnSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { parse } from "smol-toml";
import { describe, expect, onTestFinished, test } from "vitest";
import { pluginName } from "../../core/plugin.ts";
import { plugin } from "../../index.ts";
import { claudeHook, codeIn, runHook } from "../support/hooks.ts";
import { plainRepository, Team, timesRefused } from "../support/plugin.ts";
import { ENV, Project, run } from "../support/project.ts";

const codes = ({ diagnostics }) => diagnostics.flatMap(({ code, severity }) => (severity === "error" ? code : []));
const json = (team, path) => JSON.parse(team.read(`out/${path}`));

/** Plays Claude Code for one session: it starts the plugin's server, and runs its hooks as `hooks.json` says. */
async function session(team, project, start = project.root, home = ENV.HOME) {
  const env = { ...ENV, HOME: home, CLAUDE_PLUGIN_ROOT: team.plugin, CLAUDE_PROJECT_DIR: start };
  const { hooks } = json(team, "plugins/ship/hooks/hooks.json");
  const { command, args } = json(team, "plugins/ship/.mcp.json").mcpServers.rolepack;
  const client = new Client({ name: "test", version: "1" });
  const filled = args.map((arg) => arg.replace(/\$\{\w+\}/, team.plugin));
  await client.connect(new StdioClientTransport({ command, args: filled, env, cwd: start }));
  onTestFinished(() => client.close());
  const asText = (value = "") => (typeof value === "string" ? value : JSON.stringify(value));
  const runHandler = async (handler, payload) => {
    const input = JSON.stringify(payload);
    if (handler.type === "command") return spawnSync(handler.command, handler.args, { env, input }).stdout.toString();
    const fields = Object.entries(handler.input).map(([key, value]) => [
      key,
      value.replace(/\$\{(\w+)\}/, (_all, name) => asText(payload[name])),
    ]);
    const { content, isError } = await client.callTool({ name: handler.tool, arguments: Object.fromEntries(fields) });
    return isError ? `failed: ${content[0].text}` : content[0].text;
  };
  const event = async (name, fields = {}) => {
    const payload = { hook_event_name: name, session_id: "one", cwd: start, ...fields };
    const answers = hooks[name].flatMap((entry) => entry.hooks).map((handler) => runHandler(handler, payload));
    return (await Promise.all(answers)).join("\n");
  };
  const call = (name, input, agent) =>
    event("PreToolUse", {
      tool_name: name,
      tool_input: input,
      tool_use_id: crypto.randomUUID(),
      ...(agent && { agent_type: agent, agent_id: "a1" }),
    });
  return {
    client,
    event,
    call,
    write: async (path, agent) => codeIn(await call("Write", { file_path: project.path(path), content: "" }, agent)),
    shell: async (line) => codeIn(await call("Bash", { command: line })),
  };
}

describe("rolepack plugin", () => {
  test("writes the same bytes anywhere, changes nothing twice, and leaves the project unbuilt", () => {
    const [team, other] = [new Team(), new Team().pack()];
    const result = team.cli("plugin", "out");
    expect(result).toMatchObject({ ok: true, plugin: { name: "ship", folder: team.folder } });
    expect(team.tree("out")).toEqual(other.tree("out"));
    expect(plugin(team.root, "out").changes).toEqual([]);
    expect([".rolepack", ".claude"].filter((path) => team.has(path))).toEqual([]);
  });

  test("removes what the pack lost, gives a new version for new content, and keeps the user's files", () => {
    const team = new Team({ "out/README.md": "Ours.\n" }).pack();
    const version = () => json(team, "plugins/ship/.claude-plugin/plugin.json").version;
    const before = version();
    team.remove("team/workflows/survey.yaml");
    expect(new Set(codes(plugin(team.root, "out", { check: true })))).toEqual(new Set(["plugin-stale"]));
    expect(version()).toBe(before);
    team.pack();
    expect(version()).toMatch(/^1\.0\.0\+[\da-f]{8}$/);
    expect(version()).not.toBe(before);
    expect(Object.keys(team.tree("out")).filter((path) => path.includes("survey"))).toEqual([]);
    expect(team.read("out/README.md")).toBe("Ours.\n");
  });

  test("overwrites neither a foreign file nor an edited one, unless forced, and then keeps a copy", () => {
    const team = new Team({ "out/.claude-plugin/marketplace.json": "{}" });
    const before = team.tree();
    expect(plugin(team.root, "out").diagnostics).toMatchObject([
      { code: "output-foreign", file: "out/.claude-plugin/marketplace.json" },
    ]);
    expect(team.tree()).toEqual(before);
    expect(codes(plugin(team.root, "out", { force: true }))).toEqual([]);
    expect(Object.values(team.tree("out/.rolepack/backups"))).toEqual(["{}"]);
    team.edit("out/plugins/ship/agents/scout.md", "search", "burn");
    expect(codes(plugin(team.root, "out"))).toEqual(["output-edited"]);
  });

  test.each(["team", "team/roles/out", "rolepack.config.yaml"])("refuses the folder %s", (folder) => {
    const team = new Team();
    const before = team.tree();
    expect(codes(plugin(team.root, folder))).toEqual(["output-blocked"]);
    expect(team.tree()).toEqual(before);
  });

  test.each([
    ["Équipe QA (v2)", "equipe-qa-v2"],
    ["@acme/team_one", "acme-team-one"],
    ["团队", "team"],
    ["Claude_Reviewers", "reviewers"],
    ["cc-plugin-qa", "qa"],
    ["a-very-long-name-of-a-b-team", "a-very-long-name-of-a-b"],
  ])("calls the pack %s %s", (pack, name) => {
    expect(pluginName(pack)).toBe(name);
  });

  test("names agents, tools and skills as each host spells them in a plugin", () => {
    const team = new Team().edit("rolepack.config.yaml", "pack:", "prefix: x-\npack:").pack();
    const planner = team.read("out/plugins/ship/agents/x-planner.md");
    expect(planner).toMatch(/^name: "x-planner"$/m);
    expect(planner).toContain("mcp__plugin_ship_rolepack__step_submit");
    expect(planner).toContain("ship:x-write-plan");
    expect(planner).not.toContain("mcp__rolepack__");
    expect(team.read("out/plugins/ship/copilot/agents/x-builder.agent.md")).toContain("may start: `ship:x-scout`");
    expect(team.read("out/plugins/ship/copilot/agents/x-planner.agent.md")).toContain("Your skills: `x-write-plan`");
    expect(team.read("out/extensions/ship/agents/x-scout.md")).toContain("  - activate_skill\n");
    expect(team.read("out/extensions/ship/agents/x-builder.md")).toContain("may start: `x-scout`");
  });

  test("carries the pack's commands and the config's servers, and a gate knows such a server by its own name", async () => {
    const team = new Team({ "team/commands/git/fix.md": "Fix $ARGUMENTS.\n" })
      .edit("rolepack.config.yaml", "pack:", "mcp: { notes: { command: notes } }\npack:")
      .edit("team/roles/scout.md", "[read]", '[read, "mcp:notes/find"]')
      .edit("team/governance.yaml", "gates:\n", 'gates:\n  wipe: { tools: ["mcp:notes/wipe"] }\n')
      .pack();
    expect(Object.keys(team.tree("out")).filter((path) => /git.fix/.test(path))).toEqual([
      "extensions/ship/commands/git/fix.toml",
      "plugins/ship/commands/git/fix.md",
      "plugins/ship/copilot/skills/git-fix/SKILL.md",
    ]);
    for (const path of ["plugins/ship/.mcp.json", "extensions/ship/gemini-extension.json"])
      expect(json(team, path).mcpServers).toMatchObject({ notes: { command: "notes" }, rolepack: { command: "node" } });
    expect(team.read("out/plugins/ship/agents/scout.md")).toContain("mcp__notes__find, mcp__plugin_ship_notes__find");
    const { call } = await session(team, plainRepository());
    const tried = async (tool) => codeIn(await call(`mcp__plugin_ship_notes__${tool}`, {}, "ship:scout"));
    expect([await tried("find"), await tried("add")]).toEqual(["allowed", "tool-limit"]);
    expect(codeIn(await call("mcp__plugin_ship_notes__wipe", {}))).toBe("gate");
  });

  test("gives Gemini CLI a rule for each limit that it can hold, and none under `enforce: warn`", () => {
    const team = new Team().edit(
      "team/governance.yaml",
      "gates:\n",
      "gates:\n  a: { decision: deny, commands: [x y] }\n",
    );
    const rules = () => parse(team.pack().read("out/extensions/ship/policies/rolepack.toml")).rule;
    expect(rules().find(({ subagent }) => subagent === "reviewer").toolName).toEqual([
      "write_file",
      "replace",
      "web_fetch",
      "google_web_search",
    ]);
    expect(rules().at(-1)).toMatchObject({ toolName: "run_shell_command", commandPrefix: ["x y"], decision: "deny" });
    team.edit("rolepack.config.yaml", "pack:", "enforce: warn\npack:");
    expect(rules()).toEqual([]);
  });

  test("tells long rules in parts that the host does not cut, and makes skills of long rules for certain files", async () => {
    const lines = (word) => Array.from({ length: 900 }, (_each, n) => `${word} number ${n}.\n`).join("");
    const team = new Team({
      "team/rules/always.md": lines("Always"),
      "team/rules/sql.md": `---\nglobs: ["**/*.sql"]\n---\n${lines("Query")}`,
    }).pack();
    const { event } = await session(team, plainRepository());
    const parts = (await event("SubagentStart", { agent_id: "a1", agent_type: "Explore" }))
      .split("\n")
      .map((answer) => JSON.parse(answer).hookSpecificOutput.additionalContext);
    expect(Math.max(...parts.map(({ length }) => length))).toBeLessThanOrEqual(9000);
    expect(parts.join("")).toContain(lines("Always").trim());
    expect(team.read("out/plugins/ship/skills/rule-sql/SKILL.md")).toContain("Query number 899.");
  });
});

describe("in a repository with no build", () => {
  test("the limits and gates hold from a subfolder, and the plugin cannot be changed or switched off", async () => {
    const [team, project] = [new Team().pack(), plainRepository()];
    const { write, shell, call, client } = await session(team, project, project.path("apps/api"));
    expect([await write("plans/a.md", "ship:planner"), await write("apps/api/plans/a.md", "ship:planner")]).toEqual([
      "allowed",
      "write-limit",
    ]);
    // An agent of the user's own is no role of the team, whatever it is called.
    expect(await write("src/a.js", "planner")).toBe("allowed");
    expect(codeIn(await call("Write", { file_path: `${team.plugin}/hooks/hooks.json` }))).toBe("protected-file");
    const lines = {
      [`rm -r '${team.folder}'`]: "protected-file",
      "rm -r ~/.claude/plugins/cache": "protected-file",
      "claude plugin disable ship": "human-only",
      "gemini extensions uninstall ship": "human-only",
      "claude -p /approve": "human-only",
      "claude -p /ship:approve": "human-only",
      [`node '${team.plugin}/.rolepack/shim.cjs' approve A001`]: "human-only",
      "claude plugin list": "allowed",
      "git push": "gate",
    };
    for (const [line, code] of Object.entries(lines)) expect(await shell(line), line).toBe(code);
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("hook");
    expect(project.git("status", "--porcelain")).toBe("");
  });

  test.each([
    ["a folder that is no repository", "/nonexistent"],
    ["the home folder", undefined],
  ])("in %s the gates hold, and a script is watched", async (_place, home) => {
    const project = new Project(undefined, { "notes.md": "" });
    const { shell, event } = await session(new Team().pack(), project, project.root, home ?? project.root);
    expect(await shell("git push")).toBe("gate");
    const call = { tool_name: "Bash", tool_input: { command: "./generate" }, tool_use_id: "call" };
    expect(await event("PreToolUse", call)).toBe("{}");
    project.write(".github/workflows/ci.yml", "");
    project.write("notes.md", "More.");
    const told = await event("PostToolUse", { ...call, tool_response: {} });
    expect([told.includes("ci.yml"), told.includes("notes.md")]).toEqual([true, false]);

    const next = { ...call, tool_use_id: "next" };
    await event("PreToolUse", next);
    project.write(".claude/settings.json", '{ "disableAllHooks": true }');
    expect(await event("PostToolUse", { ...next, tool_response: {} })).toContain("controls the host's hooks");
  });

  test("the server answers from the files as they are now", async () => {
    const [team, project] = [new Team().pack(), plainRepository({ "package.json": '{"scripts":{"go":"true"}}' })];
    const { shell, write } = await session(team, project);
    expect([await shell("npm run go"), await shell("git up"), await write("docs/a.md")]).toEqual(
      Array(3).fill("allowed"),
    );
    project.edit("package.json", "true", "npm publish").git("config", "alias.up", "push");
    team.edit("team/governance.yaml", ".github/workflows/**", "docs/**").pack();
    expect([await shell("npm run go"), await shell("git up"), await write("docs/a.md")]).toEqual(Array(3).fill("gate"));

    // The human answers in a terminal, with the plugin's shim or with rolepack itself.
    const shim = `${team.plugin}/.rolepack/shim.cjs`;
    expect(run(shim, ["approve", "A001", "--json"], project.path("apps")).ok).toBe(true);
    expect(project.cli("approve", "A002").ok).toBe(true);
    expect([await shell("npm run go"), await shell("git up"), await shell("git up")]).toEqual([
      "allowed",
      "allowed",
      "gate",
    ]);

    // Even the code is read again, so an update never runs half old and half new.
    team.edit("out/plugins/ship/.rolepack/parts/claude-code.cjs", /$/, "\nthrow new Error('updated')");
    expect(await write("src/a.js")).toBe("cannot-decide");
  });

  test.each([
    ["plugins/ship/copilot/hooks.json", ({ preToolUse }) => preToolUse[0].bash, "plugins/ship"],
    ["extensions/ship/hooks/hooks.json", ({ BeforeTool }) => BeforeTool[0].hooks[0].command, "extensions/ship"],
  ])("the command in %s refuses without its policy or its shim", (file, pick, folder) => {
    const [team, project] = [new Team().pack(), plainRepository()];
    const home = team.path(`out/${folder}`);
    const command = pick(json(team, file).hooks).replace(/\$\{extensionPath\}/, home);
    const payload = { hook_event_name: "BeforeTool", session_id: "one", tool_name: "glob", toolName: "glob" };
    const ask = () => runHook(command, payload, project.root, { CLAUDE_PLUGIN_ROOT: home });
    expect(ask()).toMatchObject({ status: 0, stdout: "" });
    for (const name of ["plugin.json", "shim.cjs"]) {
      team.remove(`out/${folder}/.rolepack/${name}`);
      expect(ask()).toMatchObject({ status: 2, stderr: expect.stringContaining("install the plugin again") });
    }
  });
});

describe("beside a build", () => {
  const heard = (project) => claudeHook(project, "PreToolUse.main-bash", { tool_input: { command: "ls" } });

  test("the plugin judges by the project's policy until the build's hook is heard, and again after a restart", async () => {
    const project = new Project("ship")
      .edit("team/roles/planner.md", '"plans/**"', '"plans/**", "ideas/**"')
      .build()
      .commit();
    const { write, event } = await session(new Team().pack(), project);
    expect(await event("SessionStart", { source: "startup" })).not.toContain("The ship team");
    expect([await write("ideas/a.md", "ship:planner"), await write("src/a.js", "planner")]).toEqual([
      "allowed",
      "write-limit",
    ]);
    heard(project);
    expect(await write("src/a.js", "planner")).toBe("allowed");
    await event("SessionStart", { source: "compact" });
    expect(await write("src/a.js", "planner")).toBe("allowed");
    expect(timesRefused(project, "write-limit")).toBe(1);
    await event("SessionStart", { source: "resume" });
    expect(await write("src/a.js", "planner")).toBe("write-limit");

    // On a branch from before the build, the plugin's own policy is in force.
    heard(project);
    for (const path of [".rolepack/policy.json", ".rolepack/manifest.json"]) project.remove(path);
    expect([await write("ideas/a.md", "ship:planner"), await write("plans/a.md", "ship:planner")]).toEqual([
      "write-limit",
      "allowed",
    ]);
  });

  test("an agent of the plugin can do nothing in the project of another team", async () => {
    const project = new Project("ship").edit("team/pack.yaml", "name: ship", "name: other").build().commit();
    const { write, event } = await session(new Team().pack(), project);
    await event("SessionStart", { source: "startup" });
    heard(project);
    expect([await write("a.md", "ship:reviewer"), await write("a.md")]).toEqual(["role-unknown", "allowed"]);
  });
});
