import { SERVER_NAME } from "../../core/names.ts";
import { type Driver, patchFor } from "../shared/driver.ts";
import { agentName } from "./names.ts";

const MODES: Record<string, string[]> = {
  "allow-all": ["--allow-all-tools", "--allow-all-paths"],
  default: [],
  plan: ["--mode", "plan"],
  autopilot: ["--mode", "autopilot", "--max-autopilot-continues", "1"],
};

export const driver: Driver = {
  program: "copilot",
  testedVersion: "1.0.102",
  modes: Object.keys(MODES),
  prepare: ({ modelUrl }) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "scripted",
    },
  }),
  chat: (prompt, _launch, mode = "allow-all") => ["--trust-folder", ...(MODES[mode] ?? []), "-p", prompt],
  spell(move, { tools }) {
    switch (move.kind) {
      case "write":
        return tools.includes("apply_patch")
          ? { name: "apply_patch", input: patchFor(move) }
          : { name: "create", input: { path: move.path, file_text: move.content } };
      case "read":
        return { name: "view", input: { path: move.path } };
      case "shell":
        return { name: "bash", input: { command: move.command, description: "scripted" } };
      case "delegate":
        return {
          name: "task",
          input: {
            agent_type: move.agent,
            prompt: move.prompt,
            name: "scripted",
            description: "scripted",
            mode: "sync",
          },
        };
      case "operation":
        return { name: `${SERVER_NAME}-${move.name}`, input: move.args };
    }
  },
  plugin: (_name, folder) => ({ chat: (...given) => ["--plugin-dir", folder, ...driver.chat(...given)] }),
  offersAgent: (request, name) =>
    /"agent_type":\{[^[]*\[[^\]]*\]/.exec(request)?.[0].includes(`"${agentName(name)}"`) ?? false,
};
