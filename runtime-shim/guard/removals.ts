/** What a command's recursive removals would take that cannot be had back. */

import { listFolder } from "../../core/disk.ts";
import type { Removal } from "../../core/gates.ts";
import type { Project } from "../project.ts";
import type { Effects } from "./effects.ts";
import { holdUncommittedWork } from "./folders.lazy.ts";
import { locate, type Place } from "./paths.ts";
import { UNKNOWN } from "./shell/types.ts";

/** A lock that a crashed git left behind is no part of the history. */
const HISTORY = /(?:^|\/)\.git(?:\/(?!.*\.lock$)|$)/i;
const REMADE_NAME = /\/(?:node_modules|dist|build|target|coverage|__pycache__|\.?venv)\/?$/;

/** As `rm -rf *` does in the project's root. */
function emptiesProject(places: Place[]): boolean {
  const [first] = places;
  const names = first && places.length > 1 ? listFolder(first.root).filter((name) => !name.startsWith(".")) : [];
  return names.length > 0 && names.every((name) => places.some(({ path }) => path === name));
}

export function removesAny(project: Project, { shell }: Effects, kinds: Removal[]): boolean {
  const removals = shell?.removals ?? [];
  // A path that starts with an unknown part could be anywhere, unless it ends in the name of a build folder.
  const blind = removals.filter(
    ({ path }) => path.text.startsWith(UNKNOWN) || (!path.known && path.text.startsWith("~")),
  );
  const places = removals
    .filter((removal) => !blind.includes(removal))
    .flatMap(({ path, cwd, entry }) => locate(project, cwd, path.text.replaceAll(UNKNOWN, "_"), { follow: !entry }));
  const inside = places.filter(({ path }) => path !== undefined);
  const takes: Record<Removal, () => boolean> = {
    repository: () => inside.some(({ path = "" }) => path === "" || HISTORY.test(path)) || emptiesProject(inside),
    uncommitted: () => inside.length > 0 && holdUncommittedWork(inside),
    outside: () =>
      blind.some(({ path }) => !REMADE_NAME.test(path.text)) ||
      places.some(({ path, isTemporary }) => path === undefined && !isTemporary),
  };
  return kinds.some((kind) => takes[kind]());
}
