import { SERVER_NAME } from "../../core/names.ts";
import type { Driver } from "../shared/driver.ts";

export const driver: Driver = {
  program: "claude",
  prepare: ({ modelUrl }) => ({
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
  chat: (prompt) => ["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
  spell(move) {
    switch (move.kind) {
      case "write":
        return { name: "Write", input: { file_path: move.path, content: move.content } };
      case "read":
        return { name: "Read", input: { file_path: move.path } };
      case "shell":
        return { name: "Bash", input: { command: move.command } };
      case "delegate":
        return {
          name: "Agent",
          input: { subagent_type: move.agent, description: "scripted", prompt: move.prompt, run_in_background: false },
        };
      case "operation":
        return { name: `mcp__${SERVER_NAME}__${move.name}`, input: move.args };
    }
  },
  offersAgent: (request, name) => request.includes(`\\n- ${name}: `),
};
