/** Ids are unique across the project. Each is a small file that names the stream which holds its record. */
import { join } from "node:path";
import { listFolder } from "../../core/disk.ts";
import type { Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";
import { createExclusively, readPublished } from "./exclusive.ts";

const ID = /^[A-Z]\d{3,}$/;

function idDir(project: Project, letter: string): string {
  return join(project.stateDir, "ids", letter);
}

export function byId(a: string, b: string): number {
  return a.length - b.length || (a < b ? -1 : Number(a > b));
}

export function claimId(project: Project, id: string, stream: string): boolean {
  const dir = idDir(project, id.charAt(0));
  ensureStateDir(project, dir);
  return ID.test(id) && createExclusively(join(dir, id), stream);
}

/** A task's id names its own stream. */
export function allocateId(project: Project, letter: string, stream?: string): string {
  const taken = listFolder(idDir(project, letter)).filter((name) => ID.test(name));
  for (let number = taken.reduce((highest, id) => Math.max(highest, Number(id.slice(1))), 0) + 1; ; number++) {
    const id = letter + String(number).padStart(3, "0");
    if (claimId(project, id, stream ?? id)) return id;
  }
}

export function streamOf(project: Project, id: string): string | undefined {
  return ID.test(id) ? readPublished(join(idDir(project, id.charAt(0)), id)) : undefined;
}
