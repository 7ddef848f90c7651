import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { init } from "../../index.ts";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { ALL_TARGETS, Project, scratch } from "../support/project.ts";
import { role, Team } from "../support/team.ts";

const mcp = (server, tool) => ({ kind: "mcp", server, tool, input: {} });

describe("a role with only `read`", () => {
  let team: Team;
  beforeAll(() => {
    team = new Team("minimal", {
      "rolepack.config.yaml": {
        pack: "./team",
        targets: ["claude-code"],
        checks: { test: "npm test", go: "go test ./...", build: "make", api: "cd api && API=1 pytest -q > report.txt" },
        readOnlyTools: ["mcp:*/get_*", "!mcp:vault"],
      },
    });
  });

  test.each([
    ["npm test", "allowed"],
    ["npm test -- src/a.test.ts 2>&1 | tail -n 20", "allowed"],
    ["npm t && npm run -s test -- -t 'a b'", "allowed"],
    ["python3 -m pytest -q tests/test_a.py", "allowed"],
    ["npm run test:update", "tool-limit"],
    ["npm run test -- -u", "tool-limit"],
    ["python3 -m pip install a", "tool-limit"],
    ["go test ./pkg -run Login", "allowed"],
    ["cd api && API=1 pytest -q > report.txt", "allowed"],
    ["npm test -- --update", "tool-limit"],
    ["npm test && touch a", "tool-limit"],
    ["npm test > out.txt", "tool-limit"],
    ["npm install", "tool-limit"],
    ["make deploy", "tool-limit"],
    ["gh issue view 1", "tool-limit"],
  ])("%s is %s", (command, expected) => expect(team.as("checker").mayRun(command)).toBe(expected));

  test("may use the read-only MCP tools, and no others", () => {
    const actions = [mcp("github", "get_issue"), mcp("github", "create_issue"), mcp("vault", "get_secret")];
    expect(actions.map((each) => team.as("checker").may(each))).toEqual(["allowed", "tool-limit", "tool-limit"]);
  });

  test("needs no step to run a check during a task", () => {
    const lead = team.main();
    lead.call("task_create", { title: "Look" });
    expect(["npm test", "npm install"].map((each) => lead.mayRun(each))).toEqual(["allowed", "not-step-owner"]);
  });

  test("is given a shell by every host's agent file", () => {
    const project = new Project("minimal", ALL_TARGETS).build();
    expect(project.read(".claude/agents/checker.md")).toMatch(/^tools: Read, Grep, Glob, Bash, PowerShell, Skill/m);
    expect(project.read(".gemini/agents/checker.md")).toContain("run_shell_command");
    expect(project.read(".github/agents/checker.agent.md")).toContain("execute");
    expect(project.read(".devin/agents/checker/AGENT.md")).toContain("exec");
    expect(project.read(".opencode/agents/checker.md")).not.toContain("bash");
    expect(project.read(".cursor/agents/checker.md")).not.toContain("readonly");
    expect(JSON.parse(project.read(".rolepack/openclaw/team.json")).agents.entries.checker.tools.allow).toContain(
      "exec",
    );
  });
});

test("the lead and the planner of starter reach a ticket and the web, and change neither", () => {
  const team = new Team(undefined, { "rolepack.config.yaml": "pack: starter\ntargets: [claude-code]\n" });
  const lead = team.main();
  lead.call("task_create", { workflow: "change", input: { goal: "add login" } });
  for (const party of [lead, lead.start("planner")]) {
    const reaching = [
      mcp("linear", "get_issue"),
      mcp("atlassian", "getJiraIssue"),
      { kind: "web", tool: "WebSearch" },
      { kind: "shell", command: "gh issue view 12 --comments" },
    ];
    expect(reaching.map((each) => party.may(each))).toEqual(reaching.map(() => "allowed"));
    expect([party.may(mcp("linear", "create_issue")), party.mayRun("gh issue close 12")]).not.toContain("allowed");
  }
});

