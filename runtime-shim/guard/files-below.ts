import { readdirSync } from "node:fs";
import { join } from "node:path";
import { errorCode, unlessMissing } from "../../core/disk.ts";

/** Other people's files, which a walk does not enter. */
const NOT_ENTERED = [".git", "node_modules", ".venv", "__pycache__"];
const MAX_ENTRIES = 50_000;

export interface Listing {
  /** Their paths from the folder, nearest first. */
  files: string[];
  /** False if the walk stopped before its end. */
  isWhole: boolean;
}

interface Walk {
  /** It is given the number of entries so far. */
  mustStop?(entries: number): boolean;
  /** It is given a folder's path, with a slash at the end. */
  skips?(folder: string): boolean;
}

function entriesIn(folder: string): { name: string; isDirectory(): boolean }[] {
  try {
    return unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  } catch (error) {
    // What the guard may not list, the command may not list either.
    if (errorCode(error) === "EACCES" || errorCode(error) === "EPERM") return [];
    throw error;
  }
}

export function filesBelow(
  folder: string,
  { mustStop = (entries) => entries > MAX_ENTRIES, skips }: Walk = {},
): Listing {
  const files: string[] = [];
  const waiting = [""];
  for (const prefix of waiting) {
    if (mustStop(files.length + waiting.length)) return { files, isWhole: false };
    for (const entry of entriesIn(join(folder, prefix))) {
      const path = prefix + entry.name;
      if (!entry.isDirectory()) files.push(path);
      else if (!NOT_ENTERED.includes(entry.name) && !skips?.(`${path}/`)) waiting.push(`${path}/`);
    }
  }
  return { files, isWhole: true };
}
