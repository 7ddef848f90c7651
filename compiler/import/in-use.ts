import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Target } from "../target.ts";
import { foldersOf } from "./places.ts";

/** The files and folders that only this host has. */
function marksOf(target: Target, all: Target[]): string[] {
  const { folder, importer } = target;
  const settings = (host: Target): string[] =>
    (host.importer?.settings ?? []).flatMap(({ path }) => (typeof path === "string" ? path : []));
  const earlier = all.slice(0, all.indexOf(target)).flatMap(settings);
  return [
    ...(folder ? [folder] : []),
    ...(importer?.sharesFolder ? (importer.marks ?? []) : foldersOf(target)),
    ...(importer?.instructions ?? []),
    ...settings(target).filter((path) => !earlier.includes(path)),
  ];
}

export function hostsInUse(root: string, targets: Target[]): Target[] {
  return targets.filter((target) => marksOf(target, targets).some((path) => existsSync(join(root, path))));
}
