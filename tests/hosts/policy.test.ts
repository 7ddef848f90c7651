/** What a reader is given, and what a denial leaves to each host's own rules. */
import { join } from "node:path";
import { expect, test } from "vitest";
import { Conversation, refused, shell, shipProject, TRACKER, tool } from "./hosts.ts";

const SECRET = "correct-horse-battery";
const DENYING = "presets: { secrets: deny }\ngates:\n  publish: { decision: deny, commands: [touch denied.txt] }\n";

function configured(target, files) {
  const config = `pack: ./team\ntargets: [${target}]\nchecks: { test: node check.cjs }\nreadOnlyTools: ["mcp:*/get_*"]\n`;
  return shipProject("project", { "rolepack.config.yaml": config, ...files });
}

test.each(["claude-code", "codex", "opencode", "gemini-cli", "copilot"])(
  "a reviewer on %s sees the diff and runs the checks",
  async (target) => {
    const project = configured(target, { "check.cjs": 'console.log("all " + "green")', "src/a.js": "old\n" });
    project.write("src/a.js", "a changed line\n");
    const chat = new Conversation(project, target);
    const seen = [];
    await chat.say("go", function* () {
      yield chat.start("reviewer", function* () {
        seen.push((yield shell("git diff")).text, (yield shell("node check.cjs")).text);
        refused(yield shell("touch a.txt"), "tool-limit");
      });
    });
    expect(seen).toEqual([expect.stringContaining("+a changed line"), expect.stringContaining("all green")]);
    expect(project.has("a.txt")).toBe(false);
  },
);

test("a reviewer on Claude Code has the read-only tools of any MCP server", async () => {
  const mcpServers = { tracker: { command: "node", args: ["tracker.cjs"] } };
  const project = configured("claude-code", { "tracker.cjs": TRACKER, ".mcp.json": JSON.stringify({ mcpServers }) });
  const chat = new Conversation(project);
  const seen = [];
  const script = function* () {
    yield chat.start("reviewer", function* ({ tools }) {
      seen.push(tools.includes("Write"), (yield tool("mcp__tracker__get_issue", {})).text);
      refused(yield tool("mcp__tracker__close_issue", {}), "tool-limit");
    });
  };
  await chat.say("go", script, { args: ["--allowedTools", "mcp__tracker"] });
  expect(seen).toEqual([false, expect.stringContaining("the ticket's text")]);
});

/** Takes the hook out of a built project, and leaves the host's own rules. */
const WITHOUT_HOOK = {
  "claude-code"(project) {
    for (const file of [".claude/settings.json", ".claude/settings.local.json"])
      project.write(file, JSON.stringify({ ...JSON.parse(project.read(file)), hooks: {} }));
  },
  codex: (project) => project.write(".codex/hooks.json", '{ "hooks": {} }'),
  opencode(project) {
    project.remove(".opencode/plugins");
    project.edit(".opencode/opencode.json", /"\*\*\?": "deny"/, '"unused": "deny"');
  },
};
const READS = { "claude-code": ["Read", "file_path"], opencode: ["read", "filePath"] };

test.each(Object.keys(WITHOUT_HOOK))("%s keeps a denial by its own rules when the hook is gone", async (target) => {
  const project = configured(target, {
    "team/governance.yaml": DENYING,
    "api/.env": SECRET,
    ".env.example": "NAME=example\n",
  });
  WITHOUT_HOOK[target](project);
  const [name, field] = READS[target] ?? [];
  const read = (path) => tool(name, { [field]: join(project.root, path) });
  const shown = [];
  await new Conversation(project, target).say("go", function* () {
    yield shell("touch denied.txt");
    yield shell("touch allowed.txt");
    if (name)
      shown.push(
        (yield read("api/.env")).text.includes(SECRET),
        (yield read(".env.example")).text.includes("NAME=example"),
      );
  });
  expect([project.has("denied.txt"), project.has("allowed.txt")]).toEqual([false, true]);
  expect(shown).toEqual(name ? [false, true] : []);
});
