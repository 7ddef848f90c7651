import { join } from "node:path";
import { modeWithin } from "../../compiler/emit/team.ts";
import { type Host, ownCommandIn, readSettings } from "../shared/host.ts";
import { lostDefault } from "../shared/servers.ts";
import { enforcerWithoutCaller } from "../shared/unnamed.ts";
import { emit, HOOKS } from "./emit.ts";
import { importer } from "./importer.ts";
import { chatSandbox } from "./sandbox.ts";

const MAX_DEPTH = 2;

export const cursor: Host = {
  name: "cursor",
  title: "Cursor",
  caller: "unnamed",
  agentMarkers: ["CURSOR_AGENT"],
  folder: ".cursor",
  policy: { hookSettings: [HOOKS], programs: ["cursor-agent"], usesLoginShell: true },
  acceptsModel: (model) => /^[\w.[\]=,-]+$/.test(model),
  vetField(key, value) {
    if (["name", "description", "tools"].includes(key) || (key === "readonly" && value !== true)) return "owned";
    return ["model", "is_background", "readonly"].includes(key) ? "passed" : "dropped";
  },
  mode(ir) {
    const { mode, reason } = modeWithin(ir, MAX_DEPTH);
    return { mode, reason: `${reason}; hooks name no caller, so a task binds the whole project` };
  },
  enforcer: enforcerWithoutCaller,
  requirements: () => [
    {
      id: "trust",
      met: null,
      problem: "Cursor runs hooks only in a trusted workspace.",
      fix: "Trust the workspace, and switch on the MCP server `rolepack` in Cursor's settings.",
    },
  ],
  replay: {
    reason: "Cursor cannot be run without an account",
    command: (root) => ownCommandIn(readSettings(join(root, HOOKS)), "hooks", "preToolUse"),
    payload: (move, root) => ({
      hook_event_name: "preToolUse",
      cursor_version: "replay",
      workspace_roots: [root],
      cwd: root,
      tool_use_id: crypto.randomUUID(),
      ...(move.kind === "shell"
        ? { tool_name: "Shell", tool_input: { command: move.command } }
        : { tool_name: "Write", tool_input: { file_path: move.path } }),
    }),
  },
  chatSandbox,
  importer,
  serverGap: lostDefault,
  emit,
};
