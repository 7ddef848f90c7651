/** The one module of the compiler that changes files. */

import { lstatSync, mkdirSync, readdirSync, rmdirSync, symlinkSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing, writeAtomically } from "../../core/disk.ts";
import { ancestors } from "../../core/paths.ts";
import type { Change } from "./change.ts";
import { toBytes } from "./content.ts";

function removeEmptyFolders(root: string, from: string): void {
  for (const folder of ancestors(from)) {
    if (folder === root || !unlessMissing(() => lstatSync(folder))?.isDirectory() || readdirSync(folder).length > 0)
      return;
    rmdirSync(folder);
  }
}

export function applyChanges(root: string, changes: Omit<Change, "action">[]): void {
  let lastFolder: string | undefined;
  for (const { path, real, content, mode, isNew, linkTo } of changes) {
    if (linkTo !== undefined) {
      mkdirSync(dirname(real), { recursive: true });
      if (!unlessMissing(() => lstatSync(real))) symlinkSync(linkTo, real);
    } else if (content === undefined) {
      unlessMissing(() => unlinkSync(real));
      lastFolder = undefined;
      // A folder that the user's link leads to stays, or the link would dangle.
      if (real.replaceAll("\\", "/").endsWith(`/${path}`)) removeEmptyFolders(root, dirname(real));
    } else if (isNew) {
      const folder = dirname(real);
      if (folder !== lastFolder) mkdirSync(folder, { recursive: true });
      lastFolder = folder;
      writeFileSync(real, toBytes(content), { flag: "wx", mode });
    } else {
      writeAtomically(real, toBytes(content), mode);
    }
  }
}
