import { listedToolsOf } from "../../compiler/emit/team.ts";
import { countOf, type Headless, SCRIPTS } from "../shared/headless.ts";
import { PROJECT_MCP } from "../shared/hooks.ts";
import { valueAt } from "../shared/host.ts";
import { LOCAL_SETTINGS, SETTINGS } from "./emit.ts";
import { sandboxForRun } from "./sandbox.ts";
import { NATIVE_TOOLS, nativeTools } from "./tools.ts";

export const headless: Headless = {
  program: "claude",
  keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"],
  settings: [SETTINGS, LOCAL_SETTINGS, PROJECT_MCP.path],
  definitions: [
    ".claude/{agents,commands}/**/*.md",
    ".claude/skills/*/SKILL.md",
    ".claude/skills/*/{.mcp,.lsp,hooks/hooks,.claude-plugin/plugin}.json",
  ],
  plugins: [".claude/plugins/**", `.claude/hooks/**/${SCRIPTS}`],
  waives: ["subfolders"],
  sandboxNotice:
    "Give `git add` its files by name: the dotfiles that `git status` shows as new may be the sandbox's own.",
  sandboxPrograms: ["socat"],
  launch({ ir, root, role, model, hidden, bounds }) {
    const loadsRole = role.name !== ir.lead;
    const args = [
      ...["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"],
      // Nobody is there to answer the host's own questions. The hook still judges each call.
      `--allowedTools=${(listedToolsOf(ir, role) ?? Object.keys(NATIVE_TOOLS))
        .filter((tool) => tool !== "mcp:*")
        .flatMap(nativeTools)
        .join(",")}`,
      ...(bounds ? [`--settings=${JSON.stringify({ sandbox: sandboxForRun(ir, root, bounds) })}`] : []),
      ...(loadsRole ? [`--agent=${ir.prefix}${role.name}`] : []),
      ...(model ? [`--model=${model}`] : []),
    ];
    // A role that is quick to finish must have `step_submit` in its first request.
    return { args, loadsRole, env: { CLAUDE_ENV_FILE: hidden.script, CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "5000" } };
  },
  hasSpoken: ({ type }) => type === "assistant",
  hooksCountTokens: true,
  tokensIn({ type, usage }) {
    const read = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"].map((key) =>
      valueAt(usage, key),
    );
    return type === "result"
      ? { input: countOf(...read), output: countOf(valueAt(usage, "output_tokens")) }
      : undefined;
  },
};
