/** What `rolepack plugin` and the shim inside the plugin must agree on. */
import { ROLEPACK_DIR } from "./names.ts";
import type { Policy } from "./policy.ts";

/** It is not called `policy.json`, so that a plugin is never taken for a built project. */
export const PLUGIN_FILE = `${ROLEPACK_DIR}/plugin.json`;

/** The tool of the plugin's server that answers hooks. It is not listed, so no model can call it. */
export const HOOK_TOOL = "hook";

/** Marks those arguments of `HOOK_TOOL` that hold JSON. A host passes every field of a payload as text. */
export const JSON_FIELD = "json:";

/** A host may start a plugin's server with no sign of the project, so its hook adds this argument to an operation. */
export const PROJECT_ARGUMENT = "rolepack_project";

/** Followed by a number, this is the argument of a hook that gives that part of the team's brief. */
export const BRIEF_ARGUMENT = "brief-";

/** Claude Code puts the name into that of each MCP tool, and model APIs take 64 characters for those. */
const NAME_CHARS = 24;

export interface PluginHost {
  /** It calls the plugin's agents and commands `PLUGIN:NAME`. */
  isNamespaced: boolean;
  /** It leaves the plugin's name off its skills all the same. */
  hasBareSkills?: true;
  /** The variable in which it tells a hook where the session started. */
  startVariable: string;
}

export interface PluginFile {
  hosts: Record<string, PluginHost>;
  policy: Policy;
}

/** Claude Code refuses a plugin whose name could pass for one of its maker's. */
const RESERVED = /\b(?:claude|anthropics?|cc\W+plugin)\b/g;

/** Every host takes lower-case letters, digits and hyphens. */
export function pluginName(packName: string): string {
  // This runs in hooks, and Unicode's tables are slow to load, so the accents are named by their range.
  const plain = packName
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("_", "-");
  const words = plain.replace(RESERVED, "").match(/[a-z\d]+/g) ?? ["team"];
  return words.join("-").slice(0, NAME_CHARS).replace(/-$/, "");
}

export function briefPath(host: string, part: number): string {
  return `${ROLEPACK_DIR}/${host}/${BRIEF_ARGUMENT}${part}.md`;
}

/** What stands before the name of an agent or a command. A build also answers for the same team's plugin beside it. */
export function prefixesOf({ pack, prefix }: Policy): string[] {
  return [`${pluginName(pack.name)}:${prefix}`, prefix];
}

/** The pack's own name for an agent or a command, or undefined if it is not named as one of the pack's. */
export function withoutPrefix(policy: Policy, name: string): string | undefined {
  // Only a name with a colon can be a plugin's, and most hooks are spared working out what that is called.
  const prefix = (name.includes(":") ? prefixesOf(policy) : [policy.prefix]).find((each) => name.startsWith(each));
  return prefix === undefined ? undefined : name.slice(prefix.length);
}
