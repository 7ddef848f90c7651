/** A plugin names its own folder by a variable that only its host fills in. */
import { dirname, join } from "node:path";
import { relativeInside } from "../../core/paths.ts";
import type { Source } from "./source.ts";

export const PLUGIN_ROOT = /\$\{(?:(?:[A-Z]+_)?PLUGIN_ROOT|extensionPath)\}/g;

/** Puts the plugin's path from the project's root in the variable's place, if the plugin is in the project. */
export function withPluginRoot(text: string, { path, name, plugin }: Source, root: string): string {
  const base = name.split("/").reduce((folder) => dirname(folder), path);
  const folder = plugin && relativeInside(root, join(base, plugin.folder));
  return folder === undefined ? text : text.replace(PLUGIN_ROOT, () => (folder ? `./${folder}` : "."));
}
