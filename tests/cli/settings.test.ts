import { expect, test } from "vitest";
import { disarm } from "../../canary/disarm.ts";
import { build, doctor, stepsNeeded, verify } from "../../index.ts";
import { TARGETS } from "../../targets/index.ts";
import { ENV } from "../support/project.ts";
import { adding, BOM, builtWith, COMMA, COMMENT, FAULTS } from "../support/settings-faults.ts";

const problemsOf = (project, target) =>
  stepsNeeded(project.root, build(project.root, { check: true }).ir, { env: ENV })[target].flatMap(
    ({ inProject, problem }) => (inProject ? problem : []),
  );

test.each(FAULTS)("%s: %s fails verify, and is named with its cause (%s)", async (target, file, cause, edit) => {
  const project = builtWith(target, file, edit);
  const [problem] = problemsOf(project, target);
  expect(problem).toContain(file);
  expect(problem).toContain(cause);
  expect((await verify(project.root, { path: "" })).targets).toMatchObject([{ status: "failed", reason: problem }]);
  expect((await doctor(project.root, { env: ENV })).targets).toMatchObject([{ enforcement: "off" }]);
});

test.each([
  ["claude-code", ".claude/settings.json", BOM],
  ["claude-code", ".claude/settings.json", adding('"future": 1, "env": { "A": 1 }, "permissions": { "allow": [] }')],
  ["codex", ".codex/hooks.json", adding('"description": "Mine."')],
  ["gemini-cli", ".gemini/settings.json", COMMENT],
  ["opencode", ".opencode/opencode.json", (text) => BOM(COMMENT(COMMA(text)))],
])("%s: what the host accepts in %s is no fault", (target, file, edit) => {
  expect(problemsOf(builtWith(target, file, edit), target)).toEqual([]);
});

test("with a trailing comma and no local settings, every command says so, until the comma is gone", async () => {
  const project = builtWith("claude-code", ".claude/settings.json", (text) => text.replace(/^\{/, '{\n"a": [1,\n],'));
  project.remove(".claude/settings.local.json");
  const named = ".claude/settings.json:2: it has a trailing comma";
  expect(await project.command("verify")).toMatchObject({ status: 1, targets: [{ status: "failed" }] });
  for (const command of ["doctor", "build --check", "build"])
    expect((await project.commandText(...command.split(" "))).stdout).toContain(named);
  expect((await project.commandText("build")).stdout).toContain("enforcement OFF");
  project.edit(".claude/settings.json", "1,", "1");
  expect(await project.command("verify")).toMatchObject({ status: 0, targets: [{ status: "pending" }] });
});

test("the copy keeps the file's syntax and types, and nothing that runs or calls out", () => {
  const [file] = TARGETS.find(({ name }) => name === "claude-code").settings;
  const ours = '{ "type": "command", "command": "node .rolepack/shim.cjs" }';
  const original = `\uFEFF{ // é
  "env": { "ANTHROPIC_BASE_URL": "https://example.invalid" },
  "apiKeyHelper": "vault", "later": ["https://example.invalid", "./run.sh", "choice", 1.0],
  "enabledPlugins": { "a@b": true },
  "hooks": { "Stop": [{ "matcher": "^a|b", "hooks": [{ "type": "http", "url": "x" }, ${ours}, { "command": "make", "timeout": "3" },] }] },
}`;
  expect(String(disarm(Buffer.from(original), file))).toBe(`\uFEFF{ // é
  
  "apiKeyHelper": "true", "later": ["about:blank", "true", "choice", 1.0],
  "enabledPlugins": { "a@b": false },
  "hooks": { "Stop": [{ "matcher": "^a|b", "hooks": [ ${ours}, { "command": "true", "timeout": "3" },] }] },
}`);
});
