import { join } from "node:path";
import { pathToFileURL } from "node:url";
import fastGlob from "fast-glob";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { build, compile, explain } from "../../index.ts";
import { ALL_TARGETS, FIXTURES, Project, STEP_TOOLS } from "../support/project.ts";

const EXPECTED = join(FIXTURES, "ship-built");
/** The bundled shim, what hashes it, roles that show nothing new, and long lists of tools that `function-calling.test.ts` checks. */
const NOT_COMPARED =
  /^(?:team\/|rolepack\.config|\.claude\/settings\.local|\.rolepack\/(?:parts|schemas|shim|NOTICES|manifest|local|(?:hermes|generic\/roles|openclaw\/workspaces)\/(?!lead|planner|\.)|function-calling\/(?:openai-r|anth|gem)))/;

test("the reference project builds to the committed files", async () => {
  const project = new Project("ship", ALL_TARGETS).build();
  const paths = Object.keys(project.tree()).filter((path) => !NOT_COMPARED.test(path));
  // Without their leading dots, so that no host takes the copies for this repository's own settings.
  const stored = (path) => path.replace(/(^|\/)\./g, "$1_");
  for (const path of paths) await expect(project.read(path)).toMatchFileSnapshot(join(EXPECTED, stored(path)));
  const kept = fastGlob.sync("**", { cwd: EXPECTED });
  expect(kept.filter((path) => !paths.map(stored).includes(path))).toEqual([]);
});

test("two builds in different places give the same bytes", () => {
  const [one, two] = ["project", "else where"].map((name) => new Project("ship", ALL_TARGETS, name).build());
  expect(one.tree()).toEqual(two.tree());
  expect(Object.values(one.tree()).join("")).not.toContain(one.root);
});

const AWKWARD = "\nA \u0004 b ''' c \"\"\" {{ x }} {{#if y}} $1 $& `z` </script>\n---\nname: other\n---\n架构\n";
const DESCRIPTION = 'Says: "no" --- # yes\n---\ntools: Bash {{ x }} \u0004 \u0085';

test("awkward text reaches every host unchanged, in files that still parse", async () => {
  const project = new Project("ship", {
    ...ALL_TARGETS,
    "team/roles/odd.md": `---\ndescription: ${JSON.stringify(DESCRIPTION)}\ntools: [read]\n---\n${AWKWARD}`,
    "team/roles/lead.md": `---\ndescription: Leads.\n---\n${AWKWARD}`,
  }).build();
  const fenced = [
    ".gemini/agents/odd.md",
    ".qwen/agents/odd.md",
    ".github/agents/odd.agent.md",
    ".opencode/agents/odd.md",
    ".devin/agents/odd/AGENT.md",
  ];
  const prompts = [
    ".claude/agents/odd.md",
    ".cursor/agents/odd.md",
    ".rolepack/openclaw/workspaces/odd/AGENTS.md",
    ".rolepack/function-calling/prompts/odd.md",
    ".rolepack/hermes/odd/SOUL.md",
    ".rolepack/generic/roles/odd.md",
    ...fenced,
  ];
  for (const path of [
    ...prompts,
    ...["claude-code", "cursor", "codex", "opencode", "gemini-cli", "copilot", "windsurf"].map(
      (host) => `.rolepack/${host}/lead.md`,
    ),
  ])
    expect(project.read(path)).toContain(AWKWARD);
  // A host takes the first `---` for the closing fence.
  const fieldsOf = (path) => parse(project.read(path).split("---")[1]);
  expect(fieldsOf(prompts[0])).toEqual({
    name: "odd",
    description: DESCRIPTION,
    tools: `Read, Grep, Glob, Bash, PowerShell, Skill, TodoWrite, ${STEP_TOOLS}`,
  });
  for (const path of fenced) expect(fieldsOf(path).description).toBe(DESCRIPTION);
  expect(parseToml(project.read(".codex/agents/odd.toml"))).toMatchObject({
    description: DESCRIPTION,
    developer_instructions: expect.stringContaining(AWKWARD),
  });
  expect(fieldsOf(prompts[1])).toMatchObject({ name: "odd" });
  expect(JSON.parse(project.read(".rolepack/openclaw/team.json")).agents.entries.odd.description).toBe(DESCRIPTION);
  expect(
    (await import(pathToFileURL(project.path(".rolepack/function-calling/index.mjs")).href)).roles.odd.description,
  ).toBe(DESCRIPTION);
});

