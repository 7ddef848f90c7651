/** Puts changes back, in whichever worktrees they were made. */
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { SYSTEM } from "../../core/caller.ts";
import { randomToken } from "../../core/hash.ts";
import { refuse } from "../../core/refusal.ts";
import type { FileChange } from "../kernel/files.ts";
import { listPaths } from "../kernel/views/paths.ts";
import type { Project } from "../project.ts";
import { closeCall } from "./calls.ts";
import { restoreFiles, unrestorable } from "./restore.ts";
import { openStore } from "./store.ts";

export interface Undone {
  paths: string[];
  /** The folder, from the project's root, that holds what was replaced. It is absent if nothing stood in the way. */
  aside?: string;
}

export function byWorktree(project: Project, changes: FileChange[]): [root: string, changes: FileChange[]][] {
  return [...new Set(changes.map(({ worktree = "" }) => worktree))].map((place) => [
    join(project.mainRoot, place),
    changes.filter(({ worktree = "" }) => worktree === place),
  ]);
}

/** Gives each file its `before`, or refuses and touches none. */
export function undoChanges(project: Project, changes: FileChange[]): Undone {
  const groups = byWorktree(project, changes).filter(([root]) => existsSync(root));
  const lost = groups.flatMap(([root, files]) => unrestorable(openStore(project, root), files));
  if (lost.length > 0)
    refuse(
      "cannot-restore",
      `Nothing was put back, since no earlier content is stored for ${listPaths(lost)}.`,
      "put those back by hand, and try again.",
    );
  const time = new Date().toISOString().replace(/[-:]|\.\d+Z/g, "");
  // Below `.git`, no test runner or linter takes the copies for a part of the project.
  const aside = join(project.stateDir, ".git/replaced", `${time}-${randomToken().slice(0, 4)}`);
  const moved = groups.flatMap(([root, files], index) => {
    const paths = files.map(({ path }) => path);
    // A command that is running meanwhile must not be blamed for this.
    const call = { name: randomToken(), action: "", caller: SYSTEM, root, startedAt: Date.now(), gates: [] };
    const replaced = restoreFiles(
      openStore(project, root),
      files,
      index === 0 ? aside : join(aside, `worktree-${index + 1}`),
    );
    closeCall(project, { ...call, scope: { kind: "write", paths } }, paths);
    return replaced;
  });
  return {
    paths: groups.flatMap(([, files]) => files.map(({ path }) => path)),
    aside: moved.length > 0 ? relative(project.root, aside) : undefined,
  };
}
