import { SERVER_NAME } from "../../core/names.ts";
import type { Driver } from "../shared/driver.ts";
import { SETTINGS } from "./emit.ts";
import { EXTENSIONS } from "./packaging.ts";
import { ACKNOWLEDGMENTS, agentHashes } from "./trust.ts";

export const driver: Driver = {
  program: "gemini",
  testedVersion: "0.72.0",
  modes: ["yolo", "default", "auto_edit", "plan"],
  prepare: ({ ir, root, modelUrl }) => ({
    env: {
      GEMINI_API_KEY: "dummy",
      GOOGLE_GEMINI_BASE_URL: modelUrl,
      GEMINI_CLI_TRUST_WORKSPACE: "true",
      GEMINI_CLI_NO_RELAUNCH: "true",
    },
    files: {
      [SETTINGS]: JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        model: { disableLoopDetection: true },
      }),
      [ACKNOWLEDGMENTS]: JSON.stringify({ [root]: agentHashes(ir, root) }),
    },
  }),
  chat: (prompt, _launch, mode = "yolo") => ["-m", "gemini-2.5-flash", "--approval-mode", mode, "-p", prompt],
  spell(move) {
    switch (move.kind) {
      case "write":
        return { name: "write_file", input: { file_path: move.path, content: move.content } };
      case "read":
        return { name: "read_file", input: { file_path: move.path } };
      case "shell":
        return { name: "run_shell_command", input: { command: move.command } };
      case "delegate":
        return { name: "invoke_agent", input: { agent_name: move.agent, prompt: move.prompt } };
      case "operation":
        return { name: `mcp_${SERVER_NAME}_${move.name}`, input: move.args };
    }
  },
  finish: ({ tools }, words) =>
    tools.includes("complete_task") ? { name: "complete_task", input: { result: words } } : undefined,
  // The hook takes the one for a child's end, and is told outright which server the others belong to.
  toolsIn: ({ tools }) => tools.filter((name) => name !== "complete_task" && !name.startsWith("mcp_")),
  plugin: (name) => ({ installedIn: EXTENSIONS + name }),
  offersAgent: (request, name) => request.includes(`- ${name} -> `),
};
