import { countOf, type Headless } from "../shared/headless.ts";
import { valueAt } from "../shared/host.ts";
import { CONFIG, HOOKS } from "./emit.ts";

export const headless: Headless = {
  program: "codex",
  keys: ["OPENAI_API_KEY", "CODEX_API_KEY"],
  settings: [HOOKS, CONFIG],
  waives: ["project-trust", "hook-trust", "instructions"],
  launch: ({ root, model, hidden }) => ({
    args: [
      ...["exec", "--json", "--skip-git-repo-check", "-s", "workspace-write", "--dangerously-bypass-hook-trust"],
      ...["-c", `projects={${JSON.stringify(root)}={trust_level="trusted"}}`],
      ...["-c", `shell_environment_policy.exclude=${JSON.stringify(hidden.names)}`],
      ...(model ? [`--model=${model}`] : []),
      "-",
    ],
  }),
  hasSpoken: ({ item }) => item !== undefined && valueAt(item, "type") !== "error",
  tokensIn: ({ type, usage }) =>
    type === "turn.completed"
      ? { input: countOf(valueAt(usage, "input_tokens")), output: countOf(valueAt(usage, "output_tokens")) }
      : undefined,
};
