/** What a build does about the links that an import found, so that it never rewrites what one leads to. */
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { own } from "../../core/json.ts";
import { relativeInside } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import type { Report } from "../diagnostics/report.ts";
import type { OwnedOutput } from "../emit/emit.ts";
import type { AdoptedFiles } from "./adopted.ts";
import type { Change } from "./change.ts";
import type { Manifest } from "./manifest.ts";

/** The record is a committed file, so a path in it counts only if it lies plainly inside the project. */
function recordedLinks(root: string, { links }: AdoptedFiles): (Change & AdoptedFiles["links"][string])[] {
  return Object.entries(links).flatMap(([path, { target, to }]) => {
    const real = join(root, path);
    const isPlain = relativeInside(root, real) === path && followLinks(dirname(real)) === dirname(real);
    return isPlain && typeof to === "string" ? { path, real, target, to, action: "delete" } : [];
  });
}

/** The imported links that still stand in the folders of the hosts that are being built. */
export function linksToRemove(root: string, adopted: AdoptedFiles, outputs: OwnedOutput[]): Change[] {
  const owners = new Set(outputs.map(({ owner }) => owner));
  const stands = (real: string, to: string): boolean =>
    Boolean(unlessMissing(() => lstatSync(real))?.isSymbolicLink()) && readlinkSync(real) === to;
  return recordedLinks(root, adopted)
    .filter(({ real, target, to }) => owners.has(target) && stands(real, to))
    .map(({ path, real }) => ({ path, real, action: "delete" }));
}

/** For `clean`. The writer makes a link only where nothing else is left. */
export function linksToRestore(root: string, adopted: AdoptedFiles): Change[] {
  return recordedLinks(root, adopted)
    .filter(({ real }) => !unlessMissing(() => lstatSync(real))?.isSymbolicLink())
    .map(({ path, real, to }) => ({ path, real, action: "create", linkTo: to }));
}

export function withoutKept(
  root: string,
  outputs: OwnedOutput[],
  { kept }: AdoptedFiles,
  { files }: Manifest,
  report: Report,
): OwnedOutput[] {
  const standing = new Set(kept.filter((path) => !own(files, path) && existsSync(join(root, path))));
  if (standing.size === 0) return outputs;
  const paths = [...new Set(outputs.map(({ path }) => path))].filter((path) => standing.has(path));
  if (paths[0]) report.add("output-kept", paths[0], { count: paths.length });
  return outputs.filter(({ path }) => !standing.has(path));
}
