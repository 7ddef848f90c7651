/** What `doctor` needs to know of a plugin that a user has installed in a host. */
import { join } from "node:path";
import type { Toolchain } from "../compiler/compile.ts";
import type { Ir } from "../compiler/ir.ts";
import { emitPlugin, pluginFolderOf, pluginTargets } from "../compiler/plugin/emit.ts";
import { contentHash } from "../compiler/write/content.ts";
import { readText } from "../core/disk.ts";
import { tryParseJson } from "../core/json.ts";
import { PLUGIN_FILE, type PluginFile, pluginName } from "../core/plugin.ts";
import type { Policy } from "../core/policy.ts";
import type { Host, Requirement, UserPlace } from "../targets/shared/host.ts";
import { pluginBundleOf } from "./plugin.ts";
import type { Subject } from "./subject.ts";

export interface InstalledPlugin {
  name: string;
  folder: string;
  enforce: Policy["enforce"];
}

/** The plugins made by rolepack that the host loads for this user here. */
export function installedPlugins(host: Host, user: UserPlace): InstalledPlugin[] {
  return (host.plugins?.enabled(user) ?? []).flatMap((folder) => {
    const policy = tryParseJson<PluginFile>(readText(join(folder, PLUGIN_FILE)))?.policy;
    return typeof policy?.pack?.name === "string"
      ? { name: pluginName(policy.pack.name), folder, enforce: policy.enforce }
      : [];
  });
}

/** The installed copy of the pack's own plugin. It has the receipt of the folder that it was installed from. */
export function installedCopy({ folder }: InstalledPlugin, ir: Ir, host: Host, toolchain: Toolchain): Subject {
  const inner = pluginTargets([host])
    .map((target) => `${pluginFolderOf(ir, target)}/`)
    .join();
  const wanted = new Map(
    emitPlugin(ir, toolchain).files.flatMap(({ path, content }) =>
      path.startsWith(inner) ? [[path.slice(inner.length), content]] : [],
    ),
  );
  const bundle = pluginBundleOf(folder, [...wanted.keys()].sort());
  const isCurrent = bundle.files.every(
    ({ path, bytes }) => bytes && contentHash(bytes) === contentHash(wanted.get(path) ?? ""),
  );
  return {
    plugin: true,
    bundle,
    ifMissing: "",
    requirements: () => [],
    staleness: () => (isCurrent ? undefined : `the plugin in ${folder} differs from the pack`),
  };
}

/** Whether the plugin is what the pack would give can be told only in the project that has the pack. */
export function pluginRequirements({ name, enforce }: InstalledPlugin, copy: Subject | undefined): Requirement[] {
  const again = "Run `rolepack plugin FOLDER`, and update the plugin in the host.";
  return [
    copy
      ? {
          id: "plugin-current",
          met: !copy.staleness(),
          problem: `The installed plugin ${name} differs from the pack.`,
          fix: again,
        }
      : {
          id: "plugin-current",
          met: null,
          problem: `The pack of the plugin ${name} is not here to compare it with.`,
          fix: "Run `rolepack doctor` in the project that has the pack.",
        },
    {
      id: "enforce",
      met: enforce === "block",
      problem: "Refusals are recorded and not made.",
      fix: `Remove \`enforce: warn\` from the plugin's config. ${again}`,
    },
  ];
}
