/** The registry: one line for each host. The first is the default. */
import { claudeCode } from "./claude-code/target.ts";
import { codex } from "./codex/target.ts";
import { copilot } from "./copilot/target.ts";
import { cursor } from "./cursor/target.ts";
import { functionCalling } from "./function-calling/target.ts";
import { geminiCli } from "./gemini-cli/target.ts";
import { generic } from "./generic/target.ts";
import { hermes } from "./hermes/target.ts";
import { openclaw } from "./openclaw/target.ts";
import { opencode } from "./opencode/target.ts";
import { qwenCode } from "./qwen-code/target.ts";
import type { Host } from "./shared/host.ts";
import { windsurf } from "./windsurf/target.ts";

export const TARGETS: Host[] = [
  claudeCode,
  cursor,
  openclaw,
  functionCalling,
  codex,
  opencode,
  geminiCli,
  copilot,
  qwenCode,
  windsurf,
  hermes,
  generic,
];

export const targetNames: readonly string[] = TARGETS.map(({ name }) => name);
