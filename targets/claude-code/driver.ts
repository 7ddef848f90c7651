import { SERVER_NAME } from "../../core/names.ts";
import { type Driver, namesMatching } from "../shared/driver.ts";
import { serverInPlugin } from "./packaging.ts";

/** In auto mode, a subagent's report reaches its parent only through this tool. */
const HAND_BACK = "SubagentHandback";
const DEFERRED = /deferred tools are now available via ToolSearch.*?:((?:\\n[\w-]+)+)/g;

export const driver: Driver = {
  program: "claude",
  testedVersion: "2.1.358",
  modes: ["acceptEdits", "default", "plan", "auto", "dontAsk", "bypassPermissions"],
  prepare: ({ modelUrl }) => ({
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // On a busy machine the first request would otherwise go out before the server has listed its tools.
      CLAUDE_CODE_MCP_STARTUP_WAIT_MS: "20000",
      // Auto mode then asks the model, and not a server of its own, whether a call is safe.
      CLAUDE_CODE_AUTO_MODE_SERVER: "0",
    },
  }),
  chat: (prompt, _launch, mode = "acceptEdits") => ["-p", prompt, "--permission-mode", mode, "--allowedTools", "Bash"],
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
  sideAnswer: "<severity>0</severity>",
  finish: ({ tools, raw }, words) =>
    tools.includes(HAND_BACK) && !raw.includes(`"name":"${HAND_BACK}","input":`)
      ? { name: HAND_BACK, input: { message: words } }
      : undefined,
  toolsIn: ({ tools, raw }) => [
    ...tools,
    ...namesMatching(raw, DEFERRED).flatMap((list) => list.split("\\n").slice(1)),
  ],
  plugin: (name, folder) => ({
    chat: (...given) => ["--plugin-dir", folder, ...driver.chat(...given)],
    spell: (move, request) =>
      move.kind === "operation"
        ? { name: `mcp__${serverInPlugin({ name }, SERVER_NAME)}__${move.name}`, input: move.args }
        : driver.spell(move, request),
  }),
  offersAgent: (request, name) => request.includes(`\\n- ${name}: `),
};
