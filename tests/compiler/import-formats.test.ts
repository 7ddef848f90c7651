import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { build } from "../../index.ts";
import { agent, imported } from "../support/importing.ts";
import { Project, phases } from "../support/project.ts";
import { role } from "../support/team.ts";

const toml = (fields) => `name = "one"\ndescription = "An agent."\ndeveloper_instructions = "Body"\n${fields}\n`;

test.each([
  [".cursor/agents/one.md", agent("readonly: true"), { tools: ["read", "web"] }],
  [".cursor/agents/one.md", agent("tools: Read"), { tools: ["read"] }],
  [".cursor/agents/one.md", agent("is_background: true"), { targets: { cursor: { is_background: true } } }],
  [
    ".github/agents/one.agent.md",
    agent("tools: ['search/codebase', 'editFiles', 'db/*', 'execute/getTerminalOutput']"),
    { tools: ["read", "write", "mcp:db"] },
  ],
  [".github/agents/one.agent.md", agent("tools: []"), { tools: [] }],
  ["any/one.chatmode.md", agent("tools: ['codebase', 'fetch']"), { tools: ["read", "web"] }],
  [
    ".codex/agents/x.toml",
    toml('sandbox_mode = "read-only"\nmodel = "gpt-5.5"'),
    { tools: ["read", "web"], targets: { codex: { model: "gpt-5.5" } } },
  ],
  ["any/x.toml", toml("[features]\nshell_tool = false"), { tools: ["read", "write", "web"] }],
  [
    ".gemini/agents/one.md",
    agent("tools: [read_file, run_shell_command(git), mcp_db_query, mcp_*]"),
    { tools: ["read", "shell", "mcp:db/query"], commands: ["git"] },
  ],
  [
    "any/one.md",
    agent("tools: [read_file, write_file]\ntemperature: 0.2"),
    { tools: ["read", "write"], targets: { "gemini-cli": { temperature: 0.2 } } },
  ],
  [".opencode/agent/one.md", agent("tools: { write: false, edit: true, bash: false }"), { tools: ["read", "web"] }],
  [
    ".opencode/agents/one.md",
    agent(
      'permission: { edit: ask, bash: { "*": deny, "git log*": allow, "git *": allow, "git push*": deny, ls: allow } }',
    ),
    { tools: ["read", "shell", "web"], commands: ["git log"] },
  ],
  [
    ".opencode/agents/one.md",
    agent('permission: { "*": deny, read: allow, edit: { "*": deny, "docs/*": allow } }'),
    { tools: ["read", "write"], writes: ["docs/*"] },
  ],
  [".opencode/agents/one.md", agent('permission: { bash: { "rm *": deny } }'), { tools: ["read", "write", "web"] }],
  ["any/one.md", agent("mode: subagent\npermission: deny"), { tools: [] }],
  ["any/one.md", agent("Tool: read"), { tools: ["read"] }],
  ["any/one.md", agent("permissionMode: plan"), { tools: ["read", "web"] }],
  ["any/one.md", agent("tools: Read, mcp__db\ndisallowed_tools: mcp__*"), { tools: ["read"] }],
])("%s with %j grants no more than it did", (path, text, expected) => {
  const { one } = imported({ [path]: text });
  expect({ tools: one.tools, writes: one.writes, commands: one.commands }).toEqual({
    tools: expected.tools,
    writes: expected.writes,
    commands: expected.commands,
  });
  expect(one).toMatchObject(expected);
});

test("skills come with their files, and rules keep when they apply", () => {
  const { ir, one, diagnostics } = imported({
    ".claude/agents/one.md": agent("skills: [PDF, ghost]"),
    ".claude/skills/pdf/SKILL.md": agent("name: pdf\ncontext: fork"),
    ".claude/skills/pdf/notes/forms.md": "Forms.",
    ".claude/rules/plain.md": "Always.",
    ".claude/commands/go.md": "Go.",
    ".cursor/rules/bare.mdc": "---\ndescription:\nglobs: *.ts, src/**/*.{js,jsx}\nalwaysApply: false\n---\nTyped.",
    ".cursor/rules/always.mdc": "---\nglobs: *.ts\nalwaysApply: true\n---\nAlways.",
    ".cursor/rules/asked.mdc": "---\ndescription: For releases.\nglobs:\nalwaysApply: false\n---\nAsked.",
    ".github/instructions/py.instructions.md": "---\napplyTo: '**/*.py'\n---\nPython.",
    "docs/guide.md": "No agent.",
  });
  expect(Object.fromEntries(ir.rules.map(({ name, globs }) => [name, globs]))).toEqual({
    always: [],
    bare: ["*.ts", "src/**/*.{js,jsx}"],
    plain: [],
    py: ["**/*.py"],
  });
  expect(ir.skills).toMatchObject([
    { name: "asked", body: "Asked." },
    { name: "pdf", files: [{ path: "notes/forms.md" }] },
  ]);
  expect([one.skills, ir.commands.map(({ name }) => name)]).toEqual([["pdf"], ["go"]]);
  expect(diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining("`ghost`"),
    expect.stringContaining("`context`"),
  ]);
});

