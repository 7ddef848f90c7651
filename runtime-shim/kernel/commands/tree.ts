/** What the hooks saw happen to the project's files, and what was shown or put back. */
import { nameOf } from "../../../core/caller.ts";
import type { AnyDraft, Draft } from "../draft.ts";
import type { FileChange } from "../files.ts";
import { renewRequests } from "../flow/freshness.ts";
import { followWorktree, keyOf, presentTrees } from "../flow/trees.ts";
import { findStep, isOpen, isTask, openBreaches, reviewedBy, stepsHeldBy } from "../queries.ts";
import { showChange } from "./steps.ts";

/** Takes in a worktree that is new to the task, or a branch that has moved. */
export function followTree(draft: Draft, { worktree }: { worktree: string }): void {
  if (!isOpen(draft.state)) return;
  followWorktree(draft, worktree);
  presentTrees(draft);
}

export interface NoteChanges {
  /** By step, the files that a call changed within its rights. */
  written: [step: string, paths: string[]][];
  /** What it changed beyond them, why that was not allowed, and the step that is held up by it. */
  breach?: { changes: FileChange[]; problem: string; step?: string };
}

export function noteChanges(draft: AnyDraft, { written, breach }: NoteChanges): void {
  const { state } = draft;
  if (isTask(state) && !isOpen(state)) return;
  for (const [id, all] of written) {
    const known = new Set(isTask(state) ? findStep(state, id)?.written : all);
    const paths = all.filter((path) => !known.has(path));
    if (paths.length > 0) draft.emit({ type: "step.wrote", step: id, paths });
  }
  renewRequests(draft);
  // A file that is in breach already keeps its request, which knows what to put back.
  const asked = new Set(openBreaches(state).flatMap(({ changes = [] }) => changes.map(keyOf)));
  const changes = breach?.changes.filter((change) => !asked.has(keyOf(change))) ?? [];
  if (!breach || changes.length === 0) return;
  const role = nameOf(draft.world.caller);
  const text = `Files that ${role} may not write changed during one of its calls. ${breach.problem}`;
  draft.emit({
    type: "request.opened",
    request: { id: draft.world.newId("A"), kind: "bounds", text, role, step: breach.step, changes },
  });
}

/** A reviewer that has asked for the diff again has seen the files as they are now. */
export function noteDiffShown(draft: Draft): void {
  const { caller } = draft.world;
  if (caller.kind !== "agent") return;
  for (const step of stepsHeldBy(draft.state, caller)) if (reviewedBy(step) !== undefined) showChange(draft, step);
}

export function noteRestored(draft: AnyDraft, { paths, aside }: { paths: string[]; aside?: string }): void {
  draft.emit({ type: "files.restored", paths, aside });
}
