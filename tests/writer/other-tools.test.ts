/** The real ESLint, Prettier and Biome, and git, in a built repository. */
import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { expect, test } from "vitest";
import { build, clean } from "../../index.ts";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { ALL_TARGETS, builtProject, Project, REPO, run } from "../support/project.ts";

const codes = ({ diagnostics }) => diagnostics.map(({ code, file }) => `${code} ${file}`);
const tool = (project, name, ...args) => run(join(REPO, "node_modules/.bin", name), args, project.root);
const changed = (project) => project.git("diff", "--name-only").split("\n").filter(Boolean);
const built = (files = {}) =>
  builtProject("ship", { ...ALL_TARGETS, "AGENTS.md": "# Mine\n", "a.js": "var a  = b\n", ...files }).commit();

test("ESLint finds the user's faults and none in what was built", () => {
  const rules = { "no-undef": "error", "no-var": "error", "no-unused-vars": "error", curly: "error" };
  const project = built({ "eslint.config.mjs": `export default [{ rules: ${JSON.stringify(rules)} }];` });
  const results = JSON.parse(tool(project, "eslint", "--format", "json", ".").stdout);
  expect(results.map(({ filePath }) => filePath)).toContain(project.path(".rolepack/shim.cjs"));
  expect(results.flatMap(({ filePath, messages }) => (messages.length > 0 ? filePath : []))).toEqual([
    project.path("a.js"),
  ]);
});

test("Prettier formats the user's files and none that was built", () => {
  const project = built({ ".prettierignore": "dist\n", ".claude/agents/mine.md": "*  Mine\n" });
  expect(tool(project, "prettier", "--write", ".").status).toBe(0);
  expect(changed(project)).toEqual([".claude/agents/mine.md", "a.js"]);
  expect(codes(build(project.root))).toEqual([]);
  clean(project.root);
  expect(project.read(".prettierignore")).toBe("dist\n");
});

test("Prettier skips what no agent could format during a task: the pack, the config and a reviewed plan", () => {
  const untidy = "*  One\n";
  const project = built({ "plans/a.md": untidy, "docs/a.md": untidy, "team/notes.md": untidy });
  project.edit("rolepack.config.yaml", "pack: ", "pack:   ");
  expect(tool(project, "prettier", "--list-different", ".").stdout).toBe("a.js\ndocs/a.md\n");
  // A planner with a shell can run the formatter before its plan is frozen.
  project.edit("team/roles/planner.md", "write]", "write, shell]").build();
  expect(tool(project, "prettier", "--list-different", "plans").stdout).toBe("plans/a.md\n");
});

test("Biome leaves the build and the pack's front matter alone, and its config stays the agents' to edit", () => {
  const config = '{\n\t"formatter": { "indentStyle": "tab" }\n}\n';
  const project = built({ "biome.json": config, "a.js": "export const a  = 1\n" });
  const roles = project.tree("team/roles");
  expect(tool(project, "biome", "check", "--write", ".").status).toBe(0);
  const withBlocks = ["AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"];
  expect(changed(project).filter((path) => !withBlocks.includes(path))).toEqual(["a.js"]);
  expect(project.tree("team/roles")).toEqual(roles);
  expect(codes(build(project.root, { check: true }))).toEqual([]);
  const write = (path) =>
    codeIn(
      claudeHook(project, "PreToolUse.main-bash", {
        tool_name: "Write",
        tool_input: { file_path: project.path(path) },
      }),
    );
  expect([write("biome.json"), write(".mcp.json")]).toEqual(["allowed", "protected-file"]);
  clean(project.root);
  expect(project.read("biome.json")).toBe(config);
});

test("a formatter that is told to ignore nothing costs one build, and no --force", () => {
  const project = built();
  const paths = ["AGENTS.md", ".claude", ".github", ".mcp.json", ".rolepack/*.json", ".rolepack/schemas"];
  expect(tool(project, "prettier", "--write", "--use-tabs", "--ignore-path", "none", ...paths).status).toBe(0);
  expect(changed(project)).toEqual(
    expect.arrayContaining([".rolepack/manifest.json", ".github/hooks/rolepack.json", ".mcp.json"]),
  );
  expect(codes(build(project.root))).toEqual([]);
  expect(project.read(".github/hooks/rolepack.json")).toContain("\t");
  project.edit("team/roles/planner.md", "plans/**", "plans/*.md");
  expect(codes(build(project.root))).toEqual([]);
  expect(project.read(".rolepack/policy.json")).not.toContain("plans/**");
});

const MINE = '[mcp_servers.mine]\ncommand = "mine"\n';

