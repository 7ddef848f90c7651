/** What the compiler is told about a host that can load the team as a plugin. */
import type { PluginHost } from "../../core/plugin.ts";
import type { Ir } from "../ir.ts";

export interface PluginIdentity {
  name: string;
  version: string;
  description: string;
}

export interface Packaging<File> extends PluginHost {
  /** Its plugin is `KIND/NAME` in the folder that `rolepack plugin` writes. Hosts of one kind share a plugin. */
  kind: "plugins" | "extensions";
  /** Folders in the user's home, each ending in a slash, in which the host keeps the plugins that are installed. */
  installedIn: string[];
  /** What a user types to install the plugin from the folder that was written. */
  installCommands(folder: string, name: string): string[];
  /** The plugin's files, with paths from its own folder, but for those that state its version. */
  emit(ir: Ir): File[];
  /** The version depends on all the other files. */
  manifests(identity: PluginIdentity, ir: Ir): File[];
  /** Files that list the plugin, with paths from the folder that is written. */
  listings?(identity: PluginIdentity, ir: Ir): File[];
}
