import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../../core/disk.ts";
import { relativeInside } from "../../core/paths.ts";
import type { Report } from "../diagnostics/report.ts";
import { nameFrom } from "./files.ts";

const IGNORED_NAMES = /^(?:node_modules|\.git|\.DS_Store|\._.*|.*~|\..*\.swp|__pycache__)$/;
const PACK_FOLDER = /^(?:roles|workflows|rules|skills|commands)(?:\/|$)/;

/** The files at the top of a pack and in its five folders. A link is followed only within the pack. */
export function listFiles(
  folder: string,
  context: { root: string; report: Report },
  under = "",
  trail: string[] = [],
): string[] {
  return readdirSync(join(folder, under), { withFileTypes: true }).flatMap((entry) => {
    const name = under + entry.name;
    if (IGNORED_NAMES.test(entry.name)) return [];
    if (entry.isDirectory()) return PACK_FOLDER.test(name) ? listFiles(folder, context, `${name}/`, trail) : [];
    if (!entry.isSymbolicLink()) return name;
    if (!PACK_FOLDER.test(name) && !/^(?:pack|governance)\./.test(name)) return [];
    const real = unlessMissing(() => realpathSync(join(folder, name)));
    if (real !== undefined && relativeInside(folder, real) === undefined) {
      context.report.add("file-outside-pack", nameFrom(context.root, join(folder, name)), {});
      return [];
    }
    if (real === undefined || !statSync(real).isDirectory()) return name;
    return trail.includes(real) ? [] : listFiles(folder, context, `${name}/`, [...trail, real]);
  });
}