test.each([
  ["drops the comments", (text) => stringify(parse(text + MINE))],
  ["drops one mark", (text) => text.replace(/# rolepack:end\n/, MINE)],
  ["adds a table before the closing mark", (text) => text.replace("# rolepack:end", `${MINE}$&`)],
  ["indents it", (text) => text.replace(/^\w/gm, "  $&") + MINE],
])("when another tool rewrites the TOML file and %s, build and clean keep the user's tables", (_what, rewrite) => {
  const project = built({ ".codex/config.toml": 'model = "x"\n' }).edit(".codex/config.toml", /.*/s, rewrite);
  const rewritten = project.read(".codex/config.toml");
  expect(codes(build(project.root))).toEqual([]);
  expect(parse(project.read(".codex/config.toml"))).toEqual(parse(rewritten));
  expect(build(project.root).changes).toEqual([]);
  project.write(".codex/config.toml", rewritten);
  expect(codes(clean(project.root))).toEqual([]);
  expect(parse(project.read(".codex/config.toml"))).toEqual({ model: "x", ...parse(MINE) });
});

test("an edit to rolepack's table is still an edit once the comments are gone", () => {
  const project = built().edit(".codex/config.toml", /.*/s, (text) =>
    stringify(parse(text)).replace('"approve"', '"prompt"'),
  );
  expect(codes(build(project.root))).toEqual(["output-entry .codex/config.toml"]);
});

test.each([
  ["rewraps it", (text) => text.replace(/(?<=[a-z,])\n(?=[a-z])/g, " ").replace(/^- /gm, "* ")],
  ["drops its comments", (text) => text.replace(/<!--.*?-->\n/g, "")],
])("when another tool %s, the Markdown block is still replaced and never doubled", (_what, rewrite) => {
  const project = built().edit("AGENTS.md", /.*/s, (text) => `${rewrite(text)}\nAfter.\n`);
  project.edit("team/workflows/ship.yaml", "Plan, review", "Plan, inspect");
  expect(codes(build(project.root))).toEqual([]);
  expect(project.read("AGENTS.md").match(/Plan, (?:review|inspect)/g)).toEqual(["Plan, inspect"]);
  clean(project.root);
  expect(project.read("AGENTS.md")).toMatch(/^# Mine\s+After\.\n$/);
});

test("a pull request collapses generated files, and not the policy, the pack or the user's own", () => {
  const project = built({ ".claude/agents/mine.md": "Mine." });
  const isCollapsed = (path) => project.git("check-attr", "linguist-generated", path).trim().endsWith(": set");
  const generated = [
    ".rolepack/shim.cjs",
    ".rolepack/parts/shell.cjs",
    ".rolepack/manifest.json",
    ".claude/agents/planner.md",
  ];
  const shown = [
    ".rolepack/policy.json",
    "team/roles/planner.md",
    ".claude/agents/mine.md",
    ".claude/settings.json",
    "AGENTS.md",
  ];
  expect([...generated, ...shown].filter(isCollapsed)).toEqual(generated);
});

test("`git add -A` leaves out the personal settings, and a build says if they were committed before", () => {
  const project = built();
  expect(project.has(".claude/settings.local.json")).toBe(true);
  expect(project.git("ls-files")).not.toContain("local.json");
  expect(codes(build(project.root))).toEqual([]);
  project.git("add", "-f", ".claude/settings.local.json");
  expect(codes(build(project.root))).toEqual(["output-personal .claude/settings.local.json"]);
});

test("a build says what git ignores of it, unless the team commits no build at all", () => {
  const project = built({ ".gitignore": ".mcp.json\n.cursor/agents/\n" });
  expect(codes(build(project.root))).toEqual([
    expect.stringMatching(/^output-ignored \.cursor\/agents\//),
    "output-ignored .mcp.json",
  ]);
  expect(project.text("build")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Git ignores this built file"),
  });
  expect(codes(build(built({ ".gitignore": ".mcp.json\n.rolepack/\n" }).root))).toEqual([]);
});

test("task receipts can be committed, and outlive build and clean", () => {
  const receipt = ".rolepack/receipts/tasks/one.json";
  const project = built().write(receipt, "{}").build().commit();
  clean(project.root);
  expect([project.git("ls-files", receipt).trim(), project.has(receipt)]).toEqual([receipt, true]);
});

test("only the parts of the shim that the targets use are written", () => {
  const project = new Project("ship");
  const partsFor = (target) => {
    project.write("rolepack.config.yaml", `pack: ./team\ntargets: [${target}]\n`).build();
    return ["claude-code", "codex", "cursor", "opencode", "hermes", "mcp"].filter((name) =>
      project.has(`.rolepack/parts/${name}.cjs`),
    );
  };
  // Cursor also runs Claude Code's hooks.
  expect(partsFor("claude-code")).toEqual(["claude-code", "cursor", "mcp"]);
  expect(partsFor("codex")).toEqual(["codex", "mcp"]);
  expect(partsFor("opencode")).toEqual(["opencode"]);
});
