/** The one module of the compiler that changes files. */

import { lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { unlessMissing, writeAtomically } from "../../core/disk.ts";
import { ancestors } from "../../core/paths.ts";
import { Creator } from "./creator.ts";
import type { Change } from "./plan.ts";

function removeEmptyFolders(root: string, from: string): void {
  for (const folder of ancestors(from)) {
    if (folder === root || !unlessMissing(() => lstatSync(folder))?.isDirectory() || readdirSync(folder).length > 0)
      return;
    rmdirSync(folder);
  }
}

export function applyChanges(root: string, changes: Omit<Change, "action">[]): void {
  const creator = new Creator(
    changes.flatMap(({ real, content, mode, isNew }) =>
      isNew && Array.isArray(content) ? { path: real, chunks: content, mode } : [],
    ),
  );
  try {
    // What is still to be worked out is done first, while the second thread writes.
    const contents = changes.map(({ content }) => (typeof content === "function" ? content() : content));
    for (const [index, { path, real, mode, isNew }] of changes.entries()) {
      const content = contents[index];
      if (isNew && Array.isArray(content)) {
        creator.next();
      } else if (content !== undefined) {
        writeAtomically(real, Array.isArray(content) ? Buffer.concat(content) : content, mode);
      } else {
        rmSync(real, { force: true });
        // A folder that the user's link leads to stays, or the link would dangle.
        if (real.replaceAll("\\", "/").endsWith(`/${path}`)) removeEmptyFolders(root, dirname(real));
      }
    }
  } finally {
    creator.stop();
  }
}