test("a host's own bookkeeping is nobody's limit", () => {
  const team = new Team("minimal");
  const home = scratch();
  const ask = (tool_name, tool_input = {}) =>
    codeIn(
      claudeHook(
        team,
        "PreToolUse.main-bash",
        { tool_name, tool_input, tool_use_id: crypto.randomUUID() },
        { HOME: home },
      ),
    );
  team.main("claude-code:one").call("task_create", { title: "Look" });
  const tools = [
    "SubagentHandback",
    "StructuredOutput",
    "ReadMcpResourceTool",
    "ListAgents",
    "EnterWorktree",
    "PushNotification",
    "ToolSearch",
  ];
  expect(tools.map((name) => ask(name))).toEqual(tools.map(() => "allowed"));
  const write = (path) => ask("Write", { file_path: join(home, path), content: "" });
  expect([".claude/plans/a.md", ".claude/projects/-app/memory/MEMORY.md"].map(write)).toEqual(["allowed", "allowed"]);
  expect([".claude/plans/../CLAUDE.md", ".claude/projects/-app/a.jsonl"].map(write)).toEqual([
    "not-step-owner",
    "not-step-owner",
  ]);
  expect(team.as("checker").may({ kind: "skill", name: "the-users-own" })).toBe("allowed");
});

test("a role that may write has the temporary folder, and a reader has not", () => {
  const team = new Team("minimal", {
    "team/roles/planner.md": role({ tools: ["read", "write"], writes: ["plans/**"] }),
  });
  const file = join(scratch(), "notes.txt");
  team.link("plans/way-out", scratch());
  expect(["planner", "writer", "checker"].map((name) => team.as(name).mayWrite(file))).toEqual([
    "allowed",
    "allowed",
    "tool-limit",
  ]);
  const elsewhere = ["plans/way-out/a", "../a", join(homedir(), "a")];
  expect(elsewhere.map((path) => team.as("planner").mayWrite(path))).toEqual(elsewhere.map(() => "write-limit"));
});

test("a role's tools, commands and writes take `*` and `!`", () => {
  const team = new Team("minimal", {
    "team/roles/careful.md": role({
      tools: ["read", "write", "shell", "Skill"],
      commands: ["!rm -rf", "!git log"],
      writes: ["!tests/**"],
    }),
    "team/roles/offline.md": role({ tools: ["*", "!web", "!mcp:*/delete_*"] }),
    "team/roles/scripted.md": role({ tools: ["shell"], commands: ["npm run test:*  --", "git *", "!git push"] }),
  });
  const [careful, offline, scripted] = ["careful", "offline", "scripted"].map((name) => team.as(name));
  expect(["npm install", "rm a", "sudo rm -fr a", "git log"].map((each) => careful.mayRun(each))).toEqual([
    "allowed",
    "allowed",
    "command-limit",
    "command-limit",
  ]);
  expect(["src/a.ts", "tests/a.ts"].map((each) => careful.mayWrite(each))).toEqual(["allowed", "write-limit"]);
  expect(team.read(".claude/agents/careful.md")).toMatch(/^tools: .*Skill/m);
  const actions = [mcp("a", "create_b"), mcp("a", "delete_b"), { kind: "web", tool: "WebFetch" }];
  expect(actions.map((each) => offline.may(each))).toEqual(["allowed", "tool-limit", "tool-limit"]);
  expect(
    ["npm run test:unit -- a", "git commit", "git push", "npm run build"].map((each) => scripted.mayRun(each)),
  ).toEqual(["allowed", "allowed", "command-limit", "command-limit"]);
});

test("init names the read-only tools if the project has an MCP server", () => {
  const configOf = (files) => {
    const project = new Project(undefined, files);
    init(project.root);
    return project.read("rolepack.config.yaml");
  };
  expect(configOf({ ".mcp.json": '{ "mcpServers": { "linear": {} } }' })).toContain("mcp:*/get_*");
  expect(configOf({})).not.toContain("readOnlyTools");
});