test("a project's own files are taken over without --force, and clean brings them back", async () => {
  const files = {
    ".claude/agents/one.md": agent("tools: Read"),
    ".claude/agents/team/Other File.md": agent("name: two"),
    ".claude/agents/broken.md": agent("tools: [Read"),
    ".claude/skills/pdf/SKILL.md": agent("name: pdf"),
    ".claude/skills/pdf/forms.md": "Forms.",
  };
  const { project, targets } = imported(files, ".claude/agents");
  expect(targets).toEqual(["claude-code"]);
  expect(Object.keys(project.build().tree(".claude/agents"))).toEqual(["broken.md", "one.md", "two.md"]);
  expect((await project.command("build", "--check")).ok).toBe(true);
  await project.command("clean");
  expect(
    Object.keys(project.tree(".claude")).map((path) => [`.claude/${path}`, project.read(`.claude/${path}`)]),
  ).toEqual(Object.entries(files).sort());
  expect((await project.write(".claude/agents/one.md", agent("tools: Bash")).command("build")).error.code).toBe(
    "output-foreign",
  );
});

test("roles with JSON front matter keep their tree, aliases and headings", () => {
  const headings = ["身份与记忆", "核心使命", "关键规则", "交付物", "工作流"]
    .map((heading) => `## ${heading}\n文字\n`)
    .join("");
  const member = (id, fields) =>
    `---\n${JSON.stringify({ agent_id: id, name: `${id}官`, agent_type: "sub", description: "负责: 一些事", sort_order: 1, ...fields }, null, 2)}\n---\n${headings}`;
  const { ir, diagnostics } = imported({
    "agents/a.md": member("chief", { agent_type: "main", parent_agent_id: null, aliases: ["老板"] }),
    "agents/b.md": member("ops", { parent_agent_id: "老板", aliases: ["ops", "运营"] }),
    "agents/c.md": member("qa", { parent_agent_id: "运营" }),
    "agents/d.md": member("loop", { parent_agent_id: "loop" }),
  });
  expect([ir.lead, ir.sections.length]).toEqual(["chief", 5]);
  expect(ir.roles).toMatchObject([
    { name: "chief" },
    { name: "loop", reportsTo: "chief" },
    { name: "ops", title: "ops官", description: "负责: 一些事 (运营)" },
    { name: "qa", reportsTo: "ops" },
  ]);
  expect(diagnostics).toMatchObject([{ code: "import-dropped", file: "agents/d.md" }]);
});

