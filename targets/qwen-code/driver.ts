import { join } from "node:path";
import { SERVER_NAME } from "../../core/names.ts";
import { type Driver, namesMatching } from "../shared/driver.ts";
import { SETTINGS } from "./emit.ts";

export const driver: Driver = {
  program: "qwen",
  testedVersion: "0.24.4",
  modes: ["yolo", "default", "auto-edit", "auto", "plan"],
  prepare: ({ home, modelUrl }) => ({
    env: {
      OPENAI_API_KEY: "dummy",
      OPENAI_BASE_URL: `${modelUrl}/v1`,
      OPENAI_MODEL: "scripted",
      QWEN_CODE_NO_RELAUNCH: "true",
      // The host is started once for each mode, and compiles its code only the first time.
      NODE_COMPILE_CACHE: join(home, ".cache/node"),
    },
    files: {
      [SETTINGS]: JSON.stringify({
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
        // These start agents of the host's own, which follow no script.
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false, enableAutoSkill: false },
      }),
    },
  }),
  chat: (prompt, _launch, mode = "yolo") => ["--auth-type", "openai", "--approval-mode", mode, "-p", prompt],
  spell(move) {
    switch (move.kind) {
      case "write":
        return { name: "write_file", input: { file_path: move.path, content: move.content } };
      case "read":
        return { name: "read_file", input: { file_path: move.path } };
      case "shell":
        return { name: "run_shell_command", input: { command: move.command } };
      case "delegate":
        return {
          name: "agent",
          input: { subagent_type: move.agent, description: "scripted", prompt: move.prompt, run_in_background: false },
        };
      case "operation":
        return { name: `mcp__${SERVER_NAME}__${move.name}`, input: move.args };
    }
  },
  // In auto mode, the host asks whether each call is safe.
  sideCall: { name: "respond_in_schema", input: { shouldBlock: false } },
  toolsIn: ({ tools, raw }) => [...tools, ...namesMatching(raw, /\\n- \\"(\w+)\\": \\"/g)],
  offersAgent: (request, name) => request.includes(`\\n- **${name}**: `),
};
