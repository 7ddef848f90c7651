import { join } from "node:path";
import { modeWithin } from "../../compiler/emit/team.ts";
import { contains } from "../../core/paths.ts";
import { findCheckout } from "../../runtime-shim/index.ts";
import { isFlag, isLike, NO_ALIAS, vetting } from "../shared/fields.ts";
import { PROJECT_MCP } from "../shared/hooks.ts";
import { type Host, type Requirement, readSettings, type SettingsFile, type UserPlace } from "../shared/host.ts";
import { hooksNotDisabled, unloadableSettings } from "../shared/settings.ts";
import { driver } from "./driver.ts";
import { emit, HOOKS } from "./emit.ts";
import { importer } from "./importer.ts";
import { packaging } from "./packaging.ts";
import { enabledPlugins, userFolder } from "./plugins.ts";

const MAX_DEPTH = 4;
const PROJECT_SETTINGS = [".github/copilot/settings.json", ".github/copilot/settings.local.json"];
/** Copilot CLI obeys `disableAllHooks` in Claude Code's settings too. */
const SWITCH_FILES = [...PROJECT_SETTINGS, ".claude/settings.json", ".claude/settings.local.json"];
const rejects: SettingsFile["rejects"] = ["comment", "trailing-comma", "bom"];
const settings: SettingsFile[] = [
  { path: HOOKS, rejects, ifUnloadable: "Copilot CLI runs none of the hooks in it" },
  { path: PROJECT_MCP.path, rejects, ifUnloadable: "Copilot CLI does not start rolepack's MCP server" },
  ...SWITCH_FILES.map((path) => ({ path, kept: ["disableAllHooks"] })),
];
const acceptsModel = isLike(NO_ALIAS);

function hooksOn(user: UserPlace): Requirement[] {
  const ofUser = ["settings.json", "config.json"].map((file) => join(userFolder(user), file));
  return hooksNotDisabled(user.root, SWITCH_FILES, ofUser);
}

function requirements(user: UserPlace): Requirement[] {
  const { root } = user;
  const trusted = [readSettings(join(userFolder(user), "config.json")).trustedFolders ?? []].flat();
  const repository = findCheckout(root)?.top ?? root;
  return [
    ...unloadableSettings(root, settings),
    {
      id: "project-trust",
      met: trusted.some((each) => contains(String(each), root)),
      problem: "Copilot CLI does not trust this folder, so it loads the agents and not the hooks.",
      fix: "Start `copilot` here, trust the folder, and choose to remember that.",
    },
    {
      id: "git-root",
      met: repository === root,
      problem: "Copilot CLI reads hooks only at the root of the git repository.",
      fix: `Move the config and the pack to ${repository}.`,
      inProject: true,
    },
    ...hooksOn(user),
  ];
}

export const copilot: Host = {
  name: "copilot",
  title: "Copilot CLI",
  caller: "observed",
  agentMarkers: ["COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"],
  folder: ".github/agents",
  policy: {
    hookSettings: [HOOKS, ...SWITCH_FILES, ".copilot/config.json", ".copilot/settings.json"],
    programs: ["copilot"],
    reportsExit: true,
  },

  acceptsModel,
  vetField: vetting(["tools", "mcp-servers", "hooks"], {
    model: acceptsModel,
    "user-invocable": isFlag,
    "argument-hint": isLike(/./),
  }),
  mode: (ir) => modeWithin(ir, MAX_DEPTH),
  enforcer: (kind, ir, role) => (kind === "tools" && role?.name !== ir.lead ? "host" : "shim"),
  requirements,
  settings,
  importer,
  builtInCommands:
    "agent clear compact context cwd delegate diff exit feedback help init login logout mcp model plan research resume review session share skills usage".split(
      " ",
    ),
  caps: { role: 30_000 },
  emit,
  packaging,
  plugins: { enabled: enabledPlugins, requirements: hooksOn },
  driver,
};