describe("a workflow of nodes and edges", () => {
  const graph = (nodes, edges, trigger = undefined) =>
    stringify({
      workflow: {
        name: "flow",
        nodes,
        edges: edges.map(([from, to, condition]) => ({ from, to, condition })),
        entry: Object.keys(nodes)[0],
        exit: "END",
      },
      trigger,
    });
  const RESTOCK = graph(
    {
      "count-all": { type: "skill", skill: "count", input: { shop: "$workflow.input.shop" } },
      note: { type: "skill", skill: "note" },
      low: { type: "condition", expression: "$count-all.output.units < 20" },
      order: { type: "skill", skill: "order", input: { stock: "$count-all.output" } },
    },
    [
      ["count-all", "low"],
      ["low", "order", true],
      ["low", "note", false],
      ["order", "END"],
      ["note", "END"],
    ],
    { type: "tick", schedule: "07:30" },
  );

  test.each([
    [19.5, { order: "ready" }],
    [20, { note: "ready", order: "skipped" }],
  ])("takes the same branch for %d", async (units, expected) => {
    const { project, ir } = imported({ "in/flow.yml": RESTOCK, "in/skills/count/SKILL.md": agent("") }, "in");
    expect(ir.workflows).toMatchObject([{ triggers: [{ at: "07:30" }], steps: [{ skill: "count" }, {}, {}, {}] }]);
    await project.build().command("task", "create", "--workflow", "flow", "--input", '{"shop":"a"}');
    const { task } = await project.command(
      "step",
      "submit",
      "T001",
      "--step",
      "count_all",
      "--summary",
      "x",
      "--output",
      JSON.stringify({ units }),
    );
    expect(phases(task)).toMatchObject(expected);
  });

  test("keeps loops and parallel nodes, and is named and left out if its meaning would change", () => {
    const nodes = {
      all: { type: "loop", items: "$workflow.input.files", skill: "read", input: { file: "$item" } },
      both: { type: "parallel", nodes: ["a", "b"] },
      a: { skill: "a" },
      b: { skill: "b" },
    };
    const { ir, diagnostics } = imported(
      { "in/good.yaml": graph(nodes, [["all", "both"]]), "in/odd.yaml": graph({ a: { type: "magic" } }, []) },
      "in",
    );
    expect(ir.workflows).toMatchObject([
      { input: { files: { type: "array" } }, steps: [{ kind: "each" }, { kind: "parallel", children: { length: 2 } }] },
    ]);
    expect(diagnostics).toContainEqual(expect.objectContaining({ code: "import-skipped", file: "in/odd.yaml" }));
  });
});

test("a round trip through any host widens no limit, and changes no body", () => {
  const FOLDERS = {
    "claude-code": ".claude",
    cursor: ".cursor",
    codex: ".codex",
    opencode: ".opencode",
    "gemini-cli": ".gemini",
    copilot: ".github",
    "qwen-code": ".qwen",
  };
  const limits = fc.record(
    {
      tools: fc.subarray(["read", "write", "shell", "web", "mcp:db", "mcp:docs/search"]),
      writes: fc.subarray(["docs/**", "*.md", "!docs/secret/**"]),
      commands: fc.subarray(["git log", "npm test"]),
    },
    { requiredKeys: [] },
  );
  const property = fc.property(
    fc.constantFrom(...Object.keys(FOLDERS)),
    limits,
    fc.boolean(),
    (target, given, isCopied) => {
      const has = (tool) => given.tools?.includes(tool) ?? true;
      const before = {
        ...given,
        writes: has("write") ? given.writes : undefined,
        commands: has("shell") ? given.commands : undefined,
      };
      const body = `Keep \${name} and {{ x }}.\n`;
      const source = new Project("minimal", { "team/roles/one.md": role(before) + body });
      build(source.root, { targets: [target] });
      // A copy of the host's folder alone has no policy beside it.
      const files = Object.fromEntries(
        Object.keys(source.tree(FOLDERS[target])).map((path) => [
          `${FOLDERS[target]}/${path}`,
          source.read(`${FOLDERS[target]}/${path}`),
        ]),
      );
      const { one, project, ir } = isCopied ? imported(files) : imported({}, source.path(FOLDERS[target]));
      expect([one.body, ir.skills, ir.rules]).toEqual([body, [], []]);
      if (!isCopied)
        expect(
          build(project.root, { targets: [target] }).diagnostics.filter(({ severity }) => severity === "error"),
        ).toEqual([]);
      const expressed = isCopied && target === "claude-code" ? ["tools"] : ["tools", "writes", "commands"];
      for (const key of expressed.filter((each) => before[each])) {
        const isMoot = key !== "tools" && one.tools?.includes(key === "writes" ? "write" : "shell") === false;
        const meant =
          key === "writes" && before.writes.join() === "!docs/secret/**" ? ["**", ...before.writes] : before[key];
        if (!isMoot) expect(meant).toEqual(expect.arrayContaining(one[key] ?? ["everything"]));
      }
      if (one.writes && before.writes?.includes("!docs/secret/**")) expect(one.writes).toContain("!docs/secret/**");
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a reader's built file, copied without its policy, gains no shell", () => {
  const built = new Project("minimal").build().read(".claude/agents/checker.md").replace("name: checker", "name: one");
  expect(built).toContain("Bash");
  expect(imported({ ".claude/agents/one.md": built }).one.tools).toEqual(["read"]);
});
