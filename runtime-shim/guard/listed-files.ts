import { readdirSync } from "node:fs";
import { memoize } from "../../core/memoize.ts";

export type IsListed = (folder: string, name: string) => boolean;

/** Up to this many questions about one folder, asking the system about each name is the cheaper way. */
const FEW = 8;

function plainFilesIn(folder: string): Set<string> {
  const names = new Set<string>();
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) if (entry.isFile()) names.add(entry.name);
  } catch {
    // Nothing is known then, and each name is looked up by itself.
  }
  return names;
}

/**
 * A glob can name thousands of files in a folder. Returns a test that is true if the folder's listing shows a plain file
 * of exactly this name. False says nothing. It remembers the listings, so it serves one call and no more.
 */
export function listedFileTest(): IsListed {
  const recordOf = memoize((): { asked: number; files?: Set<string> } => ({ asked: 0 }));
  return (folder, name) => {
    const record = recordOf(folder);
    if (++record.asked <= FEW) return false;
    record.files ??= plainFilesIn(folder);
    return record.files.has(name);
  };
}
