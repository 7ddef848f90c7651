import { modeWithin } from "../../compiler/emit/team.ts";
import type { Target } from "../../compiler/target.ts";
import { isReadOnly } from "../../runtime-shim/policy.ts";
import { emit, HOOKS } from "./emit.ts";

const MAX_DEPTH = 2;

export const cursor: Target = {
  name: "cursor",
  folder: ".cursor",
  policy: { hookSettings: [HOOKS], programs: ["cursor-agent"] },
  acceptsModel: (model) => /^[\w.[\]=,-]+$/.test(model),
  vetField(key, value) {
    if (["name", "description", "tools"].includes(key) || (key === "readonly" && value !== true)) return "owned";
    return ["model", "is_background", "readonly"].includes(key) ? "passed" : "dropped";
  },
  mode(ir) {
    const { mode, reason } = modeWithin(ir, MAX_DEPTH);
    return { mode, reason: `${reason}; hooks name no caller, so a task binds the whole project` };
  },
  enforcer(kind, ir, role) {
    if (kind === "owner") return "prompt";
    if (!role) return "shim";
    // `readonly` is the only limit that an agent file can state.
    return kind === "tools" && role.name !== ir.lead && isReadOnly(role) ? "host" : "prompt";
  },
  setup: "Trust the workspace, and switch on the MCP server `rolepack` in Cursor's settings.",
  emit,
};