test("a long prompt raises OpenClaw's cap instead of being cut", () => {
  const project = new Project("ship").edit("team/roles/scout.md", /$/, "x".repeat(30_000)).build();
  const { scout } = JSON.parse(project.read(".rolepack/openclaw/team.json")).agents.entries;
  expect(scout.bootstrapMaxChars).toBeGreaterThan(project.read(".rolepack/openclaw/workspaces/scout/AGENTS.md").length);
});

test("a skill's other files are copied byte for byte", () => {
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  const project = new Project("ship", { "team/skills/write-plan/assets/logo.bin": bytes }).build();
  expect(project.tree(".claude/skills/write-plan")["assets/logo.bin"]).toBe(bytes.toString("latin1"));
});

test("explain says who enforces each rule, and --strict fails only on what is left to the prompt", async () => {
  const project = new Project("ship");
  const { rules } = explain(compile(project.root).ir);
  const by = (role, kind) => Object.values(rules.find((rule) => rule.role === role && rule.kind === kind).enforcedBy);
  expect(by("planner", "writes")).toEqual(["shim", "prompt", "shim", "shim"]);
  expect(by("reviewer", "tools")).toEqual(["shim", "prompt", "shim", "shim"]);
  expect((await project.command("build", "--strict")).status).toBe(1);
  expect((await project.command("build", "--strict", "--target", "claude-code")).status).toBe(0);
  project.edit("rolepack.config.yaml", /$/, "enforce: warn\n");
  expect((await project.command("build", "--strict", "--target", "claude-code")).status).toBe(1);
});

test("a team deeper than a host can nest gets the next mode", () => {
  const project = new Project("ship", { "team/roles/deep.md": "---\ndescription: Deep.\nreportsTo: scout\n---\n" });
  expect(build(project.root).explanation.targets.map(({ mode }) => mode)).toEqual([
    "native-tree",
    "lead-flat",
    "native-tree",
    "native-tree",
  ]);
});

test("a rule past Devin's cap is split into files that lose nothing", () => {
  const body = "A line of a long rule, 架构.\n".repeat(1000);
  const project = new Project("ship", { "team/rules/long.md": body }).build({ targets: ["windsurf"] });
  const parts = ["long.md", "long.2.md", "long.3.md"].map((name) => project.read(`.devin/rules/${name}`));
  expect(Math.max(...parts.map(({ length }) => length))).toBeLessThan(12_000);
  expect(parts.map((part) => part.split("-->\n")[1]).join("")).toBe(body);
});

test("a colour or a model that would void an agent is not passed on", async () => {
  const targets = ["codex", "opencode", "gemini-cli", "copilot", "openclaw"];
  const role = {
    description: "Odd.",
    targets: Object.fromEntries(targets.map((name) => [name, { color: "teal", model: "sonnet" }])),
  };
  const project = new Project("minimal", {
    ...ALL_TARGETS,
    "team/roles/odd.md": `---\n${JSON.stringify(role)}\n---\n`,
  });
  expect((await project.command("build")).diagnostics).toHaveLength(10);
  expect(
    Object.entries(project.tree()).filter(([path, text]) => !/^team|parts\//.test(path) && /teal|sonnet/.test(text)),
  ).toEqual([]);
});

test("long rules for certain files are pointed to, so that they do not push the brief past a host's cap", async () => {
  const body = "A line of a long rule.\n".repeat(2000);
  const project = new Project("ship", { ...ALL_TARGETS, "team/rules/long.md": `---\nglobs: "*.py"\n---\n${body}` });
  expect((await project.command("build")).diagnostics).toEqual([]);
  expect(project.read(/`(\S+long\.md)`, for `\*\.py`/.exec(project.read("AGENTS.md"))[1])).toContain(body);
});
