/** Finds the project that a command typed in a terminal is about. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readText } from "../core/disk.ts";
import { ROLEPACK_DIR } from "../core/names.ts";
import { ancestors } from "../core/paths.ts";
import { PLUGIN_FILE } from "../core/plugin.ts";
import { refuse } from "../core/refusal.ts";
import { openUnderPlugin, projectRootAt, readPlugin } from "./plugin/open.ts";
import { mainRootAt, openProject, type Project } from "./project.ts";
import { PLUGIN_POINTER } from "./state-folder.ts";

/** The plugin that last wrote to this project's state, if it is still installed. */
function pluginLastUsedIn(root: string): string | undefined {
  const folder = readText(join(mainRootAt(root), ROLEPACK_DIR, "state", PLUGIN_POINTER));
  return folder && existsSync(join(folder, PLUGIN_FILE)) ? folder : undefined;
}

/** `plugin` is the folder of the plugin whose shim was started, if one's was. */
export function findProject(start: string, plugin?: string): Project {
  for (const folder of ancestors(resolve(start))) {
    if (existsSync(join(folder, ROLEPACK_DIR, "policy.json"))) return openProject(folder);
  }
  const root = projectRootAt(start);
  const folder = plugin ?? pluginLastUsedIn(root);
  if (folder) return openUnderPlugin(root, readPlugin(folder));
  return refuse(
    "not-built",
    `There is no ${ROLEPACK_DIR}/policy.json here or above.`,
    "run `rolepack build` in the project.",
  );
}
