/** Finds the project and reads its config. A config is data, so no form of it is ever run. */
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
// The package's main entry first looks for settings of its own, and would run a `.config/config.js` in the working
// folder whatever loaders it is given. The explorer behind it runs only the loaders below.
import { ExplorerSync } from "cosmiconfig/dist/ExplorerSync.js";
import { tryParseJson } from "../../core/json.ts";
import { ancestors, entryIn } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import { CONFIG_SCHEMA, type RawConfig } from "../schema/config.ts";
import { nameFrom, readBytes, readSource, readUtf8 } from "./files.ts";
import type { Overlay } from "./pack.ts";
import { type Located, parseYaml } from "./source.ts";
import { validate } from "./validate.ts";

export const CONFIG_FILE = "rolepack.config.yaml";

const PACKAGE_FILE = "package.json";
const STEMS = ["rolepack.config", ".rolepackrc", ".config/rolepackrc"];
const withEndings = (endings: string[]): string[] => STEMS.flatMap((stem) => endings.map((ending) => stem + ending));
const CODE_FILES = withEndings([".js", ".cjs", ".mjs", ".ts"]);
const SEARCH_PLACES = [...withEndings([".yaml", ".yml", ".json", ""]), ...CODE_FILES, PACKAGE_FILE];

interface ConfigFile {
  name: string;
  /** Parses the file. It is put off until the config is wanted, because most callers only need to know where it is. */
  load(report: Report): Located<unknown> | undefined;
}

function configFile(root: string, path: string, replacement?: string | null): ConfigFile {
  const name = nameFrom(root, path);
  const load = (report: Report): Located<unknown> | undefined => {
    if (CODE_FILES.includes(name)) return void report.add("config-executable", name, {});
    const file = readSource(root, path, report, replacement);
    const parsed = file && parseYaml(file, report);
    if (!parsed || name !== PACKAGE_FILE) return parsed;
    return { value: (parsed.value as { rolepack: unknown }).rolepack, ref: parsed.ref.at("rolepack") };
  };
  return { name, load };
}

/** Only a map at the top is a config. As text, the key names this package as a dependency or a script. */
function hasConfigKey(packagePath: string): boolean {
  const text = readUtf8(packagePath);
  return typeof text === "string" && typeof tryParseJson<{ rolepack?: unknown }>(text)?.rolepack === "object";
}

/** Every config among these places of a folder, the preferred one first. */
function search(folder: string, searchPlaces: string[]): ConfigFile[] {
  const loader = (path: string): ConfigFile | { rolepack: ConfigFile | null } =>
    nameFrom(folder, path) === PACKAGE_FILE
      ? { rolepack: hasConfigKey(path) ? configFile(folder, path) : null }
      : configFile(folder, path);
  const result = new ExplorerSync({
    moduleName: "rolepack",
    searchPlaces,
    searchStrategy: "none",
    loaders: { default: loader },
    transform: (found) => found,
  }).search(folder);
  if (!result) return [];
  // No loader is called for an empty file. That is a config with its keys missing, unless it is a package.json.
  const found: ConfigFile = result.config ?? configFile(folder, result.filepath);
  if (result.isEmpty && found.name === PACKAGE_FILE) return [];
  return [found, ...search(folder, searchPlaces.slice(searchPlaces.indexOf(found.name) + 1))];
}

function configsIn(folder: string): ConfigFile[] {
  // cosmiconfig would pass over a file that it may not read, wait on a pipe and read a huge file whole.
  // Such a file is still the project's config, and loading it says what is wrong.
  const isUnreadable = (name: string): boolean =>
    existsSync(entryIn(folder, name)) && "problem" in readBytes(join(folder, name));
  const unreadable = SEARCH_PLACES.filter(isUnreadable);
  return [
    ...search(
      folder,
      SEARCH_PLACES.filter((name) => !unreadable.includes(name)),
    ),
    ...unreadable.filter((name) => name !== PACKAGE_FILE).map((name) => configFile(folder, join(folder, name))),
  ];
}

export function configFilesIn(folder: string): string[] {
  return configsIn(folder).map(({ name }) => name);
}

/** The nearest folder, from `start` upwards, that holds a config. */
export function findRoot(start: string): string | undefined {
  return [...ancestors(realpathSync(start))].find((folder) => configsIn(folder).length > 0);
}

export function loadConfig(root: string, report: Report, overlay?: Overlay): Located<RawConfig> | undefined {
  const [found, other] = configsIn(root);
  const path = join(root, found?.name ?? CONFIG_FILE);
  const config = overlay?.has(path) ? configFile(root, path, overlay.get(path)) : found;
  if (config && other) report.add("config-duplicate", config.name, { other: other.name });
  const document = config?.load(report);
  return document && validate(CONFIG_SCHEMA, document, report);
}
