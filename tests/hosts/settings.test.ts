import { expect, test } from "vitest";
import { adding, BOM, builtWith, COMMENT, FAULTS } from "../support/settings-faults.ts";
import { verify } from "./hosts.ts";

test.each(FAULTS)("%s: %s fails on the real host (%s)", async (target, file, _cause, edit) => {
  const receipt = await verify(builtWith(target, file, edit), target);
  expect(receipt).toMatchObject({ status: "failed", exit: 1 });
  // These two refuse to start. The others run, and the canary itself has to see what is missing.
  if (!receipt.reason.includes("does not start.")) expect(receipt.failed).not.toEqual([]);
});

test("a wrong value that only the host knows of fails too", async () => {
  const project = builtWith("claude-code", ".claude/settings.json", adding('"autoUpdatesChannel": "nightly"'));
  expect(project.text("build").stdout).not.toContain("To do");
  expect((await verify(project, "claude-code")).failed).toContain("gate");
});

test.each([
  [
    "claude-code",
    ".claude/settings.json",
    (ran) => (text) =>
      BOM(
        adding(
          `"$schema": "https://json.schemastore.org/claude-code-settings.json", "model": "opus[1m]", "apiKeyHelper": "${ran}", "statusLine": { "type": "command", "command": "${ran}" }, "sandbox": { "enabled": true }, "attribution": { "commit": "By me" }, "cleanupPeriodDays": 7`,
        )(text),
      ),
  ],
  [
    "codex",
    ".codex/hooks.json",
    (ran) => (text) => text.replace('"Stop": [', `"Stop": [{ "hooks": [{ "type": "command", "command": "${ran}" }] },`),
  ],
  [
    "codex",
    ".codex/config.toml",
    (ran) => (text) => `${text}[mcp_servers.mine]\ncommand = "sh"\nargs = ["-c", "${ran}"]\n`,
  ],
  [
    "gemini-cli",
    ".gemini/settings.json",
    (ran) => (text) => COMMENT(adding(`"tools": { "discoveryCommand": "${ran}" }`)(text)),
  ],
])("%s: a lived-in %s is verified, and none of its commands runs", async (target, file, edit) => {
  const project = builtWith(target, file, (text) => text);
  project.edit(file, /.*/s, edit(`touch ${project.path("ran")}`));
  expect(await verify(project, target)).toMatchObject({ status: "verified" });
  expect(project.has("ran")).toBe(false);
});
