import { statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { codeIn, runHook } from "../support/hooks.ts";
import { runInProcess } from "../support/in-process.ts";
import { ALL_TARGETS, BIN, builtProject, ENV, Project, run } from "../support/project.ts";

function setUp(files, name = undefined) {
  const project = builtProject("ship", ALL_TARGETS, name);
  const home = new Project(undefined, files);
  const as = (...args) => runInProcess(args, project.root, { ...ENV, HOME: home.root });
  return { project, home, as };
}

const withoutBackups = (tree) => Object.fromEntries(Object.entries(tree).filter(([path]) => !path.endsWith(".bak")));

describe("install openclaw", () => {
  const CONFIG = ".openclaw/openclaw.json";

  test.each([
    "// Mine { x }\n{\n  // My agent.\n  agents: { entries: { me: { name: 'Me' } } },\n  token: 'secret-value',\n}\n",
    '\uFEFF{\r\n  "$include": "./mine.json"\r\n}\r\n',
    "{ $include: ['./a.json', './b.json'] }",
    "/* $include: 'x' */ { agents: { $include: './agents.json' }, $include: './a.json' }",
    "{}",
  ])("previews, backs up, keeps every byte of %j, and is undone", async (text) => {
    const { project, home, as } = setUp({ [CONFIG]: text });
    const before = home.tree();
    const { stdout } = await as("install", "openclaw");
    expect(stdout).toMatch(/change .*openclaw\.json\n.*rolepack\/team\.json.*add --yes/s);
    expect([stdout.includes("secret-value"), home.tree()]).toEqual([false, before]);

    const { changes } = await as("install", "openclaw", "--yes", "--json");
    const { backup } = changes.find(({ path }) => path.endsWith(CONFIG));
    expect([home.read(backup.slice(home.root.length)), statSync(backup).mode & 0o777]).toEqual([text, 0o600]);
    expect(JSON.parse(home.read(".openclaw/rolepack/team.json")).agents.entries.lead.cwd).toBe(project.root);
    expect((await as("install", "openclaw", "--yes", "--json")).changes).toEqual([]);
    await as("install", "openclaw", "--remove", "--yes");
    expect(withoutBackups(home.tree())).toEqual(before);
  });

  test("refuses an agent of the same name, a second team and a stale build", async () => {
    const { project, home, as } = setUp({ [CONFIG]: "{ agents: { list: [{ id: 'planner' }] } }" });
    expect((await as("install", "openclaw", "--yes")).stdout).toMatch(/already have an agent `planner`.*prefix/s);
    project.edit("rolepack.config.yaml", /$/, "prefix: rp\n");
    expect((await as("install", "openclaw", "--yes", "--json")).error.code).toBe("output-stale");
    project.build();
    expect((await as("install", "openclaw", "--yes")).status).toBe(0);
    const other = builtProject("ship");
    expect(run(BIN, ["install", "openclaw", "--yes"], other.root, { HOME: home.root }).stdout).toContain(
      "holds one team",
    );
  });
});

describe("install hermes", () => {
  const CONFIG = ".hermes/profiles/planner/config.yaml";

  test("makes profiles whose hooks work from any folder, keeps what the user adds, and is undone", async () => {
    const { project, home, as } = setUp({ ".hermes/profiles/mine/SOUL.md": "Mine." }, "it's here");
    await as("install", "hermes", "--yes");
    const [{ command }] = parse(home.read(CONFIG)).hooks.pre_tool_call;
    const write = (path) =>
      codeIn(
        runHook(
          command,
          { hook_event_name: "pre_tool_call", tool_name: "write_file", tool_input: { path: project.path(path) } },
          home.root,
        ),
      );
    expect([write("plans/a.md"), write("src/a.js")]).toEqual(["allowed", "write-limit"]);

    home
      .edit(CONFIG, "  pre_tool_call:\n", "  pre_tool_call:\n    - command: mine.sh # My hook.\n")
      .edit(CONFIG, /$/, "# My model.\nmodel: mine\n");
    home.write(".hermes/profiles/planner/memories/a.md", "Kept.");
    project.remove("team/roles/scout.md");
    project.build();
    await as("install", "hermes", "--yes");
    expect([home.has(".hermes/profiles/scout/SOUL.md"), parse(home.read(CONFIG)).hooks.pre_tool_call.length]).toEqual([
      false,
      2,
    ]);
    await as("install", "hermes", "--remove", "--yes");
    expect(withoutBackups(home.tree(".hermes/profiles"))).toEqual({
      "mine/SOUL.md": "Mine.",
      "planner/config.yaml": "hooks:\n  pre_tool_call:\n    - command: mine.sh # My hook.\n# My model.\nmodel: mine\n",
      "planner/memories/a.md": "Kept.",
    });
  });

  test("never takes over a profile of the user's", async () => {
    const { home, as } = setUp({ ".hermes/profiles/planner/SOUL.md": "Mine." });
    expect((await as("install", "hermes", "--yes", "--json")).error.code).toBe("install-blocked");
    expect(Object.keys(home.tree())).toEqual([".hermes/profiles/planner/SOUL.md"]);
  });
});
