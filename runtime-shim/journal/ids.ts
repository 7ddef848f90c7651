/** Ids are unique across the project. Each is a small file that names the stream which holds its record. */
import { existsSync } from "node:fs";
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
  return ID.test(id) && !existsSync(join(dir, id)) && createExclusively(join(dir, id), stream);
}

export function highestNumberOf(ids: string[]): number {
  return ids.reduce((highest, id) => (ID.test(id) ? Math.max(highest, Number(id.slice(1))) : highest), 0);
}

export function idFrom(letter: string, number: number): string {
  return letter + String(number).padStart(3, "0");
}

/** Claims each id as it is asked for. A task's id names its own stream. */
export function* newIds(project: Project, letter: string, stream?: string): Generator<string, never> {
  for (let number = highestNumberOf(listFolder(idDir(project, letter))) + 1; ; number++) {
    const id = idFrom(letter, number);
    if (claimId(project, id, stream ?? id)) yield id;
  }
}

export function allocateId(project: Project, letter: string, stream?: string): string {
  return newIds(project, letter, stream).next().value;
}

export function streamOf(project: Project, id: string): string | undefined {
  return ID.test(id) ? readPublished(join(idDir(project, id.charAt(0)), id)) : undefined;
}
