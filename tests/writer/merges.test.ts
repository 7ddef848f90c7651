import { expect, test } from "vitest";
import { build, clean } from "../../index.ts";
import { ALL_TARGETS, Project } from "../support/project.ts";
import { role } from "../support/team.ts";

const codes = ({ diagnostics }) => diagnostics.map(({ code, file }) => `${code} ${file}`);
const builtFiles = (project) =>
  Object.entries(project.tree()).filter(([path]) => !path.startsWith(".rolepack/backups/"));
const adding = (name) => (project) => project.write(`team/roles/${name}.md`, role({}) + name);

/** Makes each change on a branch of its own, builds and commits it, and merges the two. */
function merged(ours, theirs, { style = "merge", files = ALL_TARGETS } = {}) {
  const project = new Project("minimal", { "AGENTS.md": "Mine.\n", "biome.json": "{}\n", ...files });
  const commit = (change) => {
    change(project);
    expect(codes(build(project.root))).toEqual([]);
    project.commit();
  };
  commit(() => {});
  project.git("checkout", "-qb", "theirs");
  commit(theirs);
  project.git("checkout", "-q", "-");
  commit(ours);
  expect(() => project.git("-c", `merge.conflictStyle=${style}`, "merge", "theirs")).toThrow();
  return project;
}

function expectMended(project) {
  expect(codes(build(project.root))).toEqual([]);
  const mended = builtFiles(project);
  expect(codes(clean(project.root))).toEqual([]);
  expect(codes(build(project.root))).toEqual([]);
  expect(mended).toEqual(builtFiles(project));
}

test.each(["merge", "diff3"])("two teammates each add a role, and a build mends the merge (%s)", (style) => {
  const project = merged(adding("editor"), adding("enricher"), { style });
  expect(project.read(".rolepack/manifest.json")).toContain("<<<<<<<");
  expect(build(project.root, { check: true }).diagnostics).not.toEqual([]);
  expectMended(project);
  expect([project.has(".claude/agents/editor.md"), project.has(".codex/agents/enricher.toml")]).toEqual([true, true]);
  expect(project.read("AGENTS.md")).toMatch(/^Mine\.\n/);
});

test.each(["--ours", "--theirs"])("a build mends the merge after the manifest was resolved with %s", (side) => {
  const project = merged(adding("editor"), adding("enricher"));
  project.git("checkout", side, ".rolepack/manifest.json");
  expectMended(project);
});

test("a file that git merged cleanly, and a role that one side removed, are mended too", () => {
  const lead = (project, from, to) => project.edit("team/roles/lead.md", from, to);
  const files = {
    ...ALL_TARGETS,
    "team/roles/lead.md": `${role({})}First.\n\n1\n2\n3\n\nLast.\n`,
    "team/roles/old.md": role({}),
  };
  const project = merged(
    (each) => lead(each, "First", "Start").remove("team/roles/old.md"),
    (each) => lead(each, "Last", "End"),
    { files },
  );
  lead(project, "2", "Two");
  expectMended(project);
  expect(project.has(".claude/agents/old.md")).toBe(false);
});

test("a hand edit that the merge did not make still stops the build", () => {
  const project = merged(adding("editor"), adding("enricher")).edit(".claude/skills/task/SKILL.md", /$/, "Mine.");
  expect(codes(build(project.root))).toEqual(["output-edited .claude/skills/task/SKILL.md"]);
});

const hunk = (ours, theirs) => `<<<<<<< HEAD\n${ours}\n=======\n${theirs}\n>>>>>>> other\n`;

test("a conflict among rolepack's entries is mended, and one in the user's settings is theirs even with --force", () => {
  const project = new Project("ship", ALL_TARGETS).build();
  const [settings, manifest, config] = [".claude/settings.json", ".rolepack/manifest.json", ".codex/config.toml"].map(
    (path) => project.read(path),
  );
  const older = (text) => text.replaceAll('"timeout": 30', '"timeout": 9').replaceAll('"timeout":30', '"timeout":9');
  project.writeAll({
    ".claude/settings.json": hunk(older(settings), settings),
    ".rolepack/manifest.json": hunk(older(manifest), manifest),
  });
  expect(codes(build(project.root))).toEqual([]);
  expect(JSON.parse(project.read(".claude/settings.json"))).toEqual(JSON.parse(settings));

  project.write(".claude/settings.json", settings.replace("{\n", `{\n${hunk('"model": "a",', '"model": "b",')}`));
  project.write(".codex/config.toml", hunk('model = "a"', 'model = "b"') + config);
  project.edit("AGENTS.md", /^/, hunk("A", "B"));
  const before = project.tree();
  expect(codes(build(project.root, { force: true }))).toEqual([
    "output-conflict .claude/settings.json",
    "output-conflict .codex/config.toml",
  ]);
  expect(project.tree()).toEqual(before);
});

test("--force gets past a manifest that cannot be read at all", () => {
  const project = new Project("minimal").build().write(".rolepack/manifest.json", "{ broken");
  expect(codes(build(project.root))).toEqual(["manifest-invalid .rolepack/manifest.json"]);
  expect(codes(build(project.root, { force: true }))).toEqual([]);
  expect(codes(build(project.root, { check: true }))).toEqual([]);
});
