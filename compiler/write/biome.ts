import { join } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { readText } from "../../core/disk.ts";
import type { BiomeConfig } from "../emit/tool-hints.ts";
import { sidesOf } from "./merge.ts";

const CONFIG_FILES = ["biome.json", "biome.jsonc"];

/** Biome has no ignore file, so a build adds an override to the project's config. One that does not parse is left alone. */
export function findBiomeConfig(root: string): BiomeConfig | undefined {
  for (const path of CONFIG_FILES) {
    const text = readText(join(root, path))?.trimStart();
    if (text === undefined) continue;
    const errors: ParseError[] = [];
    const config = parse(sidesOf(text)?.[0] ?? text, errors, { allowTrailingComma: true });
    if (errors.length > 0 || config?.constructor !== Object) return undefined;
    // Version 1 names the keys of an override differently, and each version rejects the other's.
    const version =
      /"@biomejs\/biome":\s*"\D*(\d+)/.exec(readText(join(root, "package.json")) ?? "") ??
      /\/schemas\/(\d+)\./.exec(String(config.$schema));
    return { path, isVersion1: version?.[1] === "1" };
  }
  return undefined;
}
