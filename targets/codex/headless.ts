import { countOf, type Headless, SCRIPTS } from "../shared/headless.ts";
import { valueAt } from "../shared/host.ts";
import { CONFIG, HOOKS } from "./emit.ts";
import { sandboxForRun } from "./sandbox.ts";

export const headless: Headless = {
  program: "codex",
  keys: ["OPENAI_API_KEY", "CODEX_API_KEY"],
  settings: [HOOKS, CONFIG],
  definitions: [".codex/agents/**/*.toml"],
  plugins: [".codex/{plugins,rules}/**", `.codex/hooks/**/${SCRIPTS}`, ".agents/plugins/**"],
  waives: ["project-trust", "hook-trust", "instructions"],
  launch: ({ root, model, hidden, bounds }) => ({
    args: [
      ...["exec", "--json", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"],
      ...(bounds ? sandboxForRun(bounds) : ["-s", "danger-full-access"]),
      ...["-c", `projects={${JSON.stringify(root)}={trust_level="trusted"}}`],
      ...["-c", `shell_environment_policy.exclude=${JSON.stringify(hidden.names)}`],
      ...(model ? [`--model=${model}`] : []),
      "-",
    ],
  }),
  hasSpoken: ({ item }) => item !== undefined && valueAt(item, "type") !== "error",
  hooksCountTokens: true,
  tokensIn: ({ type, usage }) =>
    type === "turn.completed"
      ? { input: countOf(valueAt(usage, "input_tokens")), output: countOf(valueAt(usage, "output_tokens")) }
      : undefined,
};
