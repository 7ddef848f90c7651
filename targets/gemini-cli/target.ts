import { modeWithin } from "../../compiler/emit/team.ts";
import { isLike, isNumber, vetting } from "../shared/fields.ts";
import type { Host } from "../shared/host.ts";
import { driver } from "./driver.ts";
import { emit, SETTINGS } from "./emit.ts";
import { headless } from "./headless.ts";
import { importer } from "./importer.ts";
import { packaging } from "./packaging.ts";
import { enabledPlugins } from "./plugins.ts";
import { chatSandbox } from "./sandbox.ts";
import { pluginRequirements, requirements, settings } from "./trust.ts";

const acceptsModel = isLike(/^(?:gemini|gemma|auto|inherit$|pro$|flash)/);

export const geminiCli: Host = {
  name: "gemini-cli",
  title: "Gemini CLI",
  caller: "inferred",
  agentMarkers: ["GEMINI_CLI"],
  folder: ".gemini",
  policy: {
    hookSettings: [SETTINGS, ".gemini/trustedFolders.json"],
    programs: ["gemini"],
    reportsExit: true,
    readsReports: true,
    linesByHook: true,
  },
  reservedNames: ["generalist", "cli_help", "codebase_investigator"],
  acceptsModel,
  vetField: vetting(["tools", "kind", "mcpServers", "mcp_servers"], {
    model: acceptsModel,
    temperature: isNumber,
    max_turns: isNumber,
    timeout_mins: isNumber,
  }),
  mode: (ir) => modeWithin(ir, 1),
  enforcer: (kind, ir, role) =>
    role && role.name !== ir.lead && (kind === "tools" || kind === "delegates") ? "host" : "shim",
  requirements,
  settings,
  chatSandbox,
  importer,
  builtInCommands:
    "about agents auth bug chat clear compress copy directory docs editor extensions help hooks ide init mcp memory model plan privacy quit restore resume settings skills stats theme tools vim".split(
      " ",
    ),
  emit,
  packaging,
  plugins: { enabled: enabledPlugins, requirements: pluginRequirements },
  driver,
  headless,
};
