/** The one module of the compiler that changes files. */

import { lstatSync, mkdirSync, readdirSync, rmdirSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { unlessMissing, writeAtomically } from "../../core/disk.ts";
import { ancestors } from "../../core/paths.ts";
import type { Change } from "./change.ts";
import { viewOf } from "./content.ts";

/** A folder that holds the `next` file to change is left to that change, or it would be listed once for each of its files. */
function removeEmptyFolders(root: string, from: string, next = ""): void {
  for (const folder of ancestors(from)) {
    if (next.startsWith(folder + sep)) return;
    if (folder === root || !unlessMissing(() => lstatSync(folder))?.isDirectory() || readdirSync(folder).length > 0)
      return;
    rmdirSync(folder);
  }
}

export function applyChanges(root: string, changes: Omit<Change, "action">[]): void {
  let lastFolder: string | undefined;
  for (const [index, { path, real, content, mode, isNew, linkTo }] of changes.entries()) {
    if (linkTo !== undefined) {
      mkdirSync(dirname(real), { recursive: true });
      if (!unlessMissing(() => lstatSync(real))) symlinkSync(linkTo, real);
    } else if (content === undefined) {
      unlessMissing(() => unlinkSync(real));
      lastFolder = undefined;
      // A folder that the user's link leads to stays, or the link would dangle.
      if (real.replaceAll("\\", "/").endsWith(`/${path}`))
        removeEmptyFolders(root, dirname(real), changes[index + 1]?.real);
    } else if (isNew) {
      const folder = dirname(real);
      if (folder !== lastFolder) mkdirSync(folder, { recursive: true });
      lastFolder = folder;
      writeFileSync(real, viewOf(content), { flag: "wx", mode });
    } else {
      writeAtomically(real, viewOf(content), mode);
    }
  }
}
