import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { updateShared } from "../../compiler/write/shared-file.ts";
import { build, clean } from "../../index.ts";
import { builtProject, Project, scratch } from "../support/project.ts";

const codes = ({ diagnostics }) => diagnostics.map(({ code, file }) => `${code} ${file}`);
const FOREIGN_HOOK = { matcher: "Bash", hooks: [{ type: "command", command: "./lint-é.sh" }] };
const USER_FILES = {
  ".claude/settings.json": `\uFEFF{\r\n\t"model":   "opus",\r\n\t"hooks": {"PreToolUse": [${JSON.stringify(FOREIGN_HOOK)}]}\r\n}`,
  ".claude/settings.local.json": '{ "permissions": { "allow": [] }, "enabledMcpjsonServers": ["rolepack"] }\n',
  ".mcp.json": '{"mcpServers": {}}',
  ".cursor/hooks.json":
    '{\n  "version": 1,\n  // mine\n  "hooks": {\n    "stop": [{ "command": "say done" }] // too\n  }\n}\n',
  ".claude/agents/mine.md": "My agent.",
  ".cursor/rules/mine.mdc": "My rule.",
  "CLAUDE.md": "My notes.",
};

test("the user's hooks, agents and rules survive every build, and clean gives back every byte", async () => {
  const project = new Project("ship", USER_FILES);
  const before = project.tree();
  project.build().remove("team/roles/scout.md");
  project.build();
  const { hooks } = JSON.parse(project.read(".claude/settings.json").slice(1));
  expect(hooks.PreToolUse).toEqual([
    FOREIGN_HOOK,
    expect.objectContaining({ hooks: [expect.objectContaining({ onFailure: "block" })] }),
  ]);
  expect(project.read(".claude/agents/mine.md")).toBe("My agent.");
  expect((await project.command("clean")).ok).toBe(true);
  delete before["team/roles/scout.md"];
  expect(project.tree()).toEqual(before);
});

test("clean leaves no folder behind, works on a broken pack, and keeps what the user added since", async () => {
  const project = builtProject("ship").write("team/pack.yaml", "{");
  clean(project.root);
  expect(readdirSync(project.root).sort()).toEqual(["rolepack.config.yaml", "team"]);

  const used = builtProject("ship");
  await used
    .edit(".cursor/hooks.json", '"hooks": {', '"hooks": { "afterFileEdit": [{ "command": "fmt" }],')
    .command("task", "create", "--title", "Kept");
  clean(used.root);
  expect(JSON.parse(used.read(".cursor/hooks.json"))).toEqual({
    version: 1,
    hooks: { afterFileEdit: [{ command: "fmt" }] },
  });
  expect((await used.build().command("task", "list")).tasks).toMatchObject([{ title: "Kept" }]);
});

