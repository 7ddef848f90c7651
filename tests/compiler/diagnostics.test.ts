import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LINT_RULES, MESSAGES } from "../../compiler/diagnostics/messages.ts";
import { build, compile, formatDiagnostic, importFolder, init, lint, plugin } from "../../index.ts";
import { BIN, FIXTURES, Project, run } from "../support/project.ts";

const CASES = join(FIXTURES, "diagnostics");
const folders = readdirSync(CASES);

// Each folder is laid over the minimal project, and holds the exact report. `vitest -u` refreshes them.
test.each(folders)("%s", async (code) => {
  const project = new Project("minimal");
  cpSync(join(CASES, code), project.root, { recursive: true });
  const before = project.tree();
  const { diagnostics } = LINT_RULES.includes(code) ? await lint(project.root) : build(project.root);
  expect(new Set(diagnostics.map((each) => each.code))).toEqual(new Set([code]));
  await expect(`${diagnostics.map(formatDiagnostic).join("\n\n")}\n`).toMatchFileSnapshot(
    join(CASES, code, "expected.txt"),
  );
  if (MESSAGES[code].severity === "error") expect(project.tree()).toEqual(before);
});

const agent = (fields) => `---\ndescription: An agent.\n${fields}---\nBody\n`;
const imported = (files) => importFolder(new Project(undefined, files).root, "in");

/** Codes that need more than files lying in a folder. */
const PROVOKED = {
  "config-missing": () => compile(new Project().root),
  "config-executable": () => compile(new Project(undefined, { "rolepack.config.js": "process.exit(7)" }).root),
  "file-outside-pack"() {
    const project = new Project("minimal", { "secret.md": agent("") });
    project.link("team/roles/spy.md", project.path("secret.md"));
    return compile(project.root);
  },
  "rule-unenforced": () => build(new Project("minimal").root, { targets: ["cursor"], strict: true }),
  "output-edited": () => build(new Project("minimal").build().write(".claude/agents/writer.md", "Mine now.").root),
  "output-conflict": () =>
    build(new Project("minimal", { ".mcp.json": '<<<<<<< a\n{ "a": 1 }\n=======\n{}\n>>>>>>> b\n' }).root),
  "output-ignored": () => build(new Project("minimal", { ".gitignore": ".mcp.json" }).commit().root),
  "output-personal": () => build(new Project("minimal", { ".claude/settings.local.json": "{}" }).commit().root),
  "folder-missing": () => compile(new Project().path("nowhere")),
  "disk-failed": () => build(new Project("minimal", { ".rolepack/manifest.json/file": "" }).root),
  "output-stale": () => build(new Project("minimal").root, { check: true }),
  "install-blocked"() {
    const project = new Project("minimal", { "home/.openclaw/openclaw.json": "{" }).build({ targets: ["openclaw"] });
    return run(BIN, ["install", "openclaw", "--json"], project.root, { HOME: project.path("home") });
  },
  // Neither is kept as a file: one is large, and the other would alarm a secret scanner.
  "size-over-cap": () =>
    compile(
      new Project("minimal", {
        "rolepack.config.yaml": "pack: ./team\ntargets: [copilot]\n",
        "team/roles/writer.md": agent("") + "word ".repeat(7000),
      }).root,
    ),
  "secret-pasted": () =>
    lint(new Project("minimal", { "team/roles/writer.md": `${agent("")}ghp_${"aB3".repeat(12)}` }).root),
  "plugin-stale": () => plugin(new Project("minimal").root, "out", { check: true }),
  "scaffold-exists": () => init(new Project("minimal").root),
  "import-empty": () => imported({ "in/README.md": "Nothing here." }),
  "import-skipped": () => imported({ "in/a.md": agent(""), "in/b.md": "Notes." }),
  "import-invalid": () => imported({ "in/a.md": agent(""), "in/b.toml": "developer_instructions = 1" }),
  "import-foreign-pack": () =>
    imported({ "in/a.md": agent(""), "rolepack.config.yaml": "pack: starter\ntargets: [claude-code]\n" }),
  "import-secret": () =>
    imported({ "in/.mcp.json": '{ "mcpServers": { "a": { "command": "a", "env": { "TOKEN": "sesame" } } } }' }),
  "output-kept"() {
    const project = new Project(undefined, { ".claude/agents/a.md": agent("") });
    project.link("a.md", ".claude/agents/a.md");
    importFolder(project.root, ".claude");
    return build(project.root);
  },
  "mcp-own-entry": () =>
    build(
      new Project("minimal", {
        "rolepack.config.yaml": "pack: ./team\ntargets: [claude-code]\nmcp: { a: { command: a } }\n",
        ".mcp.json": '{ "mcpServers": { "a": { "command": "b" } } }',
      }).root,
    ),
  "import-renamed": () => imported({ "in/a.md": agent("name: x\n"), "in/b.md": agent("name: X\n") }),
  "import-host-only": () => imported({ "in/a.md": agent("hooks: { PreToolUse: [] }\n") }),
  "import-dropped": () => imported({ "in/a.md": agent("tools: Read, Teleport\n") }),
};

test.each(Object.entries(PROVOKED))("%s", async (code, provoke) => {
  expect(new Set((await provoke()).diagnostics.map((each) => each.code))).toEqual(new Set([code]));
});

test("every code has a case", () => {
  expect([...folders, ...Object.keys(PROVOKED)].sort()).toEqual(Object.keys(MESSAGES).sort());
});

test("errors of every phase come in one run", () => {
  const project = new Project("ship")
    .edit("team/roles/scout.md", "tools:", "tool:")
    .edit("team/roles/builder.md", "shell]", "shell")
    .edit("team/workflows/ship.yaml", "role: reviewer", "role: planner")
    .edit("team/workflows/ship.yaml", "onFail: build", "onFail: bild")
    .edit("team/workflows/survey.yaml", "s.score", "s.scor");
  const { status, ok, diagnostics } = project.cli("build");
  expect([status, ok]).toEqual([1, false]);
  expect(diagnostics.map(({ code, file, line }) => `${file}:${line} ${code}`)).toEqual([
    "team/roles/builder.md:4 syntax-invalid",
    "team/roles/scout.md:4 key-unknown",
    "team/workflows/ship.yaml:10 self-review",
    "team/workflows/ship.yaml:17 step-unknown",
    "team/workflows/survey.yaml:21 expression-invalid",
  ]);
});
