import { join } from "node:path";
import { countOf, type Headless } from "../shared/headless.ts";
import { valueAt } from "../shared/host.ts";
import { CONFIG } from "./emit.ts";

export const headless: Headless = {
  program: "opencode",
  keys: ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "OPENROUTER_API_KEY"],
  settings: [CONFIG, "opencode.json", "opencode.jsonc"],
  definitions: [".opencode/{package,opencode}.{json,jsonc}", ".opencode/{command,commands}/**/*.md"],
  plugins: [".opencode/{plugin,plugins,tool,tools}/**"],
  installs: /^@opencode-ai\/plugin@\d[\w.-]*$/,
  ownFolders: (home, env) =>
    Object.entries({ DATA: ".local/share", STATE: ".local/state", CONFIG: ".config", CACHE: ".cache" }).map(
      ([kind, usual]) => join(env[`XDG_${kind}_HOME`] || join(home, usual), "opencode"),
    ),
  launch: ({ role, model }) => ({
    args: [
      "run",
      "--format",
      "json",
      "--auto",
      `--title=rolepack: ${role.name}`,
      ...(model ? [`--model=${model}`] : []),
    ],
  }),
  hasSpoken: ({ type }) => type === "step_start",
  hooksCountTokens: true,
  tokensIn({ type, part }) {
    const count = (...keys: string[]): number | undefined =>
      countOf(...keys.map((key) => valueAt(part, "tokens", ...key.split("."))));
    return type === "step_finish"
      ? { input: count("input", "cache.read", "cache.write"), output: count("output", "reasoning") }
      : undefined;
  },
};
