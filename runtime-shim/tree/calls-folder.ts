import { join } from "node:path";
import { isMissing, listFolder } from "../../core/disk.ts";
import type { Project } from "../project.ts";

export function callsDir({ stateDir }: Project): string {
  return join(stateDir, "calls");
}

/** Every hook asks this, so it stands apart from the code that reads and writes the calls. */
export function hasCalls(project: Project): boolean {
  return !isMissing(callsDir(project)) && listFolder(callsDir(project)).length > 0;
}
