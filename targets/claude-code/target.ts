import { join } from "node:path";
import { modeWithin } from "../../compiler/emit/team.ts";
import { hasTool } from "../../core/policy.ts";
import { BORROWER_NAMES } from "../borrowers.ts";
import { PROJECT_MCP } from "../shared/hooks.ts";
import {
  asDoubt,
  type Host,
  ownCommandIn,
  type Requirement,
  readSettings,
  startsShim,
  type UserContext,
  type UserPlace,
} from "../shared/host.ts";
import { hooksNotDisabled, unloadableSettings } from "../shared/settings.ts";
import { driver } from "./driver.ts";
import { emit, LOCAL_SETTINGS, SETTINGS } from "./emit.ts";
import { headless } from "./headless.ts";
import { importer } from "./importer.ts";
import { managedSettings } from "./managed.ts";
import { packaging } from "./packaging.ts";
import { enabledPlugins, userSettings } from "./plugins.ts";
import { chatSandbox, sandboxProof } from "./sandbox.ts";
import { settings } from "./settings.ts";
import { isClaudeModel } from "./tools.ts";

const MAX_DEPTH = 3;
const OWNED_FIELDS = ["name", "description", "tools", "allowed-tools", "allowedTools", "skills"];

function hooksOn(user: UserPlace): Requirement[] {
  return hooksNotDisabled(user.root, [SETTINGS, LOCAL_SETTINGS], [userSettings(user)]);
}

function requirements(user: UserContext): Requirement[] {
  const { root } = user;
  const [committed, local] = [SETTINGS, LOCAL_SETTINGS].map((file) =>
    ownCommandIn(readSettings(join(root, file)), "hooks", "PreToolUse"),
  );
  return [
    ...unloadableSettings(root, settings),
    ...managedSettings(user),
    ...hooksOn(user),
    {
      id: "subfolders",
      met: startsShim(readSettings(join(root, LOCAL_SETTINGS))),
      problem: `Started in a subfolder, Claude Code reads hooks only from ${LOCAL_SETTINGS}, which has none.`,
      fix: "Run `rolepack build` in this checkout.",
    },
    {
      id: "local-current",
      met: local === undefined || local === committed,
      problem: `The hooks in ${LOCAL_SETTINGS} are from another build than those in ${SETTINGS}, so each call is judged twice.`,
      fix: "Run `rolepack build` in this checkout.",
    },
  ];
}

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  caller: "observed",
  agentMarkers: ["CLAUDECODE", "CLAUDE_CODE_SESSION_ID"],
  requirements,
  settings,
  borrowers: BORROWER_NAMES,
  folder: ".claude",
  policy: {
    hookSettings: [SETTINGS, LOCAL_SETTINGS],
    notes: [
      ...["~/.claude", "$CLAUDE_CONFIG_DIR"].flatMap((folder) => [
        `${folder}/plans/*`,
        `${folder}/projects/*/memory*`,
        `${folder}/agent-memory/*`,
      ]),
    ],
    programs: ["claude", "claude-code"],
    reportsExit: true,
    readsReports: true,
    chat: "/",
    serverSettings: PROJECT_MCP.path,
    subfolders: { settings: LOCAL_SETTINGS, variable: "CLAUDE_PROJECT_DIR" },
    mcpCallKey: "claudecode/toolUseId",
  },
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
  chatSandbox,
  sandboxProof,
  importer,
  builtInCommands:
    "add-dir agents bug clear compact config context cost doctor exit export help hooks init login logout mcp memory model permissions plan plugin resume review rewind security-review status usage vim".split(
      " ",
    ),
  emit,
  packaging,
  plugins: {
    enabled: enabledPlugins,
    requirements: (user) => [...managedSettings(user).map(asDoubt), ...hooksOn(user)],
  },
  driver,
  headless,
};
