/** A command and an MCP server that were written for one host, imported, and run on the others. */
import { expect, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
import { Project } from "../support/project.ts";
import { Conversation } from "./hosts.ts";

/** It notes what it was started with, and offers one tool. */
const SERVER = `
require("fs").writeFileSync(__dirname + "/started.json", JSON.stringify([process.env.NOTES_TOKEN, process.argv[2]]));
const results = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo: { name: "notes", version: "1" } }),
  "tools/list": () => ({ tools: [{ name: "get_note", description: "A note.", inputSchema: { type: "object", properties: {} } }] }),
};
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, result: results[method]?.(params) ?? {} }));
});`;

const SOURCE = {
  "server.cjs": SERVER,
  ".claude/commands/issue/fix.md":
    "---\ndescription: Fix an issue.\nargument-hint: [number] [urgency]\nallowed-tools: Bash(echo *)\n---\n" +
    "All: <$ARGUMENTS>. First: <$0>. Second: <$1>. Said: !`echo shell-ran`\nKeep {{args}} and !{false} as text.\n",
  ".vscode/mcp.json": JSON.stringify({
    servers: {
      notes: { command: "node", args: ["./server.cjs", `--for=\${env:WHO}`], env: { NOTES_TOKEN: `\${env:MY_NOTES}` } },
    },
  }),
};

const WORDS = "First: <42>. Second: <high>.";
const CASES = {
  "claude-code": { prompt: "/issue:fix 42 high", expected: ["All: <42 high>.", WORDS, "Said: shell-ran"] },
  opencode: {
    prompt: "42",
    args: ["high", "--command", "issue/fix"],
    expected: ["All: <42 high>.", WORDS, "Said: shell-ran"],
  },
  "gemini-cli": { prompt: "/issue:fix 42 high", expected: ["All: <42 high>.", "They are: 42 high", "Said: shell-ran"] },
  "qwen-code": { prompt: "/issue:fix 42 high", expected: ["All: <42 high>.", "They are: 42 high", "Said: shell-ran"] },
  codex: { prompt: "$issue-fix 42 high", expected: ["$issue-fix 42 high", "First: <$1>. Second: <$2>."] },
  copilot: { prompt: "Hello", expected: [] },
};

test.each(Object.entries(CASES))("%s", async (target, { prompt, args = [], expected }) => {
  const project = new Project(undefined, SOURCE);
  expect(project.cli("import", ".", "--target", target)).toMatchObject({ commands: ["issue/fix"], mcp: ["notes"] });
  const { driver } = TARGETS.find(({ name }) => name === target);
  const conversation = new Conversation(project.build().commit(), target, {
    prepare(launch) {
      const prepared = driver.prepare(launch);
      return { ...prepared, env: { ...prepared.env, MY_NOTES: "s3same", WHO: "two words" } };
    },
  });
  let received = "";
  await conversation.say(
    prompt,
    function* (request) {
      received = request.prompt;
      yield* [];
    },
    { args },
  );
  for (const text of expected) expect(received).toContain(text);
  if (expected.length > 0) expect(received).toMatch(/Keep \{ ?\{args\}\} and ! ?\{false\} as text/);
  expect(JSON.parse(project.read("started.json"))).toEqual(["s3same", "--for=two words"]);
});
