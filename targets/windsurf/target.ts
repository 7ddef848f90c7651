import { join } from "node:path";
import { modeWithin } from "../../compiler/emit/team.ts";
import { isLike, vetting } from "../shared/fields.ts";
import { type Host, ownCommandIn, readSettings } from "../shared/host.ts";
import { lostDefault } from "../shared/servers.ts";
import { enforcerWithoutCaller } from "../shared/unnamed.ts";
import { emit, HOOKS } from "./emit.ts";
import { importer } from "./importer.ts";

const acceptsModel = isLike(/^[\w.-]+$/);

export const windsurf: Host = {
  name: "windsurf",
  title: "Devin Desktop (Windsurf)",
  caller: "unnamed",
  folder: ".devin",
  policy: {
    hookSettings: [HOOKS, ".devin/config.json", ".devin/config.local.json"],
    programs: ["devin"],
    usesLoginShell: true,
  },
  acceptsModel,
  vetField: vetting(["allowed-tools", "permissions", "max-nesting"], { model: acceptsModel }),
  mode(ir) {
    const { mode, reason } = modeWithin(ir, 1);
    return { mode, reason: `${reason}; hooks name no caller, so a task binds the whole project` };
  },
  enforcer: enforcerWithoutCaller,
  requirements: () => [
    {
      id: "trust",
      met: null,
      problem: "Restricted Mode switches hooks off without a warning.",
      fix: "Trust the workspace, and check that /hooks lists rolepack's.",
    },
  ],
  replay: {
    reason: "Devin Desktop cannot be run without an account",
    command: (root) => ownCommandIn(readSettings(join(root, HOOKS)), "PreToolUse"),
    payload: (move) => ({
      hook_event_name: "PreToolUse",
      session_id: "replay",
      prompt_id: "replay",
      ...(move.kind === "shell"
        ? { tool_name: "exec", tool_input: { command: move.command } }
        : { tool_name: "write", tool_input: { file_path: move.path } }),
    }),
  },
  importer,
  serverGap: lostDefault,
  emit,
};
