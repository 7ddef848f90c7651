/** Finds the project that a plugin holds, and the policy that is in force there. */
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { own } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { ancestors } from "../../core/paths.ts";
import { PLUGIN_FILE, type PluginFile, pluginName } from "../../core/plugin.ts";
import { POLICY_FORMAT, type Policy } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import { shellQuote } from "../../core/shell-quote.ts";
import { startsShim } from "../host-setup.ts";
import { findCheckout, type Project, projectWith } from "../project.ts";

export interface Plugin extends PluginFile {
  /** With no links left in it. */
  folder: string;
}

export function readPlugin(folder: string): Plugin {
  const text = readText(join(folder, PLUGIN_FILE));
  if (text === undefined)
    refuse("cannot-decide", `${join(folder, PLUGIN_FILE)} is missing.`, "ask the user to install the plugin again.");
  return { ...(JSON.parse(text) as PluginFile), folder: realpathSync(folder) };
}

/** The nearest build, or else the top of the repository, or else the folder itself. */
export function projectRootAt(folder: string): string {
  const start = realpathSync(folder);
  const built = [...ancestors(start)].find((each) => existsSync(join(each, ROLEPACK_DIR, "policy.json")));
  return built ?? findCheckout(start)?.top ?? start;
}

/** The plugin's policy, with the names and the command line spelt as they are on this host and this machine. */
function ownPolicy({ folder, hosts, policy }: Plugin, host: string | undefined): Policy {
  const namespace = own(hosts, host)?.isNamespaced ? `${pluginName(policy.pack.name)}:` : "";
  return {
    ...policy,
    prefix: namespace + policy.prefix,
    skillPrefix: own(hosts, host)?.hasBareSkills && policy.prefix,
    shim: shellQuote(join(folder, ROLEPACK_DIR, "shim.cjs")),
  };
}

/** A project that is built for the host keeps its own policy, whichever hook applies it. */
export function openUnderPlugin(root: string, plugin: Plugin, host?: string): Project {
  const built = JSON.parse(readText(join(root, ROLEPACK_DIR, "policy.json")) ?? "null") as Policy | null;
  const settings = own(plugin.policy.hosts, host)?.hookSettings ?? [];
  const hasHook = built !== null && settings.some((file) => !file.endsWith("/") && startsShim(join(root, file)));
  const isReadable = built?.format === POLICY_FORMAT;
  const usesBuild = isReadable && (hasHook || own(built.hosts, host) !== undefined);
  return {
    ...projectWith(root, usesBuild ? built : ownPolicy(plugin, host)),
    plugin: {
      folder: plugin.folder,
      name: pluginName(plugin.policy.pack.name),
      hasOwnPolicy: !usesBuild,
      buildHook: !hasHook ? "absent" : isReadable ? "present" : "other-version",
    },
  };
}
