/** Finds the project and reads its config. It is data, so no form of it is ever run. */
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { ancestors } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import { readSource, readUtf8 } from "./files.ts";
import { CONFIG_SCHEMA } from "./schemas.ts";
import type { RawConfig } from "./shapes.ts";
import { type Located, parseYaml } from "./source.ts";
import { validate } from "./validate.ts";

export const CONFIG_FILE = "rolepack.config.yaml";

const STEMS = ["rolepack.config", ".rolepackrc", ".config/rolepackrc"];
const named = (endings: string[]): string[] => STEMS.flatMap((stem) => endings.map((ending) => stem + ending));
const DATA_FILES = named([".yaml", ".yml", ".json", ""]);
const CODE_FILES = named([".js", ".cjs", ".mjs", ".ts"]);

function hasPackageKey(folder: string): boolean {
  const text = readUtf8(join(folder, "package.json"));
  try {
    // As text, the key names this package as a dependency or a script; only a map at the top is a config.
    return typeof text === "string" && typeof JSON.parse(text).rolepack === "object";
  } catch {
    return false;
  }
}

export function configFilesIn(folder: string): string[] {
  const files = [...DATA_FILES, ...CODE_FILES].filter((name) => existsSync(join(folder, name)));
  return hasPackageKey(folder) ? [...files, "package.json"] : files;
}

export function findRoot(start: string): string | undefined {
  return [...ancestors(realpathSync(start))].find((folder) => configFilesIn(folder).length > 0);
}

export function loadConfig(root: string, report: Report): Located<Partial<RawConfig>> | undefined {
  const [name = CONFIG_FILE, other] = configFilesIn(root);
  if (other) report.add("config-duplicate", name, { other });
  if (CODE_FILES.includes(name)) return void report.add("config-executable", name, {});
  const file = readSource(root, join(root, name), report);
  const parsed = file && parseYaml(file, report);
  if (!parsed) return undefined;
  const inPackage = name === "package.json" && {
    value: (parsed.value as { rolepack: unknown }).rolepack,
    spot: parsed.spot.at("rolepack"),
  };
  return validate<RawConfig>(CONFIG_SCHEMA, inPackage || parsed, report);
}
