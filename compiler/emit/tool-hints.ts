/** Tells git hosts, formatters and linters which files are generated, so that they leave them alone. */
import type { Json } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import type { BlockOutput, FileOutput, SharedOutput } from "../target.ts";
import { jsonFile } from "./formats.ts";

/** Git tries every pattern on every file, so a folder with more files than this gets one pattern. */
const MAX_LISTED = 100;

/** Keeps Biome away from the shim when its config is above the project, or is written after the build. */
export const BIOME_CONFIG: FileOutput = jsonFile(`${ROLEPACK_DIR}/biome.json`, {
  root: false,
  formatter: { enabled: false },
  linter: { enabled: false },
  assist: { enabled: false },
});

/** Hosts' folders hold the user's own files too, so generated ones are named one by one where that is possible. */
function patternsFor(paths: string[]): string[] {
  const byFolder = new Map<string, string[]>();
  for (const path of paths) {
    const folder = path.split("/", 2).join("/");
    if (!byFolder.has(folder)) byFolder.set(folder, []);
    byFolder.get(folder)?.push(path);
  }
  const patterns = [...byFolder].flatMap(([folder, files]) =>
    files.length > MAX_LISTED || (folder.startsWith(`${ROLEPACK_DIR}/`) && !files.includes(folder))
      ? `${folder}/**`
      : files.map((path) => path.replace(/[^\w./\u0080-\uffff-]/g, "?")),
  );
  return patterns.map((pattern) => `/${pattern}`).sort();
}

export interface BuiltPaths {
  /** The files that a build owns. */
  generated: string[];
  /** The hosts' JSON files that it has entries in. */
  shared: string[];
  /** Those of one user, which are never committed. */
  personal: string[];
}

function unformattedPatterns({ generated, shared, personal }: BuiltPaths): string[] {
  return patternsFor([...generated, ...shared, ...personal].filter((path) => !path.startsWith(`${ROLEPACK_DIR}/`)));
}

/** `frozen` are globs for the pack, the config and the documents that no agent may change during a task. */
export function ignoreBlocks(paths: BuiltPaths, frozen: string[]): BlockOutput[] {
  const lines = (items: string[]): string => items.map((item) => `${item}\n`).join("");
  // The policy stays open in a pull request, because it shows what a change to the pack does to the limits.
  const collapsed = patternsFor(paths.generated.filter((path) => path !== `${ROLEPACK_DIR}/policy.json`));
  return [
    {
      path: ".gitattributes",
      block: lines(collapsed.map((pattern) => `${pattern} linguist-generated gitlab-generated`)),
    },
    {
      path: ".prettierignore",
      block: lines([`/${ROLEPACK_DIR}/`, ...unformattedPatterns(paths), ...frozen.map((glob) => `/${glob}`)]),
    },
    ...paths.personal.map((path) => ({
      path: path.replace(/[^/]+$/, ".gitignore"),
      block: `/${path.split("/").at(-1)}\n`,
    })),
  ];
}

export interface BiomeConfig {
  path: string;
  isVersion1: boolean;
}

/** Biome must also skip the pack because it formats front matter as prose, which would alter a role's globs. */
export function biomeOverride({ path, isVersion1 }: BiomeConfig, paths: BuiltPaths, frozen: string[]): SharedOutput {
  const patterns = [
    // Naming the shim is what marks an entry as rolepack's, also when the manifest is out of date.
    `${ROLEPACK_DIR}/shim.cjs`,
    `${ROLEPACK_DIR}/**`,
    ...unformattedPatterns(paths).map((pattern) => pattern.slice(1)),
    ...frozen,
  ];
  const off = { enabled: false };
  const value: Json = isVersion1
    ? { include: patterns, formatter: off, linter: off, organizeImports: off }
    : { includes: patterns, formatter: off, linter: off, assist: off };
  return { path, entries: [{ at: ["overrides"], value, item: true }] };
}
