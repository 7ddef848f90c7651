import { expect, test } from "vitest";
import { build, compile, importFolder } from "../../index.ts";
import { agent } from "../support/importing.ts";
import { Project, STEP_TOOLS } from "../support/project.ts";

/** What a build adds on Claude Code. A reader gets the shell, which the shim narrows. */
const FOR_ALL = `Skill, TodoWrite, ${STEP_TOOLS}`;
const FOR_READERS = `Bash, PowerShell, ${FOR_ALL}`;

function importOne(fields) {
  const project = new Project(undefined, { "in/one.md": agent(fields) });
  importFolder(project.root, "in", ["claude-code", "cursor", "openclaw"]);
  const role = build(project.root).ir.roles.find(({ name }) => name === "one");
  return { project, role, claude: /^tools: (.*)/m.exec(project.read(".claude/agents/one.md"))?.[1] };
}

test.each([
  ["color: teal", undefined, undefined],
  ["tools: Read, Grep", ["read"], `Read, Grep, ${FOR_READERS}`],
  ["tools: Read, Edit", ["read", "write"], `Read, Edit, ${FOR_READERS}`],
  ["tools: []", [], FOR_ALL],
  ["tools:", [], FOR_ALL],
  ['tools: ""', [], FOR_ALL],
  ["tools: Teleport", [], FOR_ALL],
  ["tools: { read: true, bash: false }", ["read"], `Read, ${FOR_READERS}`],
  ["allowed-tools: Read", ["read"], `Read, ${FOR_READERS}`],
  ["tools: Read, Bash(git status)", ["read"], `Read, ${FOR_READERS}`],
  ["tools: Read, mcp__docs__search", ["read", "mcp:docs/search"], `Read, mcp__docs__search, ${FOR_READERS}`],
  ["tools: mcp__db\ndisallowedTools: mcp__db__drop", [], FOR_ALL],
  ["tools: Read, Write, Edit\ndisallowedTools: Write", ["read"], `Read, ${FOR_READERS}`],
  ["disallowedTools: Write, Bash(rm *)", ["read", "web"], `Read, Grep, Glob, WebFetch, WebSearch, ${FOR_READERS}`],
  ["readonly: true", ["read", "web"], `Read, Grep, Glob, WebFetch, WebSearch, ${FOR_READERS}`],
  ["tools: Read\nmemory: project", ["read"], `Read, ${FOR_READERS}`],
])("%j grants no more than it did", (fields, tools, claude) => {
  const result = importOne(fields);
  expect(result.role.tools).toEqual(tools);
  expect(result.claude).toBe(claude);
  expect(result.project.read(".claude/agents/one.md")).not.toMatch(/^memory/m);
  // On Cursor that field would take away the operations too.
  expect(result.project.read(".cursor/agents/one.md")).not.toContain("readonly");
});

test("a Bash pattern becomes a list of commands", () => {
  expect(importOne("tools: Bash(git log:*), Bash(npm test *)").role).toMatchObject({
    tools: ["shell"],
    commands: ["git log", "npm test"],
  });
});

test("a colour or a model reaches only the host that it was written for", () => {
  const { project } = importOne("color: teal\nmodel: sonnet");
  expect(project.read(".claude/agents/one.md")).toMatch(/color: teal\nmodel: sonnet|model: sonnet\ncolor: teal/);
  expect(project.read(".cursor/agents/one.md") + project.read(".rolepack/openclaw/team.json")).not.toMatch(
    /teal|sonnet/,
  );
  expect(importOne("model: gpt-5").project.read(".claude/agents/one.md")).not.toContain("gpt-5");
});

test("an unreadable file is named, and the rest are taken with a lead added", async () => {
  const project = new Project(undefined, {
    "in/README.md": "About this collection.",
    "in/a/good.md": agent("name: FP&A Analyst"),
    "in/b/good.md": agent("name: FP-A analyst"),
    "in/b/main.md": agent(""),
    "in/binary.md": Buffer.from([0xff, 0xfe, 0, 1]),
    "in/broken.md": agent("tools: [Read"),
  });
  project.link("in/dangling.md", "nowhere");
  const { status, diagnostics, roles } = await project.command("import", "in");
  expect(status).toBe(0);
  expect(roles).toEqual(["fp-a-analyst", "fp-a-analyst-2", "main-2", "lead"]);
  expect(diagnostics.filter(({ code }) => code === "import-skipped").map(({ file }) => file)).toEqual([
    "in/binary.md",
    "in/broken.md",
    "in/dangling.md",
  ]);
  expect(build(project.root).diagnostics).toEqual([]);
});

test("an agent named lead becomes the lead, and a second import overwrites nothing", async () => {
  const project = new Project(undefined, { "in/lead.md": agent("", "Mine.\n") });
  importFolder(project.root, "in");
  expect(compile(project.root).ir.roles).toMatchObject([{ name: "lead", body: "Mine.\n" }]);
  const before = project.write("in/more.md", agent("")).tree();
  expect(await project.command("import", "in")).toMatchObject({ status: 0, roles: ["more"] });
  expect(project.tree()).toEqual({ ...before, "team/roles/more.md": expect.any(String) });
});

test("init targets Claude Code and every host whose folder it finds", async () => {
  expect((await new Project().command("init")).targets).toEqual(["claude-code"]);
  const project = new Project(undefined, { ".cursor/rules/mine.mdc": "Mine." });
  expect((await project.command("init")).targets).toEqual(["claude-code", "cursor"]);
  expect(await project.command("build")).toMatchObject({ ok: true, diagnostics: [] });
});