test("adding and removing entries restores any JSON text", () => {
  const entries = [
    { at: ["hooks", "Stop"], value: { command: ".rolepack/shim.cjs" }, item: true, owner: "a" },
    { at: ["servers", "rolepack"], value: { args: [1] }, owner: "a" },
  ];
  const foreign = fc.dictionary(fc.constantFrom("x", "y", "http://z"), fc.jsonValue({ maxDepth: 1 }), {
    noNullPrototype: true,
  });
  const hooks = fc.record({ Stop: fc.array(foreign, { maxLength: 2 }), Other: fc.constant([]) }, { requiredKeys: [] });
  const settings = fc.record({ a: foreign, hooks, servers: foreign, z: fc.string() }, { requiredKeys: [] });
  const property = fc.property(
    settings,
    fc.constantFrom(0, 2, 4, "\t"),
    fc.constantFrom("\n", "\r\n"),
    (value, indent, eol) => {
      const original = JSON.stringify(value, null, indent).replaceAll("\n", eol);
      const built = updateShared(original, undefined, entries);
      expect(JSON.parse(built.text).hooks.Stop.at(-1)).toEqual(entries[0].value);
      expect(updateShared(built.text, built.record, entries).text).toBe(built.text);
      expect(updateShared(built.text, built.record, []).text).toBe(original);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a rebuild with no change writes nothing", () => {
  const project = builtProject("ship");
  const inodes = () => Object.keys(project.tree()).map((path) => statSync(project.path(path)).ino);
  const before = inodes();
  expect(build(project.root).changes).toEqual([]);
  expect(inodes()).toEqual(before);
});

test("--check fails on a file that a build would delete, change or create, and writes nothing", async () => {
  const project = builtProject("minimal");
  expect((await project.command("build", "--check")).status).toBe(0);
  project.remove("team/roles/checker.md");
  project.remove(".claude/skills/task/SKILL.md");
  const before = project.tree();
  const result = await project.command("build", "--check");
  expect(result.status).toBe(1);
  expect(result.changes).toEqual(
    expect.arrayContaining([
      { path: ".claude/agents/checker.md", action: "delete" },
      { path: ".claude/skills/task/SKILL.md", action: "create" },
      { path: ".rolepack/policy.json", action: "change" },
    ]),
  );
  expect(project.tree()).toEqual(before);
});

test("a teammate's checkout is no drift: no local settings, and CRLF line ends", () => {
  const project = builtProject("ship");
  project.remove(".claude/settings.local.json");
  project.remove(".rolepack/local.json");
  for (const path of [".claude/agents/planner.md", ".claude/settings.json", ".rolepack/manifest.json"])
    project.edit(path, /\n/g, "\r\n");
  expect(codes(build(project.root, { check: true }))).toEqual([]);
  expect(build(project.root).changes.map(({ path }) => path)).toEqual([
    ".claude/settings.local.json",
    ".rolepack/local.json",
  ]);
});

test("a file in the way stops the build before its first write, and --force backs it up", () => {
  const project = new Project("ship", { ".cursor/agents/planner.md": "Mine." });
  const before = project.tree();
  expect(codes(build(project.root))).toEqual(["output-foreign .cursor/agents/planner.md"]);
  expect(project.tree()).toEqual(before);
  project.build({ force: true });
  expect(Object.values(project.tree(".rolepack/backups"))).toEqual(["Mine."]);
});

test("an edited file or hook is neither overwritten, pruned nor cleaned without --force", () => {
  const project = builtProject("minimal");
  project
    .edit(".claude/agents/checker.md", "Check.", "Check twice.")
    .edit(".claude/settings.json", '"timeout": 30', '"timeout": 5');
  project.remove("team/roles/checker.md");
  const expected = ["output-edited .claude/agents/checker.md", "output-entry .claude/settings.json"];
  expect(codes(build(project.root))).toEqual(expected);
  expect(codes(clean(project.root))).toEqual(expected);
  expect(codes(build(project.root, { force: true }))).toEqual([]);
  expect(parse(project.read(".claude/settings.json")).hooks.PreToolUse).toHaveLength(1);
});

test("--target leaves the other targets' files, and a target dropped from the config is pruned", () => {
  const project = builtProject("ship");
  const others = [project.tree(".claude"), project.tree(".rolepack/openclaw")];
  project.edit("team/roles/scout.md", "You search", "You look through").build({ targets: ["cursor"] });
  expect(project.read(".cursor/agents/scout.md")).toContain("You look through");
  expect([project.tree(".claude"), project.tree(".rolepack/openclaw")]).toEqual(others);
  project.write("rolepack.config.yaml", "pack: ./team\ntargets: [cursor]\n").build();
  expect([".claude", ".mcp.json", ".rolepack/openclaw", ".cursor"].map((path) => project.has(path))).toEqual([
    false,
    false,
    false,
    true,
  ]);
});

test("two targets that share a folder through a link do not erase each other", () => {
  const project = new Project("minimal", {
    "team/skills/s/SKILL.md": "---\ndescription: A skill.\n---\nDo it.\n",
    ".claude/skills/.keep": "",
  });
  project.link(".cursor/skills", "../.claude/skills");
  project.write("rolepack.config.yaml", "pack: ./team\ntargets: [claude-code, cursor]\n").build();
  project.write("rolepack.config.yaml", "pack: ./team\ntargets: [claude-code]\n").build();
  expect(project.read(".claude/skills/s/SKILL.md")).toContain("Do it.");

  project.link(".cursor/agents", "../.claude/agents");
  expect(codes(build(project.root, { targets: ["claude-code", "cursor"] }))).toContain(
    "output-blocked .cursor/agents/writer.md",
  );
});

test.each([
  [".claude", ""],
  [".rolepack", ""],
  [".claude/agents/writer.md", "dangling.md"],
  [".mcp.json", "deep/dangling.json"],
])("nothing is written through the link %s, even with --force", (link, target) => {
  const outside = scratch();
  const project = new Project("minimal");
  project.link(link, join(outside, target));
  expect(build(project.root, { force: true }).diagnostics[0].code).toBe("output-blocked");
  expect(readdirSync(outside)).toEqual([]);
});

test("a manifest cannot have a file outside the project deleted", () => {
  const project = builtProject("minimal");
  project.write("../victim.md", project.read(".claude/agents/writer.md"));
  project.edit(".rolepack/manifest.json", ".claude/agents/writer.md", "../victim.md");
  expect(codes(clean(project.root, { force: true }))).toEqual(["output-blocked ../victim.md"]);
  expect(project.has("../victim.md")).toBe(true);
});

test("a build that lost its manifest takes its own files back", () => {
  const project = builtProject("ship");
  project.remove(".rolepack/manifest.json");
  expect(build(project.root).changes).toEqual([{ path: ".rolepack/manifest.json", action: "create" }]);
});

test("the caches of an older version change no answer, and a build removes them however damaged they are", () => {
  const project = builtProject("minimal");
  const built = project.tree();
  const cache = ".rolepack/cache/shell-9f4bbf7c4114-11.3.244.8-node.38.bin";
  const local = JSON.parse(project.read(".rolepack/local.json"));
  project.writeAll({
    [cache]: Buffer.alloc(4096),
    ".rolepack/state/built.json": "{}",
    ".rolepack/local.json": JSON.stringify({ ...local, files: { [cache]: { hash: "0", owners: ["shim"] } } }),
  });
  expect(codes(build(project.root, { check: true }))).toEqual([]);
  expect(codes(build(project.root))).toEqual([]);
  expect(project.tree()).toEqual(built);
});

test("personal settings with the hooks of an older build are named by doctor, and renewed by a build", async () => {
  const project = builtProject("minimal");
  const current = project.read(".claude/settings.local.json");
  project.edit(".claude/settings.local.json", /const p=/g, "var p=").remove(".rolepack/local.json");
  expect((await project.commandText("doctor")).stdout).toContain("are from another build");
  expect(codes(build(project.root))).toEqual([]);
  expect(JSON.parse(project.read(".claude/settings.local.json"))).toEqual(JSON.parse(current));
  expect((await project.commandText("doctor")).stdout).not.toContain("are from another build");
});
