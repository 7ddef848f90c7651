import { modeWithin } from "../../compiler/emit/team.ts";
import { isLike, isNumber, NO_ALIAS, vetting } from "../shared/fields.ts";
import type { Host } from "../shared/host.ts";
import { driver } from "./driver.ts";
import { emit, SETTINGS } from "./emit.ts";
import { importer } from "./importer.ts";
import { requirements, settings } from "./trust.ts";

const MAX_DEPTH = 5;
const acceptsModel = isLike(NO_ALIAS);

export const qwenCode: Host = {
  name: "qwen-code",
  title: "Qwen Code",
  caller: "observed",
  agentMarkers: ["QWEN_CODE"],
  folder: ".qwen",
  policy: {
    hookSettings: [SETTINGS, ".qwen/trustedFolders.json", ".qwen/mcpApprovals.json"],
    notes: ["~/.qwen", "$QWEN_HOME"].flatMap((folder) => [
      `${folder}/plans/*`,
      `${folder}/projects/*/memory*`,
      `${folder}/memories/*`,
    ]),
    programs: ["qwen"],
    reportsExit: true,
    readsReports: true,
  },
  reservedNames: ["self", "system", "user", "model", "tool", "config", "default", "main", "fork"],
  acceptsModel,
  vetField: vetting(["tools", "disallowedTools", "mcpServers", "hooks", "executor", "approvalMode", "permissionMode"], {
    model: acceptsModel,
    maxTurns: isNumber,
    color: isLike(/^[a-z]+$/),
  }),
  mode: (ir) => modeWithin(ir, MAX_DEPTH),
  enforcer: () => "shim",
  requirements,
  settings,
  builtInCommands:
    "agents auth branch bug cd clear compress config context copy diff directory docs doctor editor export extensions fork goal help hooks ide init language log mcp memory model permissions plan quit rename restore resume rewind settings skills stats status summary tasks theme tools trust vim".split(
      " ",
    ),
  importer,
  emit,
  driver,
};
