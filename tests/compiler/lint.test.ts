import { expect, test } from "vitest";
import { compile, lint } from "../../index.ts";
import { ALL_TARGETS, Project } from "../support/project.ts";

const OPEN_SHELL = { "team/roles/extra.md": "---\ndescription: Extra.\nwrites: [docs/**]\n---\n" };
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("the reference project has no findings on any target", async () => {
  expect(codes(await lint(new Project("ship", ALL_TARGETS).root))).toEqual([]);
});

test("a warning fails only --strict, and the config can switch its rule off", async () => {
  const project = new Project("minimal", OPEN_SHELL);
  expect([(await project.command("lint")).status, (await project.command("lint", "--strict")).status]).toEqual([0, 1]);
  expect(
    codes(await project.edit("rolepack.config.yaml", /$/, "lint: { writes-open-shell: off }\n").command("lint")),
  ).toEqual([]);
  expect(codes(await project.edit("rolepack.config.yaml", "writes-open-shell", "key-unknown").command("lint"))).toEqual(
    ["key-unknown", "writes-open-shell"],
  );
});

test("SARIF and annotations name the file from the repository's root", async () => {
  const project = new Project("minimal", { "team/roles/a, b.md": '---\ndescription: Extra.\n"x\\n::y": 1\n---\n' });
  project.git("init", "-q", "..");
  const [run] = JSON.parse((await project.commandText("lint", "--format", "sarif")).stdout).runs;
  expect(run.results).toMatchObject([
    {
      ruleId: "key-unknown",
      level: "error",
      locations: [
        { physicalLocation: { artifactLocation: { uri: "project/team/roles/a%2C%20b.md" }, region: { startLine: 3 } } },
      ],
    },
  ]);
  const { status, stdout } = await project.commandText("lint", "--format", "github");
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(
      /^::error file=project\/team\/roles\/a%2C b.md,line=3,col=1,title=key-unknown::`x%0A::y`.*\n$/,
    ),
  ]);
});

test("--fix corrects a key and removes hidden text, and leaves every other byte", async () => {
  const text = (key, hidden) =>
    `\uFEFF---\r\ndescription: Extra: yes.\r\n${key}: [read]\r\n---\r\nBe${hidden} kind${hidden}. 👨‍👩‍👧\r\n`;
  const ambiguous = "---\ndescription: Two.\ntools: [read]\ntool: [shell]\n---\n";
  const project = new Project("minimal", {
    "team/roles/extra.md": text("Tool", "\u200b\u{e0041}"),
    "team/roles/two.md": ambiguous,
  });
  expect(await project.command("lint", "--fix")).toMatchObject({
    repaired: { length: 3 },
    diagnostics: [{ file: "team/roles/two.md" }],
  });
  expect([project.read("team/roles/extra.md"), project.read("team/roles/two.md")]).toEqual([
    text("tools", ""),
    ambiguous,
  ]);
});

test("a secret is never printed, and a stand-in is no finding", async () => {
  const key = `sk-ant-${"a1B2".repeat(10)}`;
  const project = new Project("ship", {
    "team/skills/write-plan/run.sh": `KEY=${key}\u200b\nAKIAIOSFODNN7EXAMPLE postgres://me:password@db/x\n`,
  });
  const result = await project.command("lint");
  expect(codes(result)).toEqual(["secret-pasted", "unicode-hidden"]);
  expect(result.stdout).not.toContain(key);
});

const flow = (steps) => ({ "team/workflows/flow.yaml": `description: A flow.\nsteps:\n${steps}` });
const many = (count, each) => Array.from({ length: count }, (_each, index) => each(index));

test.each([
  [
    "aliases that multiply",
    {
      "team/governance.yaml": `a0: &a0 [${"x".repeat(1000)}]\n${many(30, (n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`,
    },
  ],
  [
    "a long text under many aliases",
    { "team/governance.yaml": `a: &a ${"x".repeat(100_000)}\nb: [${"*a,".repeat(900)}]` },
  ],
  ["too many aliases", { "team/governance.yaml": `a: &a x\nb: [${"*a,".repeat(50_000)}]` }],
  ["deep nesting", { "team/governance.yaml": `a: ${"[".repeat(50_000)}${"]".repeat(50_000)}` }],
  ["a long YAML file", { "team/governance.yaml": many(60_000, (n) => `k${n}: 1`).join("\n") }],
  ["a long expression", flow(`  a: { if: "${"true && ".repeat(1000)}true", then: end }`)],
  ["too many steps", flow(many(3000, (n) => `  s${n}: { role: writer }`).join("\n"))],
  [
    "workflows that multiply",
    Object.fromEntries(
      many(40, (n) => [
        `team/workflows/w${n}.yaml`,
        `description: W.\nsteps: { a: { workflow: w${n + 1} }, b: { workflow: w${n + 1} } }`,
      ]),
    ),
  ],
  ["too many roles", Object.fromEntries(many(10_001, (n) => [`team/roles/r${n}.md`, ""]))],
])("%s is refused", (_name, files) => {
  const { diagnostics } = compile(new Project("minimal", files).root);
  expect(diagnostics.map(({ message }) => message).join()).toMatch(/past the limit|Excessive alias/);
});

test("real use is well within the limits", () => {
  const steps = many(400, (n) => (n === 0 ? "  s0: &step { role: writer }" : `  s${n}: *step`));
  expect(codes(compile(new Project("minimal", flow(steps.join("\n"))).root))).toEqual([]);
});
