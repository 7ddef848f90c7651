/** The trees on which each declared check has passed, in a task or outside one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import type { Store } from "./git.ts";

/** It goes by the command, so that a check which was redefined has not passed. It is pruned with the month's snapshots. */
function markOf({ objects }: Store, command: string, tree: string): string {
  return join(objects, "../passed", sha256(`${tree} ${command}`).slice(0, 32));
}

export function notePassed(store: Store, commands: string[], tree: string): void {
  for (const command of commands) writeAtomically(markOf(store, command, tree), "");
}

export function havePassed(store: Store, commands: string[], tree: string): boolean {
  return commands.every((command) => existsSync(markOf(store, command, tree)));
}
