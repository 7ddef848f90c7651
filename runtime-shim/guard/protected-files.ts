/** The files that enforce the rules, which no agent may write. */

import { existsSync } from "node:fs";
import { join } from "node:path";
import { readStart, readText } from "../../core/disk.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { contains, entryIn, foldName, homedir, relativeInside } from "../../core/paths.ts";
import { hookSettings, hookSettingsFiles } from "../../core/policy.ts";
import { followLinks } from "../../core/real-paths.ts";
import { REPAIR, type Refusal, refusal, refuse } from "../../core/refusal.ts";
import type { Project } from "../project.ts";
import { nameOfPlace, type Place, touches } from "./paths.ts";

const TOPS_BYTES = 4096;

/** The folders and files at the project's top that hold generated files. They stand at the start of a long manifest. */
function generatedTops({ root, plugin }: Project): string[] | null {
  const start = readStart(join(root, ROLEPACK_DIR, "manifest.json"), TOPS_BYTES);
  if (start === undefined)
    return plugin?.hasOwnPolicy ? [] : refuse("cannot-decide", `${ROLEPACK_DIR}/manifest.json is missing.`, REPAIR);
  return JSON.parse(/"tops": (\[.*\]),\r?\n/.exec(start)?.[1] ?? "null");
}

/** Paths in the project at or below which every protected file lies. */
export function protectedPaths(project: Project): string[] {
  const settings = hookSettingsFiles(project.policy);
  const plugin = (project.plugin && relativeInside(project.root, project.plugin.folder)) || [];
  return [
    ROLEPACK_DIR,
    ...[plugin].flat(),
    ...settings.map((file) => `*${file}`),
    ...(generatedTops(project) ?? ["*"]),
  ];
}

/** Returns the test of whether a path may be, or hold, a generated file. */
function nearGeneratedTest(project: Project): (path: string) => boolean {
  const tops = generatedTops(project)?.map(foldName);
  return (path) => !tops || (path === "" ? tops.length > 0 : tops.includes(foldName(path.split("/", 1)[0] as string)));
}

/** Each by its own name, and by where a link leads it. */
function generatedFiles(project: Project): string[] {
  const manifest = join(project.root, ROLEPACK_DIR, "manifest.json");
  const { files, shared } = JSON.parse(readText(manifest) ?? "") as Record<
    "files" | "shared",
    Record<string, { real?: string }>
  >;
  return [files, shared].flatMap(Object.entries).flatMap(([path, { real }]) => (real ? [path, real] : path));
}

/** Returns the test for one place. The settings' own links are followed once, since a glob can name thousands of places. */
function hookSettingsTest(project: Project): (place: Place, names: string[]) => boolean {
  const settings = hookSettings(project.policy);
  const folders = settings.filter((file) => file.endsWith("/")).map((file) => followLinks(join(homedir(), file)));
  const files = hookSettingsFiles(project.policy);
  const endings = files.map((file) => `/${foldName(file)}`);
  const copies = files.flatMap((file) => [project.root, homedir()].map((folder) => followLinks(join(folder, file))));
  return ({ real, tree }, names) =>
    folders.some((folder) => contains(folder, real)) ||
    names.some((name) => endings.some((ending) => name.endsWith(ending))) ||
    copies.some((copy) => copy === real || (tree && contains(real, copy) && existsSync(copy)));
}

function namesOf({ real, named }: Place): string[] {
  return real === named ? [foldName(real)] : [foldName(real), foldName(named)];
}

function isOwnFolder(project: Project, { real, tree }: Place, names: string[]): boolean {
  if (names.some((name) => name.includes(ROLEPACK_DIR) && name.split("/").includes(ROLEPACK_DIR))) return true;
  return tree && [project.root, project.mainRoot].some((root) => contains(real, entryIn(root, ROLEPACK_DIR)));
}

function isInPlugin({ plugin }: Project, { real, tree }: Place): boolean {
  return plugin !== undefined && (contains(plugin.folder, real) || (tree && contains(real, plugin.folder)));
}

export function checkPlaces(project: Project, places: Place[]): Refusal | undefined {
  const isHookSettings = hookSettingsTest(project);
  const pathByName = ({ path, root, real, named }: Place): string | undefined =>
    named === real ? path : relativeInside(root, named);
  const isInProject = (place: Place): boolean => (place.path ?? pathByName(place)) !== undefined;
  const isNear = places.some(isInProject) ? nearGeneratedTest(project) : () => false;
  let generated: string[] | undefined;
  const isGenerated = (place: Place, path: string | undefined): boolean => {
    if (path === undefined || !isNear(path)) return false;
    generated ??= generatedFiles(project);
    const named = { ...place, path };
    return generated.some((file) => touches(named, file));
  };
  // Another worktree as a whole is the user's to remove; it is the build in force that must stay.
  const isOtherWorktree = ({ path, root }: Place): boolean => path === "" && root !== project.root;
  for (const place of places) {
    const name = nameOfPlace(place);
    const names = namesOf(place);
    if (isOwnFolder(project, place, names)) {
      const what =
        place.tree && !foldName(name).includes(ROLEPACK_DIR) ? `${name} holds ${ROLEPACK_DIR}/, which` : name;
      return refusal(
        "protected-file",
        `${what} belongs to rolepack.`,
        `name only other files, and use rolepack's operations for tasks.`,
      );
    }
    if (isHookSettings(place, names)) {
      return refusal("protected-file", `${name} controls the host's hooks.`, "tell the user what to change in it.");
    }
    if (isInPlugin(project, place))
      return refusal(
        "protected-file",
        `${name} is, or holds, the team's plugin.`,
        "tell the user what to change in it.",
      );
    const byName = pathByName(place);
    if (
      !isOtherWorktree(place) &&
      (isGenerated(place, place.path) || (byName !== place.path && isGenerated(place, byName)))
    ) {
      return refusal(
        "protected-file",
        `${name} is, or holds, a generated file.`,
        "tell the user what to change in the pack. With no task open, the main agent may edit the pack and run `rolepack build`.",
      );
    }
  }
  return undefined;
}
