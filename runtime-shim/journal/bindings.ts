/** Which task a host conversation has open. Kept twice, so that losing the state folder does not end enforcement. */
import { rmSync } from "node:fs";
import { join } from "node:path";
import { listFolder, readText, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import type { Task } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { findTask, isOpen, refuseDamaged } from "./heads.lazy.ts";

interface Binding {
  task: string;
  /** Tells the task from a later one that was given the same id after the state was lost. */
  createdAt: number;
}

function bindingDirs(project: Project): string[] {
  return [project.witnessDir, join(project.stateDir, "conversations")];
}

export function fileNameFor(key: string): string {
  return /^[a-z0-9:-]{1,100}$/.test(key) ? key.replaceAll(":", "_") : sha256(key);
}

export function bind(project: Project, conversation: string, { id, createdAt }: Task): void {
  const binding: Binding = { task: id, createdAt };
  for (const dir of bindingDirs(project))
    writeAtomically(join(dir, fileNameFor(conversation)), JSON.stringify(binding));
}

function allBindings(project: Project): (Binding & { path: string })[] {
  return bindingDirs(project)
    .flatMap((dir) => listFolder(dir).flatMap((name) => (name.startsWith(".") ? [] : join(dir, name))))
    .map((path) => ({ ...JSON.parse(readText(path) ?? "{}"), path }));
}

export function boundTaskIds(project: Project): string[] {
  return [...new Set(allBindings(project).flatMap(({ task }) => task ?? []))];
}

/** Frees the conversations that are bound to a task of this id, and says whether there were any. */
export function unbind(project: Project, id: string, which: (createdAt: number) => boolean): boolean {
  const bound = allBindings(project).filter(({ task, createdAt }) => task === id && which(createdAt));
  for (const { path } of bound) rmSync(path, { force: true });
  return bound.length > 0;
}

/** The open task that the conversation started or resumed, even if another has since taken it over. */
export function boundTask(project: Project, conversation: string | undefined): Task | undefined {
  if (conversation === undefined) return undefined;
  const name = fileNameFor(conversation);
  const text = bindingDirs(project).reduce<string | undefined>(
    (found, dir) => found ?? readText(join(dir, name)),
    undefined,
  );
  if (text === undefined) return undefined;
  const binding = JSON.parse(text) as Binding;
  const task = findTask(project, binding.task);
  if (task?.createdAt !== binding.createdAt) refuseDamaged(binding.task, "it disappeared while the task was open");
  return isOpen(task) ? task : undefined;
}
