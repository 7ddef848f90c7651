import { modeWithin } from "../../compiler/emit/team.ts";
import type { Target } from "../../compiler/target.ts";
import { emit, hasNativeTools, MAX_DEPTH } from "./emit.ts";

export const openclaw: Target = {
  name: "openclaw",
  folder: ".openclaw",
  policy: { hookSettings: [".openclaw/openclaw.json"], programs: ["openclaw"], chat: "/rolepack " },
  reservedNames: ["openclaw", "crestodian", "main"],
  acceptsModel: (model) => /^[\w.-]+\/\S+$/.test(model),
  vetField(key) {
    if (["name", "description", "workspace", "cwd", "tools", "subagents", "skills"].includes(key)) return "owned";
    // One unknown key voids the host's whole config.
    return ["model", "identity", "sandbox"].includes(key) ? "passed" : "dropped";
  },
  mode: (ir) => modeWithin(ir, MAX_DEPTH),
  // `sessions_send` ignores the host's own list of agents, so delegation is the shim's to enforce.
  enforcer: (kind, ir, role) => (kind === "tools" && role && hasNativeTools(ir, role) ? "host" : "shim"),
  setup:
    "Merge .rolepack/openclaw/team.json into OpenClaw's config, and start the gateway with ROLEPACK_PROJECT set to this folder.",
  emit,
};
