import { execFileSync } from "node:child_process";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { build, clean, compile, targetNames } from "../../index.ts";
import { BIN, ENV, Project, run } from "../support/project.ts";

const variable = (name) => `\${${name}}`;
const url = "https://example.com/mcp";
const MCP = {
  local: { command: "npx", args: ["nötes"], env: ["KEY"] },
  remote: { url, headers: { Authorization: `Bearer ${variable("KEY")}` } },
};

function projectWith(mcp, targets = targetNames, files = {}) {
  return new Project("minimal", { "rolepack.config.yaml": stringify({ pack: "./team", targets, mcp }), ...files });
}

test("each host gets the servers and a command in its own spelling", () => {
  const project = projectWith(MCP, targetNames, {
    "team/commands/git/fix.md": "Fix $1 of $ARGUMENTS. !`git status`\n",
  });
  expect(build(project.root).diagnostics).toEqual([]);
  const read = (path) => JSON.parse(project.read(path));
  const servers = (spelt, address = "url") => ({
    local: { command: "npx", args: ["nötes"], env: { KEY: spelt } },
    remote: { [address]: url, headers: { Authorization: `Bearer ${spelt}` } },
  });
  expect(read(".mcp.json").mcpServers).toMatchObject(servers(variable("KEY")));
  expect(read(".cursor/mcp.json").mcpServers).toMatchObject(servers(variable("env:KEY")));
  expect(read(".devin/mcp_config.json").mcpServers).toMatchObject(servers(variable("env:KEY")));
  expect(read(".gemini/settings.json").mcpServers).toMatchObject(servers(variable("KEY"), "httpUrl"));
  expect(read(".rolepack/openclaw/team.json").mcp.servers).toMatchObject(servers(variable("KEY")));
  expect(parse(project.read(".rolepack/hermes/writer/config.yaml")).mcp_servers).toMatchObject(
    servers(variable("KEY")),
  );
  expect(read(".opencode/opencode.json").mcp).toEqual({
    local: { type: "local", command: ["npx", "nötes"], environment: { KEY: "{env:KEY}" } },
    remote: { type: "remote", url, headers: { Authorization: "Bearer {env:KEY}" } },
  });
  expect(parseToml(project.read(".codex/config.toml")).mcp_servers).toMatchObject({
    local: { command: "npx", env_vars: ["KEY"] },
    remote: { url, bearer_token_env_var: "KEY" },
  });
  // Only the user decides whether Claude Code starts a server unasked.
  expect(read(".claude/settings.json").enabledMcpjsonServers).toEqual(["rolepack"]);

  expect(project.read(".claude/commands/git/fix.md")).toContain("\nFix $0 of $ARGUMENTS. !`git status`\n");
  expect(project.read(".opencode/commands/git/fix.md")).toContain("\nFix $1 of $ARGUMENTS. !`git status`\n");
  expect(parseToml(project.read(".gemini/commands/git/fix.toml")).prompt).toContain(
    "Fix $1 of {{args}}. !{git status}",
  );
  const skills = [".codex", ".github", ".devin", ".agents"].map((folder) => `${folder}/skills/git-fix/SKILL.md`);
  for (const path of [...skills, ".cursor/commands/git/fix.md"])
    expect(project.read(path)).toMatch(/`\$ARGUMENTS` stands for.*run it.*Fix \$1 of/s);
  expect(build(project.root, { check: true }).changes).toEqual([]);
  clean(project.root);
  expect(project.has(".mcp.json")).toBe(false);
});

