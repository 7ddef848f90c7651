import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { BIN, ENV, FIXTURES, Project, REPO } from "../support/project.ts";

test("each scaffolded file names a schema that is there, explains every key, and accepts the file", async () => {
  const project = new Project();
  const yamls = (await project.command("init")).files.filter((path) => path.endsWith(".yaml"));
  expect(yamls.length).toBeGreaterThanOrEqual(4);
  for (const path of yamls) {
    const schema = JSON.parse(
      project.read(join(dirname(path), /^# yaml-language-server: \$schema=(.*)/.exec(project.read(path))[1])),
    );
    expect(
      Object.entries({ ...schema.properties, ...schema.$defs?.step.properties }).filter(
        ([, { description }]) => !description,
      ),
    ).toEqual([]);
    const check = new Ajv({ strict: false }).compile(schema);
    expect([check(parse(project.read(path))), check({ ...parse(project.read(path)), typo: 1 })]).toEqual([true, false]);
  }
});

test("build --watch follows an edit, outlives an error, and sees a file that is replaced", async () => {
  const project = new Project("minimal");
  const child = spawn(process.execPath, [BIN, "build", "--watch"], { cwd: project.root, env: ENV });
  onTestFinished(() => child.kill());
  let printed = "";
  child.stderr.on("data", (chunk) => {
    printed += chunk;
  });
  const soon = (read) => expect.poll(read, { timeout: 30_000 });
  await soon(() => printed).toContain("Watching");
  project.write("team/roles/new/extra.md", "---\ntool: x\n---\n");
  await soon(() => printed).toContain("key-unknown");
  project.write("team/roles/new/extra.md", "---\ndescription: Extra.\n---\n");
  await soon(() => project.has(".claude/agents/extra.md")).toBe(true);
  renameSync(
    project.write("next", "pack: ./team\ntargets: [cursor]\n").path("next"),
    project.path("rolepack.config.yaml"),
  );
  await soon(() => project.has(".cursor/agents/extra.md")).toBe(true);
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([0, null]);
});

test("graph draws the team and each workflow, with an author's words as text", async () => {
  const project = new Project("ship").edit(
    "team/workflows/ship.yaml",
    "Release this change?",
    `'"] --> x <script> %%'`,
  );
  const { graphs } = await project.command("graph");
  expect(graphs.map(({ name }) => name)).toEqual(["team", "ship", "survey"]);
  expect(graphs[0].mermaid).toContain('r0["builder"]');
  expect(graphs[0].mermaid).toContain("r0 --> r4");
  expect(graphs[1].mermaid).toMatch(/s1 -\.->\|reject\| s0.*s3 -\.->\|fail\| s2/s);
  expect(graphs[1].mermaid).not.toMatch(/<script|%%|--> x/);
  expect((await project.commandText("graph", "survey")).stdout).toMatch(/^flowchart TD\n {2}subgraph/);
});

test("explain ROLE says what it may do, and who enforces that on each host", async () => {
  const project = new Project("ship");
  expect((await project.commandText("explain", "planner")).stdout).toMatch(
    /writes +plans\/\*\*.*steps +ship\/plan, survey\/outline.*opus on claude-code.*shim +prompt +shim +shim +planner writes/s,
  );
  expect((await project.command("explain", "planer")).error.message).toContain("Did you mean `planner`?");
});

test("a pack is an ordinary npm package, which another can extend, and none of its code is run", () => {
  const base = new Project(undefined, {
    "package.json": JSON.stringify({ name: "@acme/team", version: "1.0.0", main: "boom.js", exports: "./boom.js" }),
    "boom.js": "process.exit(7)",
  });
  cpSync(join(FIXTURES, "ship/team"), base.root, { recursive: true });
  const project = new Project(undefined, {
    "package.json": "{}",
    "rolepack.config.yaml": 'pack: "@acme/team"\ntargets: [claude-code]\nprefix: acme\n',
  });
  execFileSync("npm", ["install", "--offline", "--install-links", "--no-audit", "--no-update-notifier", base.root], {
    cwd: project.root,
    env: { ...ENV, HOME: base.path("..") },
  });
  expect(project.build().has(".claude/skills/acme-ship/SKILL.md")).toBe(true);
  project.writeAll({
    "team/pack.yaml": 'name: ours\nversion: 1\ndescription: Ours.\nextends: "@acme/team"\n',
    "team/roles/scout.md": "---\ndescription: Ours.\n---\nOur scout.",
  });
  expect(
    project.edit("rolepack.config.yaml", '"@acme/team"', "./team").build().read(".claude/agents/acme-scout.md"),
  ).toContain("Our scout.");
});

test("the GitHub Action passes a current build, and fails a stale one", () => {
  const project = new Project("ship").build();
  const { run } = parse(readFileSync(join(REPO, "action.yml"), "utf8")).runs.steps.at(-1);
  const env = { ...ENV, GITHUB_ACTION_PATH: REPO, STRICT: "true", VERIFY: "function-calling" };
  const act = () =>
    execFileSync("bash", ["-eo", "pipefail", "-c", run], { cwd: project.root, env, encoding: "utf8", stdio: "pipe" });
  expect(act()).toContain("function-calling 1.0: verified");
  project.remove("team/roles/scout.md");
  expect(act).toThrow();
});
