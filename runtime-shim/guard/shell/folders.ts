/** Follows where the shell may be while a command runs. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { unlessMissing } from "../../../core/disk.ts";
import { UNKNOWN, type Word } from "./types.ts";

const MAX_CWDS = 16;

export interface WorkingFolders {
  /** Every folder that the shell may be in at this point. */
  cwds: string[];
  /** A `cd` went somewhere unknown. */
  lost: boolean;
}

export function unionOf(a: WorkingFolders, b: WorkingFolders): WorkingFolders {
  const cwds = [...new Set([...a.cwds, ...b.cwds])];
  return { cwds: cwds.slice(-MAX_CWDS), lost: a.lost || b.lost || cwds.length > MAX_CWDS };
}

export function afterChange({ cwds, lost }: WorkingFolders, target: Word): WorkingFolders {
  if (target.text.includes(UNKNOWN)) return { cwds, lost: true };
  const isAnchored = target.known && target.text.startsWith("/");
  return {
    cwds: [...new Set(cwds.map((cwd) => resolve(cwd, target.text)))],
    lost: !isAnchored && (lost || !target.known),
  };
}

export function isFolder(path: string): boolean {
  if (path.includes(UNKNOWN) || path.length > 1024 || path.split("/").some((name) => name.length > 80)) return false;
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false;
}
