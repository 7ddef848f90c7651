/** Commands, MCP servers and rules from each host, and what an import leaves a project to enforce. */
import { describe, expect, test } from "vitest";
import { importFolder } from "../../index.ts";
import { agent, built, imported } from "../support/importing.ts";
import { Project } from "../support/project.ts";

const json = JSON.stringify;
const variable = (name) => `\${${name}}`;

test.each([
  [".claude/commands/git/Fix It.md", "Fix $ARGUMENTS.", { name: "git/fix-it", body: "Fix $ARGUMENTS." }],
  [".claude/commands/a.md", "Move $0 to $ARGUMENTS[1].", { body: "Move $1 to $2." }],
  [".claude/commands/a.md", "Move $1 to $2.", { body: "Move $1 to $2." }],
  [".claude/commands/a.md", "---\narguments: [from, to]\n---\n$from to $to", { hint: "[from] [to]", body: "$1 to $2" }],
  [".claude/commands/a.md", '```sh\ncd "$(dirname $0)"\n```', { body: '```sh\ncd "$(dirname $0)"\n```' }],
  [
    ".claude/commands/spec.plan.md",
    "---\nargument-hint: [a] [b]\nallowed-tools: Bash(git log:*), Read\nmodel: haiku\n---\nGo.",
    {
      name: "spec.plan",
      hint: "[a] [b]",
      allowedTools: ["Bash(git log:*)", "Read"],
      targets: { "claude-code": { model: "haiku" } },
    },
  ],
  [".claude/commands/task.md", "Mine.", { name: "task-2" }],
  [
    ".gemini/commands/a.toml",
    "description = 'Find.'\nprompt = 'Find {{args}} by @{docs/a.md}:!{grep -r {{args}} .}'",
    { description: "Find.", body: 'Find $ARGUMENTS by @docs/a.md: !`grep -r "$ARGUMENTS" .`' },
  ],
  [".cursor/commands/a.md", "Never !`rm x`", { body: "Never ! `rm x`" }],
  [".github/prompts/a.prompt.md", `Test \${input:file:Which?}`, { name: "a", hint: "[file]", body: "Test $ARGUMENTS" }],
  [".windsurf/workflows/a.md", "---\ndescription: Ship.\n---\nShip.", { description: "Ship." }],
  [
    "opencode.json",
    json({ command: { a: { template: "Go $1", agent: "plan" } } }),
    { targets: { opencode: { agent: "plan" } } },
  ],
])("the command %s with %j is imported", (path, text, expected) => {
  expect(imported({ [path]: text }).ir.commands).toMatchObject([expected]);
});

test("a command means the same on its own host after a build, and reaches the others", () => {
  const text = "Move $0 to $1, for $5.50. `awk '{print $1}'` is code.\n";
  const { project } = imported({ ".claude/commands/move.md": text, ".gemini/settings.json": "{}" });
  built(project);
  expect(project.read(".claude/commands/move.md")).toMatch(
    /---\nMove \$0 to \$1, for \$5\.50\. `awk '\{print \$1\}'` is code\.\n$/,
  );
  expect(project.read(".gemini/commands/move.toml")).toContain("Move $1 to $2, for $5.50.");
});

