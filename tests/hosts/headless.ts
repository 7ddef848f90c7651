import { readFileSync, writeFileSync } from "node:fs";
import { scratch } from "../support/project.ts";
import { Conversation, PATH } from "./hosts.ts";

export const HOST_KEYS = {
  "claude-code": "ANTHROPIC_API_KEY",
  codex: "SCRIPTED_KEY",
  opencode: "OPENAI_API_KEY",
  "gemini-cli": "GEMINI_API_KEY",
};

export const hostProvider = (target) => ({
  host: target,
  keyEnv: HOST_KEYS[target],
  model: target === "gemini-cli" ? "gemini-2.5-flash" : undefined,
});

/** Builds, commits and trusts a site, and points the real host that `run` will start at a scripted model. */
export async function putOnHost(site, target) {
  site.cli("build");
  const conversation = new Conversation(site.commit(), target);
  const { launch, env } = await conversation.prepare();
  // The host is given no trust of its own here: `rolepack trust` has to be enough.
  const { GEMINI_CLI_TRUST_WORKSPACE: _trusted, ...untrusting } = env;
  const config = `${launch.home}/.codex/config.toml`;
  if (target === "codex") writeFileSync(config, readFileSync(config, "utf8").replace(/^\[projects.*/ms, ""));
  Object.assign(site.env, untrusting, {
    HOME: launch.home,
    TMPDIR: scratch(),
    PATH,
    [HOST_KEYS[target]]: "dummy-key-of-the-host",
  });
  site.trusted();
  return conversation;
}
