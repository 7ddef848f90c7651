import { join } from "node:path";
import { STEP_VARIABLE } from "../../core/names.ts";
import { countOf, type Headless, SCRIPTS } from "../shared/headless.ts";
import { valueAt } from "../shared/host.ts";
import { SETTINGS } from "./emit.ts";
import { SANDBOX_VARIABLE } from "./sandbox.ts";

export const headless: Headless = {
  program: "gemini",
  keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
  settings: [SETTINGS],
  definitions: [".gemini/agents/**/*.md"],
  plugins: [".gemini/extensions/**", `.gemini/hooks/**/${SCRIPTS}`, ".gemini/{.env,sandbox*}"],
  waives: ["project-trust", "agents-acknowledged"],
  ownFolders: (home, env) => [join(env.GEMINI_CLI_HOME ?? home, ".gemini")],
  launch: ({ model, hidden, identity }) => ({
    // In any other mode a headless run is offered no shell, no write and no MCP tool.
    args: ["-o", "stream-json", "--approval-mode", "yolo", ...(model ? [`--model=${model}`] : [])],
    env: {
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      BASH_ENV: hidden.script,
      [SANDBOX_VARIABLE]: "false",
      [`GEMINI_CLI_${STEP_VARIABLE}`]: identity,
    },
  }),
  hasSpoken: ({ type, role }) => type === "tool_use" || role === "assistant",
  tokensIn: ({ type, stats }) =>
    type === "result"
      ? { input: countOf(valueAt(stats, "input_tokens")), output: countOf(valueAt(stats, "output_tokens")) }
      : undefined,
};
