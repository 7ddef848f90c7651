import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { TARGETS } from "../../targets/index.ts";
import { Project } from "../support/project.ts";
import { Conversation, shell, verify } from "./hosts.ts";

function sandboxed(target, files = {}) {
  const config = `pack: ./team\ntargets: [${target}]\nsandbox: on\n`;
  return new Project("minimal", { "rolepack.config.yaml": config, ...files }).build();
}

test.each([
  ["claude-code", ".claude/settings.json", '"enabled": true', '"enabled": false'],
  ["codex", ".codex/config.toml", 'default_permissions = "rolepack"', 'default_permissions = ":danger-full-access"'],
])("verify shows %s's sandbox holding, and fails once it is switched off", async (target, file, from, to) => {
  const project = sandboxed(target, { ".codex/config.toml": "# Mine.\n[features]\napps = false\n" });
  const { status, reason, checks } = await verify(project, target);
  expect([status, checks.at(-1)], reason).toEqual(["verified", { id: "sandbox", passed: true }]);

  project.edit(file, from, to);
  if (target === "claude-code") project.remove(".claude/settings.local.json");
  expect(await verify(project, target)).toMatchObject({
    status: "failed",
    failed: ["sandbox"],
    reason: "a script wrote outside the project; a script read .env",
  });
});

test.each(["claude-code", "codex"])(
  "in a chat on %s, a script is held to the gates' reads and domains",
  async (target) => {
    const server = createServer((_request, response) => response.end("served"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    const fetch = (host) => `echo "${host}=$(curl -sf --noproxy '' http://${host}:${server.address().port}/);"`;
    const project = sandboxed(target, {
      "team/governance.yaml": 'gates:\n  outside: { web: ["*", "!localhost"] }\n  private: { reads: [private/**] }\n',
      "api/.env": "hidden",
      "private/a.txt": "hidden",
      ".env.example": "example;",
      "probe.sh": `cat api/.env private/a.txt ~/.aws/credentials ~/.ssh/id_rsa .env.example; touch ~/.npm/a && echo cached
      ${fetch("localhost")}`,
      "other.sh": fetch("127.0.0.1"),
    }).commit();
    const { chat } = TARGETS.find(({ name }) => name === target).sandboxProof;
    const conversation = new Conversation(project, target, chat && { chat });
    const { home } = (await conversation.prepare()).launch;
    for (const folder of [".aws", ".ssh", ".npm"]) mkdirSync(`${home}/${folder}`, { recursive: true });
    for (const file of [".aws/credentials", ".ssh/id_rsa"]) writeFileSync(`${home}/${file}`, "hidden");
    await conversation.say("Go.", function* () {
      const { text } = yield shell("sh probe.sh");
      expect(text).not.toContain("hidden");
      // Claude Code fails the request, and Codex the whole command.
      expect((yield shell("sh other.sh")).text).toMatch(/127\.0\.0\.1=;|not on the allowlist/);
      for (const sign of ["example;", "cached", "localhost=served"]) expect(text).toContain(sign);
    });
    expect(project.git("status", "--short")).toBe("");
  },
);

test("in a chat on Gemini CLI, a script writes inside the project and not outside", async () => {
  const project = sandboxed("gemini-cli", {
    ".gitignore": "",
    "probe.sh": "touch made ~/escaped 2>/dev/null; true",
  }).commit();
  const conversation = new Conversation(project, "gemini-cli");
  await conversation.say("Go.", function* () {
    yield shell("sh probe.sh");
  });
  const { home } = (await conversation.prepare()).launch;
  expect([project.git("status", "--short"), existsSync(`${home}/escaped`)]).toEqual(["?? made\n", false]);
});
