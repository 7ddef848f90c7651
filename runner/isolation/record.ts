/** Which tasks run in a worktree of their own. The notes are in the state folder, so every engine finds them. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { refuse } from "../../core/refusal.ts";
import { createExclusively, readPublished } from "../../runtime-shim/journal/exclusive.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { ensureStateDir } from "../../runtime-shim/state-folder.ts";
import { engineContext, type Setup } from "../setup.ts";

export interface Isolation {
  branch: string;
  /** The commit that the branch began at. */
  base: string;
  /** The top of the worktree, and the project's root in it. */
  worktree: string;
  root: string;
  /** Uncommitted files that came along from the user's checkout. They are no part of the run's change. */
  carried: string[];
}

export interface Delivery {
  commit: string;
  /** The exported receipt's path in that commit, from the project's root. */
  receipt: string;
  /** Files that the task made and git ignores. The worktree is kept for their sake. */
  ignored: string[];
}

interface Notes {
  isolation: Isolation;
  delivery: Delivery;
}

function folderOf({ stateDir }: Project): string {
  return join(stateDir, "isolated");
}

export function readNote<Kind extends keyof Notes>(
  project: Project,
  task: string,
  kind: Kind,
): Notes[Kind] | undefined {
  const text = readPublished(join(folderOf(project), `${task}.${kind}`));
  return text === undefined ? undefined : JSON.parse(text);
}

/** Of several processes, the first one's note stands. Returns that one. */
export function publishNote<Kind extends keyof Notes>(
  project: Project,
  task: string,
  kind: Kind,
  note: Notes[Kind],
): Notes[Kind] {
  ensureStateDir(project, folderOf(project));
  createExclusively(join(folderOf(project), `${task}.${kind}`), JSON.stringify(note));
  return readNote(project, task, kind) as Notes[Kind];
}

/** The setup in which a task's steps run. */
export function setupFor(setup: Setup, task: string): Setup {
  const isolation = readNote(engineContext(setup).project, task, "isolation");
  if (!isolation) return setup;
  if (!existsSync(isolation.root))
    refuse(
      "run-unready",
      `The worktree of ${task} is gone (${isolation.worktree}).`,
      `run \`rolepack task cancel ${task}\`, and start anew.`,
    );
  return { ...setup, root: isolation.root, origin: setup.root };
}