describe("MCP servers", () => {
  const LOCAL = { name: "notes", type: "stdio", command: "npx", args: ["notes"], env: { KEY: variable("KEY") } };
  const REMOTE = {
    name: "notes",
    type: "http",
    url: "https://example.com/mcp",
    headers: { Authorization: `Bearer ${variable("KEY")}` },
  };
  const { url } = REMOTE;

  test.each([
    [".mcp.json", json({ mcpServers: { notes: { command: "npx", args: ["notes"], env: LOCAL.env } } }), LOCAL],
    [
      ".cursor/mcp.json",
      json({ mcpServers: { notes: { command: "npx notes", env: { KEY: variable("env:KEY") } } } }),
      LOCAL,
    ],
    [
      ".vscode/mcp.json",
      json({ servers: { notes: { url, headers: { Authorization: `Bearer ${variable("input:key")}` } } } }),
      REMOTE,
    ],
    [
      ".gemini/settings.json",
      json({ mcpServers: { notes: { httpUrl: url, headers: { Authorization: "Bearer $KEY" } } } }),
      REMOTE,
    ],
    [
      "opencode.jsonc",
      '// Ours.\n{ "mcp": { "notes": { "type": "local", "command": ["npx", "notes"], "environment": { "KEY": "{env:KEY}" } } } }',
      LOCAL,
    ],
    [".codex/config.toml", '[mcp_servers.notes]\ncommand = "npx"\nargs = ["notes"]\nenv_vars = ["KEY"]\n', LOCAL],
    [".codex/config.toml", `[mcp_servers.notes]\nurl = "${url}"\nbearer_token_env_var = "KEY"\n`, REMOTE],
  ])("of %s go into the config, and the build leaves the user's entry alone", (path, text, expected) => {
    const { ir, project } = imported({ [path]: text });
    expect(ir.mcp).toMatchObject([expected]);
    expect(JSON.stringify(project.tree("team"))).not.toContain("notes");
    expect(built(project)).toEqual([]);
    expect(project.read(path).match(/notes["\]]\s*[:\n]\s*[{cu]/g)).toHaveLength(1);
  });

  test("give up their secrets, which reach no other file and no output", async () => {
    const secret = "hunter2sesame";
    const servers = {
      a: {
        command: "a",
        args: [
          "--api-key",
          secret,
          `--token=${secret}`,
          `postgres://me:${secret}@db/x`,
          "--header",
          `Authorization: Bearer ${secret}`,
        ],
      },
      b: {
        command: "b",
        env: { B_PASSWORD: secret, LOG: "debug", TOKEN_FILE: "/run/token" },
        oauth: { clientSecret: secret },
      },
      c: {
        url: `https://example.com/mcp?team=1&apiKey=${secret}`,
        headers: { "X-Api-Key": secret, Accept: "text/plain" },
      },
    };
    const project = new Project(undefined, { ".cursor/mcp.json": json({ mcpServers: servers }), "CLAUDE.md": "" });
    expect((await project.commandText("import", ".", "--dry-run")).stdout).toMatch(/Set these variables.*A_API_KEY/);
    const { ir, diagnostics } = imported(project);
    expect(ir.mcp).toMatchObject([
      {
        args: [
          "--api-key",
          variable("A_API_KEY"),
          `--token=${variable("A_TOKEN")}`,
          variable("A_SECRET"),
          "--header",
          `Authorization: Bearer ${variable("A_TOKEN_2")}`,
        ],
      },
      { env: { B_PASSWORD: variable("B_PASSWORD"), LOG: "debug", TOKEN_FILE: "/run/token" } },
      { url: `https://example.com/mcp?team=1&apiKey=${variable("C_APIKEY")}`, headers: { Accept: "text/plain" } },
    ]);
    expect(built(project)).toEqual([]);
    const { ".cursor/mcp.json": _own, ...others } = project.tree();
    expect(json([others, diagnostics])).not.toContain(secret);
  });

  test("that are switched off stay off everywhere", () => {
    const { mcp, diagnostics } = imported({
      ".mcp.json": json({
        mcpServers: { a: { command: "a" }, b: { command: "b", disabled: true }, c: { command: "c" } },
      }),
      ".claude/settings.json": json({ disabledMcpjsonServers: ["a"] }),
    });
    expect([mcp, diagnostics.length]).toEqual([["c"], 2]);
  });
});

describe("a host's rules become gates", () => {
  async function decisions(project, tries) {
    const decided = [];
    for (const [flag, value] of tries)
      decided.push([flag, value, (await project.command("try", flag, value)).decision]);
    return decided;
  }

  test.each([
    [
      ".claude/settings.json",
      json({
        permissions: {
          allow: ["Bash(make:*)"],
          deny: [
            "Bash(make deploy:*)",
            "Read(./vault/**)",
            "Edit(*.lock)",
            "WebFetch(domain:example.com)",
            "mcp__db__drop",
          ],
          ask: ["Bash(npm install *)"],
        },
      }),
      [
        ["--command", "make deploy now", "deny"],
        ["--command", "npm install x", "ask"],
        ["--command", "make test", "allow"],
        ["--read", "vault/a", "deny"],
        ["--write", "web/yarn.lock", "deny"],
        ["--web", "https://example.com", "deny"],
        ["--tool", "mcp:db/drop", "deny"],
      ],
    ],
    [
      "opencode.json",
      json({
        permission: {
          bash: { "*": "ask", "make *": "allow", "make deploy*": "deny" },
          edit: { "gen/*": "deny", "gen/ok/*": "allow" },
        },
      }),
      [
        ["--command", "make test", "allow"],
        ["--command", "make deploy", "deny"],
        ["--command", "cargo build", "ask"],
        ["--write", "gen/a/b.ts", "deny"],
        ["--write", "gen/ok/b.ts", "allow"],
      ],
    ],
  ])("%s", async (path, text, tries) => {
    expect(await decisions(imported({ [path]: text }).project, tries)).toEqual(tries);
  });

  test.each([
    [
      ".cursor/cli.json",
      json({ permissions: { deny: ["Shell(rm)", "Write(//etc/**)"] } }),
      "cursor-deny",
      { commands: ["rm"], writes: ["/etc/**"] },
    ],
    [
      ".gemini/settings.json",
      json({ tools: { exclude: ["run_shell_command(rm -rf)"] } }),
      "gemini-cli-deny",
      { commands: ["rm -rf"] },
    ],
    [
      ".gemini/settings.json",
      json({ mcpServers: { db: { command: "db", includeTools: ["query"] } } }),
      "gemini-cli-deny",
      { tools: ["mcp:db", "!mcp:db/query"] },
    ],
    [
      ".gemini/policies/a.toml",
      '[[rule]]\ncommandPrefix = "make"\ndecision = "ask_user"\n',
      "gemini-cli-ask",
      { commands: ["make"] },
    ],
    [
      ".codex/rules/a.rules",
      '# prefix_rule(pattern = ["no"], decision = "prompt")\nprefix_rule(\n  pattern = ["gh", ["pr", "issue"]],\n  decision = "prompt",\n)\nprefix_rule(pattern = ["ls"])',
      "codex-ask",
      { commands: ["gh {pr,issue}"] },
    ],
  ])("%s with %j", (path, text, gate, rule) => {
    expect(imported({ [path]: text }).ir.governance.gates[gate].rules).toMatchObject([rule]);
  });

  test("and one that a gate cannot say is reported, and stays with its host", () => {
    const settings = json({ permissions: { deny: ["Bash(curl * | sh)", "Agent(Explore)", "Read(../x)"] } });
    const { gates, diagnostics, project } = imported({ ".claude/settings.json": settings });
    expect([gates, diagnostics.map(({ code }) => code)]).toEqual([[], Array(3).fill("import-host-only")]);
    built(project);
    expect(JSON.parse(project.read(".claude/settings.json")).permissions).toEqual(JSON.parse(settings).permissions);
  });
});

describe("something to enforce", () => {
  const OWN = {
    "package.json": json({ scripts: { test: "node --test" } }),
    ".claude/agents/coder.md": agent("tools: Read, Edit, Bash", "Code.\n"),
    ".claude/agents/code-reviewer.md": agent("tools: Read"),
  };

  test("without a terminal, the presets and the checks are applied, and the workflow is the next step", async () => {
    const project = new Project(undefined, OWN);
    const [, ...next] = /rolepack (import \. --review)/.exec((await project.commandText("import", ".")).stdout);
    expect((await project.command("try", "--command", "git push")).decision).toBe("ask");
    expect(built(project)).toEqual([]);
    expect(await project.command(...next[0].split(" "))).toMatchObject({ ok: true, roles: [], workflows: ["change"] });
    const { task } = await project.build().command("task", "create", "--workflow", "change", "--input", '{"goal":"x"}');
    expect(task.steps.map(({ id }) => id)).toEqual(["build", "checks", "review"]);
    expect(project.read("team/workflows/change.yaml")).toMatch(/role: coder.*role: code-reviewer/s);
    expect(project.read("rolepack.config.yaml")).toContain("test: npm test");
  });

  test("a part that no agent fits gets the starter's role, and a wrong name writes nothing", () => {
    const project = new Project(undefined, { ".claude/agents/coder.md": agent() });
    const before = project.tree();
    expect(importFolder(project.root, ".", undefined, { review: { author: "codr" } }).diagnostics).toMatchObject([
      { code: "role-unknown" },
    ]);
    expect(project.tree()).toEqual(before);
    expect(imported(project, ".", undefined, { review: {} }).review).toMatchObject({
      author: "coder",
      reviewer: "reviewer",
    });
  });

  test("init names the project's own agents as a next step, and starts from them if the starter would clash", async () => {
    const project = new Project(undefined, OWN);
    expect((await project.commandText("init")).stdout).toContain("rolepack import . --review");
    expect(imported(project, ".", undefined, { review: {} })).toMatchObject({
      roles: ["code-reviewer", "coder"],
      review: { workflow: "reviewed-change", author: "coder" },
    });
    expect(built(project)).toEqual([]);
    const clashing = new Project(undefined, { ...OWN, ".claude/agents/reviewer.md": agent("", "Mine.\n") });
    expect((await clashing.command("init")).roles).toContain("reviewer");
    expect(built(clashing)).toEqual([]);
    expect(clashing.read(".claude/agents/reviewer.md")).toContain("Mine.");
  });

  test("an import adds to a pack, keeps its comments, and finds nothing new the second time", () => {
    const project = new Project("minimal", {
      "rolepack.config.yaml": "# Ours.\npack: ./team\ntargets: [claude-code]\n",
      "team/governance.yaml": "# Careful.\npresets: { publish: deny }\n",
    });
    built(project);
    project.writeAll({
      "more/agents/writer.md": agent("tools: Read", "Another.\n"),
      "more/.claude/commands/go.md": "Go.",
      "more/.mcp.json": json({ mcpServers: { notes: { command: "notes" } } }),
      "more/.claude/settings.json": json({ permissions: { deny: ["Bash(make deploy:*)"] } }),
    });
    const before = project.read("team/roles/writer.md");
    expect(imported(project, "more")).toMatchObject({
      roles: ["writer-2"],
      commands: ["go"],
      mcp: ["notes"],
      gates: ["claude-code-deny"],
    });
    expect(project.read("team/roles/writer.md")).toBe(before);
    expect(project.read("rolepack.config.yaml") + project.read("team/governance.yaml")).toMatch(/^# Ours.*# Careful/s);
    built(project);
    const after = project.tree();
    for (const path of ["more", ".claude"]) imported(project, path);
    expect(project.tree()).toEqual(after);
  });
});
