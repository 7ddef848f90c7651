import { modeWithin } from "../../compiler/emit/team.ts";
import { readText } from "../../core/disk.ts";
import { isLike, isMap, VENDOR_AND_MODEL, vetting } from "../shared/fields.ts";
import { type Host, type Requirement, type UserContext, valueAt } from "../shared/host.ts";
import { installedRequirement } from "../shared/installing.ts";
import { driver } from "./driver.ts";
import { builtRole, emit, hasNativeTools, MAX_DEPTH } from "./emit.ts";
import { importer } from "./importer.ts";
import { configPath, install, readConfig } from "./install.ts";

function requirements(user: UserContext): Requirement[] {
  const installed = installedRequirement(openclaw, user);
  const plugins = installed.met ? readConfig(readText(configPath(user)) ?? "{}").plugins : undefined;
  const isOff = [valueAt(plugins, "enabled"), valueAt(plugins, "entries", "rolepack", "enabled")].includes(false);
  return [
    installed,
    {
      id: "plugin-on",
      met: !isOff && ![valueAt(plugins, "deny")].flat().includes("rolepack"),
      problem: `${configPath(user)} switches the plugin off, and the gateway serves the team without it.`,
      fix: "Remove that from `plugins`.",
    },
    {
      id: "gateway",
      met: null,
      problem: "The gateway loads the plugin when it starts, and `openclaw agent exec` runs no hook at all.",
      fix: "Restart the gateway after an install, and reach the team only through it.",
    },
  ];
}

export const openclaw: Host = {
  name: "openclaw",
  title: "OpenClaw",
  caller: "observed",
  agentMarkers: ["OPENCLAW_SHELL"],
  folder: ".openclaw",
  policy: {
    hookSettings: [".openclaw/openclaw.json", ".openclaw/rolepack/team.json"],
    programs: ["openclaw"],
    reportsExit: true,
    chat: "/rolepack ",
  },
  reservedNames: ["openclaw", "crestodian", "main"],
  acceptsModel: isLike(VENDOR_AND_MODEL),
  // One unknown key voids the host's whole config.
  vetField: vetting(["workspace", "cwd", "tools", "subagents", "skills"], {
    model: isLike(VENDOR_AND_MODEL),
    identity: isMap,
    sandbox: isMap,
  }),
  mode: (ir) => modeWithin(ir, MAX_DEPTH),
  // `sessions_send` ignores the host's own list of agents, so delegation is the shim's to enforce.
  enforcer: (kind, ir, role) => (kind === "tools" && role && hasNativeTools(ir, role) ? "host" : "shim"),
  requirements,
  install,
  inProcess: true,
  importer,
  builtRole,
  emit,
  driver,
};
