import { chmodSync } from "node:fs";
import { relative } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { networkRulesOf } from "../../compiler/emit/sandbox.ts";
import { build, clean, compile } from "../../index.ts";
import { compileSetup } from "../../runner/prepare.ts";
import { boundsOf } from "../../runner/sandbox/bounds.ts";
import { noticeOf } from "../../runner/sandbox/notice.ts";
import { underSeatbelt } from "../../runner/sandbox/seatbelt.ts";
import { itemsToTrust } from "../../runner/trust.ts";
import { Project } from "../support/project.ts";
import { flowSite } from "../support/unattended.ts";

const configFor = (targets, more = "") => ({ "rolepack.config.yaml": `pack: ./team\ntargets: [${targets}]\n${more}` });

function built(files) {
  const project = new Project("minimal", files);
  expect(build(project.root).diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return project;
}

describe("where no sandbox can start", () => {
  const config = { sandbox: undefined, checks: { test: "exit 0" } };
  async function withoutBubblewrap(steps) {
    const { site, turns } = await flowSite(steps, undefined, { config });
    site.link("../bin/sh", "/bin/sh");
    site.env.PATH = site.path("../bin");
    return { site, turns };
  }

  test.runIf(process.platform === "linux").each([[{ role: "writer" }], [{ check: "test" }]])(
    "%j does not begin, and the message names what to install",
    async (work) => {
      const { site, turns } = await withoutBubblewrap({ first: { run: "echo > begun" }, work });
      expect((await site.run("flow")).error.message).toMatch(
        /needs bubblewrap.*apt install bubblewrap.*`sandbox: off`/,
      );
      chmodSync(
        site.write("../bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1").path("../bin/bwrap"),
        0o755,
      );
      expect((await site.run("flow")).error.message).toContain("none can start here (bwrap: No permissions)");
      expect([site.tasks, turns, site.has("begun")]).toEqual([[], [], false]);
    },
  );

  test("a run of declared commands needs none", async () => {
    const { site } = await withoutBubblewrap({ work: { run: "echo > ran" } });
    expect([(await site.run("flow")).status, site.has("ran")]).toEqual([0, true]);
  });
});

describe("the bounds of a run", () => {
  function boundsIn(files) {
    const project = built(files).commit();
    return { project, find: () => boundsOf(compileSetup(project.root, { HOME: project.path("../home") })) };
  }
  const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, ""]));

  test("hide what the gates name, wherever a link leads, and nothing else", () => {
    const hidden = [
      "../.env",
      "../home/.aws/credentials",
      "../home/.ssh/work",
      ".env",
      "api/É 1/.ENV.prod",
      "hr/a/b.csv",
    ];
    const open = [
      ".env.example",
      "tests/a.key",
      "../home/.ssh/known_hosts",
      "node_modules/a/.env",
      "venv/.env/bin/python",
    ];
    const { project, find } = boundsIn({
      ...empty(...hidden, ...open, "../vault/real", "plan.md"),
      "team/governance.yaml": "gates:\n  hr: { reads: [hr] }\n  later: { reads: [plan.md], when: tree.checked }\n",
    });
    project.link(".envrc", "../vault/real");
    project.link(".env.local", "nowhere");
    project.link("loop", ".");
    const found = find().hidden.filter((path) => path.startsWith(project.path("..")));
    expect(found.map((path) => relative(project.root, path)).sort()).toEqual([...hidden, "../vault/real"].sort());
  });

  test("hide a large gated folder in one piece", () => {
    const many = empty(...Array.from({ length: 101 }, (_each, n) => `hr/${n}`));
    const { project, find } = boundsIn({ ...many, "team/governance.yaml": "gates:\n  hr: { reads: [hr/**] }\n" });
    expect(find().hidden.filter((path) => path.startsWith(project.root))).toEqual([project.path("hr")]);
  });

  test("come with advice on git only if it tracks a hidden file", () => {
    const { project, find } = boundsIn({ ...empty(".env", "my app/.envrc"), ".gitignore": ".env\n" });
    expect(noticeOf(project.root, find())).toContain("`-- . ':!my app/.envrc'`");
    project.remove("my app");
    expect(noticeOf(project.root, find())).not.toContain("git");
  });

  test("reach the profile for macOS", () => {
    const bounds = { writable: ["/p"], readOnly: ["/p/.git/hooks"], hidden: ["/p/[id]/.env"] };
    const [, , line] = underSeatbelt(bounds, ["bash", "-c", "true"]);
    expect(line).toMatch(/sandbox-exec.*\(deny file-read\*\s+\(subpath "\/p\/\[id\]\/\.env"\)/s);
    expect(line).toMatch(/\(allow file-write\*[^;]*\(subpath "\/p"\).*\(deny file-write\*[^;]*"\/p\/\.git\/hooks"/s);
  });
});

test.each([
  [
    [
      ["*", "!a.example", "!b.example"],
      ["*", "!docs.a.example"],
    ],
    { only: ["docs.a.example", "*.docs.a.example"], denied: [] },
  ],
  [[["*"]], { only: [], denied: [] }],
  [
    [["a.example", "b.example", "!docs.b.example", "c*.example"]],
    { only: undefined, denied: ["a.example", "*.a.example"] },
  ],
])("the `web` rules %j come to %j", (lists, rules) => {
  const gates = Object.fromEntries(lists.map((web, index) => [`g${index}`, { web }]));
  const { ir } = compile(new Project("minimal", { "team/governance.yaml": JSON.stringify({ gates }) }).root);
  expect(networkRulesOf(ir)).toEqual(rules);
});

describe("`sandbox: on`", () => {
  const HOSTS = "claude-code, codex, gemini-cli, cursor, opencode";

  test("writes each host's own settings, explains them, and takes them out again", async () => {
    const project = built({
      ...configFor(HOSTS),
      ".claude/settings.json": '{ "sandbox": { "excludedCommands": ["docker"] } }',
    });
    const before = project.tree();
    expect((await project.commandText("explain")).stdout).not.toContain("sandbox");
    project.writeAll(configFor(HOSTS, "sandbox: on\n")).build();
    const json = (path) => JSON.parse(project.read(path));
    expect(json(".claude/settings.json").sandbox).toMatchObject({
      enabled: true,
      failIfUnavailable: true,
      excludedCommands: ["docker"],
      filesystem: {
        denyRead: expect.arrayContaining(["./**/.env", "~/.ssh"]),
        allowRead: expect.arrayContaining(["./**/.env*example*"]),
      },
    });
    const { default_permissions: profile, permissions } = parseToml(project.read(".codex/config.toml"));
    expect(permissions[profile].filesystem[":workspace_roots"]).toMatchObject({ "**/.env": "deny" });
    expect(permissions[profile].filesystem[":workspace_roots"]).not.toHaveProperty(["**/.env.*"]);
    expect([json(".gemini/settings.json").security, json(".cursor/sandbox.json").type]).toEqual([
      { toolSandboxing: true },
      "workspace_readwrite",
    ]);
    expect((await project.commandText("explain")).stdout).toMatch(
      /codex has its own sandbox on.*open to a script.*\*\*\/\.env\.\*/s,
    );
    expect((await project.command("explain", "--target", "opencode")).targets[0].sandbox).toBeNull();
    expect(project.writeAll(configFor(HOSTS)).build().tree()).toEqual(before);
  });

  test.each([
    ["nothing", ""],
    ["keys alone", 'model = "m"'],
    ["tables", '\uFEFFmodel = "m"\r\n\r\n# Mine.\r\n[features]\r\napps = false\r\n'],
    ["a table first", "[features]\napps = false"],
    ["what looks like a table", 'a = """\n[no]\n"""\nb = [\n[1],\n]\n[features]\napps = false\n'],
  ])("puts Codex's key at the top level of a file with %s, whether or not it was built before", (_what, own) => {
    for (const first of ["", "sandbox: on\n"]) {
      const project = built({ ...configFor("codex", first), ...(own && { ".codex/config.toml": own }) });
      project.writeAll(configFor("codex", "sandbox: true\n"));
      build(project.root);
      const read = (text) => parseToml(text.replace("\uFEFF", ""));
      expect(read(project.read(".codex/config.toml"))).toMatchObject({ ...read(own), default_permissions: "rolepack" });
      expect(build(project.root, { check: true })).toMatchObject({ changes: [], diagnostics: [] });
      clean(project.root);
      expect(project.has(".codex/config.toml") ? project.read(".codex/config.toml") : "").toBe(own);
    }
  });
});

describe("trust", () => {
  const hook = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
  const market = { extraKnownMarketplaces: { own: { source: { source: "directory", path: "./market" } } } };

  test.each([
    ["opencode", ".opencode/plugins/mine.ts", {}],
    ["opencode", ".opencode/tool/mine.js", {}],
    ["opencode", ".opencode/lib/mine.mjs", { ".opencode/opencode.json": '{ "plugin": ["./lib/mine.mjs"] }' }],
    ["opencode", ".opencode/package.json", {}, '{ "dependencies": { "left-pad": "1" } }'],
    ["claude-code", "tools/my hook.sh", { ".claude/settings.json": hook('sh "tools/my hook.sh"') }],
    ["claude-code", "tools/hook.sh", { ".claude/settings.json": hook('"$CLAUDE_PROJECT_DIR"/tools/hook.sh --x') }],
    ["claude-code", "market/a/hooks/hooks.json", { ".claude/settings.json": JSON.stringify(market) }],
    ["claude-code", ".claude/agents/mine.md", {}, "---\r\nmcpServers:\r\n  - a: { command: a }\r\n---\r\n"],
    ["claude-code", ".claude/skills/mine/SKILL.md", {}, "Status: !`make status`"],
    ["claude-code", ".claude/settings.json", {}, '{ "enabledPlugins": { "a@b": true } }'],
    ["codex", ".codex/rules/mine.rules", {}],
    ["gemini-cli", ".gemini/extensions/a/index.js", {}],
  ])("on %s covers %s", (target, path, files, content = "changed") => {
    const project = built({ ...configFor(target), ...files });
    const items = () => itemsToTrust(compileSetup(project.root, {}));
    if (content === "changed") project.write(path, "first");
    const before = items();
    project.write(path, content);
    expect(items().filter((line) => !before.includes(line))).toEqual([expect.stringContaining(path)]);
  });

  test("outlasts what a host installs for itself, and an edit to a prompt or to work that a hook looks at", () => {
    const files = { ".claude/settings.json": hook("prettier --write src >> .claude/hooks/seen.txt"), "src/a.js": "" };
    const project = built({ ...configFor("claude-code, opencode", "routes: { writer: opencode }\n"), ...files });
    const before = itemsToTrust(compileSetup(project.root, {}));
    project.writeAll({
      ".opencode/package.json": '{ "dependencies": { "@opencode-ai/plugin": "1.19.5" } }',
      ".claude/agents/mine.md": "---\nname: mine\n---\nHello!`a`",
      "src/a.js": "edited",
      ".claude/hooks/seen.txt": "src",
    });
    expect(itemsToTrust(compileSetup(project.root, {}))).toEqual(before);
  });
});