test("on Codex a shell fills in the variables, and all other text stays text", () => {
  const hostile = '"; echo no; $(echo no) `echo no` \\ $HOME';
  const script = "console.log(JSON.stringify([process.env.KEY, ...process.argv.slice(1)]))";
  const args = ["-e", script, hostile + variable("A"), variable("UNSET:-a b")];
  const project = projectWith({ one: { command: "node", args, env: { KEY: variable("A") } } }, ["codex"]);
  build(project.root);
  const server = parseToml(project.read(".codex/config.toml")).mcp_servers.one;
  const printed = execFileSync(server.command, server.args, { env: { ...ENV, A: "x; y" }, encoding: "utf8" });
  expect([JSON.parse(printed), server.env_vars]).toEqual([
    ["x; y", `${hostile}x; y`, "a b"],
    ["A", "UNSET"],
  ]);
});

test("the user's own entry stays, is pointed out if it differs, and gives way once it is removed", () => {
  const own = JSON.stringify({ mcpServers: { local: { command: "mine" } } });
  const project = projectWith(MCP, ["claude-code", "copilot"], { ".mcp.json": own });
  expect(build(project.root).diagnostics).toMatchObject([{ code: "mcp-own-entry", file: ".mcp.json" }]);
  expect(JSON.parse(project.read(".mcp.json")).mcpServers).toMatchObject({
    local: { command: "mine" },
    remote: { url },
  });
  project.edit(".mcp.json", '"local":{"command":"mine"},', "").edit("rolepack.config.yaml", url, `${url}2`);
  expect(build(project.root).diagnostics).toEqual([]);
  expect(JSON.parse(project.read(".mcp.json")).mcpServers).toMatchObject({
    local: { command: "npx" },
    remote: { url: `${url}2` },
  });
});

test("an install gives Hermes the servers, and takes away only those", () => {
  const config = "home/.hermes/profiles/writer/config.yaml";
  const project = projectWith(MCP, ["hermes"], { [config]: "mcp_servers:\n  local: { command: mine }\n" }).build();
  const install = (...flags) =>
    run(BIN, ["install", "hermes", "--yes", ...flags], project.root, { HOME: project.path("home") });
  install();
  expect(parse(project.read(config)).mcp_servers).toMatchObject({ local: { command: "mine" }, remote: { url } });
  install("--remove");
  expect(parse(project.read(config)).mcp_servers).toEqual({ local: { command: "mine" } });
});

test.each([
  [{ command: "a", env: { API_KEY: "abcd" } }, "mcp-secret"],
  [{ command: "a", env: { API_KEY: variable("KEY:-abcd") } }, "mcp-secret"],
  [{ command: "a", args: ["--password", "abcd"] }, "mcp-secret"],
  [{ url, headers: { Authorization: "Bearer abcd" } }, "mcp-secret"],
  [{ url: `${url}/${"a1".repeat(16)}` }, "mcp-secret"],
  [{ command: "a", url }, "value-invalid"],
  [{ command: "a", targets: { cursor: { env: {} } } }, "key-unknown"],
  [{ command: "npx", args: ["-y", "@scope/auth-server@1.2.3", "--max-tokens", "4096", "-e", "API_KEY"] }, undefined],
  [
    { command: "a", env: { AUTH_MODE: "oauth", KEY_FILE: "~/key.pem", DB: `postgres://me:${variable("PASS")}@db/x` } },
    undefined,
  ],
])("the server %j gives %s", (server, code) => {
  const { diagnostics } = compile(projectWith({ one: server }, ["claude-code"]).root);
  expect(diagnostics.map((each) => each.code)).toEqual(code ? [code] : []);
});

test("a pack can name no server, and no command that a skill or a workflow has the name of", () => {
  const codes = (files) => compile(new Project("minimal", files).root).diagnostics.map(({ code }) => code);
  const manifest = new Project("minimal").read("team/pack.yaml");
  expect(codes({ "team/pack.yaml": `${manifest}mcp: { a: { command: a } }\n` })).toEqual(["key-unknown"]);
  expect(codes({ "team/commands/a/b.md": "Go.", "team/skills/a-b/SKILL.md": "---\ndescription: A.\n---\n" })).toEqual([
    "name-duplicate",
  ]);
  expect(codes({ "team/commands/approve.md": "Go." })).toEqual(["name-reserved"]);
});
