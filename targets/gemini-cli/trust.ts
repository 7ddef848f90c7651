/** Gemini CLI leaves out, without a word, the hooks of an untrusted folder and every agent that was not acknowledged. */

import { join } from "node:path";
import { membersOf } from "../../compiler/emit/team.ts";
import type { Ir, Role } from "../../compiler/ir.ts";
import { readText } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { isTrusted, startsAtRoot } from "../shared/folder-trust.ts";
import {
  asDoubt,
  type Requirement,
  readSettings,
  type SettingsFile,
  type UserContext,
  type UserPlace,
  valueAt,
} from "../shared/host.ts";
import { managedRequirements, type Switches, systemFolder } from "../shared/managed.ts";
import { unloadableSettings } from "../shared/settings.ts";
import { agentPath, SETTINGS } from "./emit.ts";

export const ACKNOWLEDGMENTS = ".gemini/acknowledgments/agents.json";

const SYSTEM_FOLDERS = {
  linux: "/etc/gemini-cli",
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:\\ProgramData\\gemini-cli",
};
const SWITCHES: Switches = {
  "hooksConfig.enabled": (value) => ([false, "false", 0, ""] as unknown[]).includes(value),
  "hooksConfig.disabled": (value) => [value].flat().includes("rolepack"),
};

export const settings: SettingsFile[] = [
  {
    path: SETTINGS,
    ifUnloadable: "Gemini CLI does not start",
    rejects: ["trailing-comma", "bom"],
    kept: ["hooksConfig"],
  },
];

function agentHash(ir: Ir, root: string, role: Role): string {
  return sha256(readText(join(root, agentPath(ir, role))) ?? "");
}

export function agentHashes(ir: Ir, root: string): Record<string, string> {
  return Object.fromEntries(membersOf(ir).map((role) => [ir.prefix + role.name, agentHash(ir, root, role)]));
}

function homeOf({ home, env }: UserPlace): string {
  return env.GEMINI_CLI_HOME ?? home;
}

function managedSettings({ env }: UserPlace): Requirement[] {
  const system = env.GEMINI_CLI_SYSTEM_SETTINGS_PATH ?? join(systemFolder(SYSTEM_FOLDERS), "settings.json");
  return managedRequirements([system], SWITCHES);
}

function projectTrust(user: UserPlace): Requirement {
  const { root, env } = user;
  const home = homeOf(user);
  return {
    id: "project-trust",
    met:
      env.GEMINI_CLI_TRUST_WORKSPACE === "true" ||
      valueAt(readSettings(join(home, SETTINGS)), "security", "folderTrust", "enabled") === false ||
      isTrusted(root, readSettings(join(home, ".gemini/trustedFolders.json"))),
    problem: "Gemini CLI does not trust this folder. With --skip-trust it would load the agents and not the hooks.",
    fix: "Start `gemini` here, and choose to trust the folder.",
  };
}

function hooksOn(user: UserPlace): Requirement[] {
  const files = [join(user.root, SETTINGS), join(homeOf(user), SETTINGS)];
  const switchesOff = (values: unknown): boolean =>
    Object.entries(SWITCHES).some(([key, isOff]) => isOff(valueAt(values, ...key.split("."))));
  return files.map(
    (file, index): Requirement => ({
      id: "hooks-on",
      met: !switchesOff(readSettings(file)),
      problem: `${file} switches rolepack's hooks off.`,
      fix: "Remove that from `hooksConfig`.",
      inProject: index === 0 || undefined,
    }),
  );
}

export function pluginRequirements(user: UserPlace): Requirement[] {
  return [...managedSettings(user), asDoubt(projectTrust(user)), ...hooksOn(user)];
}

export function requirements(user: UserContext): Requirement[] {
  const { ir, root } = user;
  const acknowledged = readSettings(join(homeOf(user), ACKNOWLEDGMENTS))[root];
  const unseen = membersOf(ir).flatMap((role) => {
    const hash = valueAt(acknowledged, ir.prefix + role.name);
    return hash && hash === agentHash(ir, root, role) ? [] : ir.prefix + role.name;
  });
  return [
    ...unloadableSettings(root, settings),
    ...managedSettings(user),
    projectTrust(user),
    {
      id: "agents-acknowledged",
      met: unseen.length === 0,
      problem: `Gemini CLI leaves out new or changed agents: ${unseen.slice(0, 5).join(", ")}${unseen.length > 5 ? ", …" : "."}`,
      fix: "Start `gemini` here, and acknowledge the agents that it lists.",
    },
    startsAtRoot("Gemini CLI", user),
    ...hooksOn(user),
  ];
}
