/** A task can complete while its lead is not looking. The conversation is then left a note, which is read once. */
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readText, writeAtomically } from "../../core/disk.ts";
import type { Project } from "../project.ts";
import { fileNameFor } from "./bindings.ts";

function notePath({ stateDir }: Project, conversation: string): string {
  return join(stateDir, "completed", fileNameFor(conversation));
}

export function noteCompletion(project: Project, conversation: string, task: string): void {
  writeAtomically(notePath(project, conversation), task);
}

export function hasUntoldCompletion(project: Project, conversation: string | undefined): boolean {
  return conversation !== undefined && existsSync(notePath(project, conversation));
}

/** Returns the id of the task that the conversation has not yet been told about, and forgets it. */
export function takeCompletion(project: Project, conversation: string | undefined): string | undefined {
  if (conversation === undefined) return undefined;
  const task = readText(notePath(project, conversation));
  if (task !== undefined) rmSync(notePath(project, conversation), { force: true });
  return task;
}
