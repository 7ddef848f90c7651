import { modeWithin } from "../../compiler/emit/team.ts";
import type { Target } from "../../compiler/target.ts";
import { hasTool } from "../../runtime-shim/policy.ts";
import type { Driver } from "../driver.ts";
import { driver } from "./driver.ts";
import { emit, LOCAL_SETTINGS, SETTINGS } from "./emit.ts";
import { isClaudeModel } from "./tools.ts";

const MAX_DEPTH = 3;
const OWNED_FIELDS = ["name", "description", "tools", "allowed-tools", "allowedTools", "skills"];

export const claudeCode: Target & { driver: Driver } = {
  name: "claude-code",
  folder: ".claude",
  policy: { hookSettings: [SETTINGS, LOCAL_SETTINGS], programs: ["claude", "claude-code"], chat: "/" },
  acceptsModel: isClaudeModel,
  vetField(key, value, role) {
    // `memory` gives an agent Write and Edit, whatever its tools.
    if (OWNED_FIELDS.includes(key) || (key === "memory" && !hasTool(role, "write"))) return "owned";
    return key === "model" && !isClaudeModel(String(value)) ? "dropped" : "passed";
  },
  mode: (ir) => modeWithin(ir, MAX_DEPTH),
  enforcer(kind, ir, role) {
    if (!role || role.name === ir.lead) return "shim";
    return kind === "tools" || (kind === "delegates" && role.delegates.length === 0) ? "host" : "shim";
  },
  emit,
  driver,
};
