/** Finds plugins by their own manifests, and by the marketplaces that list them. */
import { posix } from "node:path";
import { type JsonObject, tryParseJson } from "../../core/json.ts";
import { readUtf8 } from "../load/files.ts";
import { textIn } from "./fields.ts";

export type PluginPart = "agent" | "command" | "rule";

export interface Plugin {
  name: string;
  /** From the source's base, with a last slash. The base itself is empty. */
  folder: string;
  /** The files and folders that hold each kind, from the source's base. */
  parts: [PluginPart, string][];
  /** The files that may name MCP servers. */
  settings: string[];
}

const MANIFEST =
  /^(.*?)(?<![^/])(?:\.[a-z]+-plugin\/|\.github\/plugin\/|\.agents\/plugins\/)?(plugin|marketplace|gemini-extension|qwen-extension)\.json$/;
const PARTS: [PluginPart, string][] = [
  ["agent", "agents"],
  ["command", "commands"],
  ["rule", "rules"],
];

export function isManifest(name: string): boolean {
  return MANIFEST.test(name);
}

function pathsIn(folder: string, value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((each) => (typeof each === "string" ? posix.join(folder, each).replace(/\/$/, "") : []));
}

function pluginAt(path: string, manifest: JsonObject, own: string[]): Plugin {
  const folder = path === "." || path === "" ? "" : path.replace(/\/?$/, "/");
  return {
    name: textIn(manifest.name) ?? posix.basename(folder),
    folder,
    parts: PARTS.flatMap(([part, key]) =>
      pathsIn(folder, [key, manifest[key]].flat()).map((each): [PluginPart, string] => [part, each]),
    ),
    settings: [...own, ...pathsIn(folder, [".mcp.json", "mcp.json", manifest.mcpServers].flat())],
  };
}

/** `files` maps each name from the base to its path. The deepest plugin comes first. */
export function findPlugins(files: Map<string, string>): Plugin[] {
  const plugins = [...files].flatMap(([name, path]) => {
    const [, folder, kind] = MANIFEST.exec(name) ?? [];
    const text = folder === undefined ? undefined : readUtf8(path);
    const manifest = (typeof text === "string" && tryParseJson<JsonObject>(text)) || undefined;
    // Many programs have a `plugin.json`, so a bare one counts only if it could be a host's.
    const isBare = name === `${folder}plugin.json`;
    if (folder === undefined || (isBare && (!manifest?.name || "id" in manifest))) return [];
    if (kind !== "marketplace") return pluginAt(folder, manifest ?? {}, [name]);
    const shared = textIn((manifest?.metadata as JsonObject | undefined)?.pluginRoot) ?? "";
    return [manifest?.plugins ?? []].flat().flatMap((entry) => {
      const { source } = (entry ?? {}) as JsonObject;
      const local = textIn(source) ?? textIn((source as JsonObject | undefined)?.path);
      if (local === undefined || (source as JsonObject).url || (source as JsonObject).repo) return [];
      return pluginAt(posix.join(folder, local.startsWith(".") ? "" : shared, local), entry as JsonObject, []);
    });
  });
  return plugins.sort((a, b) => b.folder.length - a.folder.length);
}

/** The plugins that a marketplace takes from another repository, which an import does not fetch. */
export function remotePlugins(marketplace: JsonObject): string[] {
  return [marketplace.plugins ?? []].flat().flatMap((entry) => {
    const { name, source } = (entry ?? {}) as JsonObject;
    const isRemote = typeof source === "object" && ["url", "repo", "package"].some((key) => key in (source ?? {}));
    return isRemote ? String(name) : [];
  });
}
