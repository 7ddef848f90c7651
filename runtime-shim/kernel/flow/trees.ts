/** What a task, and each of its steps, has changed. */
import type { AnyDraft, Draft } from "../draft.ts";
import type { FileChange, Snapshot } from "../files.ts";
import { descendantsOf, isFinished, isTask } from "../queries.ts";
import type { StepRun, Trees, Worktree } from "../state.ts";

export function keyOf({ worktree = "", path }: Pick<FileChange, "worktree" | "path">): string {
  return `${worktree}\0${path}`;
}

export function pathsOf(changes: Pick<FileChange, "path">[]): string[] {
  return [...new Set(changes.map(({ path }) => path))].sort();
}

function doubt(draft: Draft, problem: string): void {
  if (draft.state.treeProblem === undefined) draft.emit({ type: "tree.doubted", problem });
}

function diffIn(draft: Draft, worktree: string, from: string, to: string): FileChange[] {
  const changes = draft.world.files(worktree).diff(from, to);
  if (!changes) doubt(draft, "a snapshot of the task is no longer stored");
  return changes ?? [];
}

function snapshotOf(draft: Draft, worktree: string): Snapshot | undefined {
  const snapshot = draft.world.files(worktree).snapshot(draft.state.createdAt);
  if (snapshot.kind === "failed") doubt(draft, snapshot.problem);
  return snapshot.kind === "taken" ? snapshot : undefined;
}

/** Starts to follow a worktree, from its present files or from its last commit. */
export function followWorktree(draft: Draft, worktree = draft.world.worktree, since?: "head"): void {
  const task = draft.state;
  const snapshot = Object.hasOwn(task.worktrees, worktree) ? undefined : snapshotOf(draft, worktree);
  if (!snapshot) return;
  if (Object.keys(task.worktrees).length === 0 && task.steps.some(({ workers }) => workers.length > 0))
    doubt(draft, "its work began before its first snapshot");
  const base = since === "head" ? draft.world.files(worktree).committedTree() : snapshot.tree;
  draft.emit({ type: "tree.based", worktree, base, position: snapshot.position });
}

/** What a pull or a merge has brought in moves the base, and so is no part of the task's change. */
function followBranch(draft: Draft, worktree: string, known: Worktree, snapshot: Snapshot): void {
  const { position } = snapshot;
  if (JSON.stringify(known.position) === JSON.stringify(position)) return;
  const files = draft.world.files(worktree);
  const own = new Set([...known.kept, ...draft.state.steps.flatMap(({ written }) => written)]);
  const incoming = new Set(files.incoming(known.position, snapshot).filter((path) => !own.has(path)));
  const changes = diffIn(draft, worktree, known.base, snapshot.tree);
  const theirs = changes.filter(({ path }) => incoming.has(path));
  const kept = pathsOf(changes).filter((path) => !incoming.has(path) && !own.has(path));
  const base = theirs.length > 0 ? files.withChanges(known.base, theirs) : known.base;
  draft.emit({ type: "tree.based", worktree, base, position, kept });
}

/** A snapshot of each worktree that the task follows and that is still there. */
export function presentTrees(draft: Draft): Trees {
  if (Object.keys(draft.state.worktrees).length === 0) followWorktree(draft);
  return Object.fromEntries(
    Object.entries(draft.state.worktrees).flatMap(([worktree, known]) => {
      const snapshot = snapshotOf(draft, worktree);
      if (snapshot) followBranch(draft, worktree, known, snapshot);
      return snapshot ? [[worktree, snapshot.tree]] : [];
    }),
  );
}

export function basesOf({ state }: Draft): Trees {
  return Object.fromEntries(Object.entries(state.worktrees).map(([worktree, { base }]) => [worktree, base]));
}

/** A worktree that was first seen after `from` is compared with its base. */
export function changesSince(draft: Draft, from: Trees): FileChange[] {
  const trees = presentTrees(draft);
  const bases = basesOf(draft);
  return Object.entries(trees).flatMap(([worktree, tree]) =>
    diffIn(draft, worktree, from[worktree] ?? (bases[worktree] as string), tree),
  );
}

/** Of a worktree that has been removed, what its steps handed in is all that is known. */
function changesInRemoved(draft: Draft): FileChange[] {
  const trees = presentTrees(draft);
  const handedIn = draft.state.steps.flatMap(({ result }) => result?.changes ?? []);
  const merged = new Map<string, FileChange>();
  for (const change of handedIn.filter(({ worktree = "" }) => !Object.hasOwn(trees, worktree)))
    merged.set(keyOf(change), { ...change, before: (merged.get(keyOf(change)) ?? change).before });
  return [...merged.values()];
}

export function taskChange(draft: Draft): FileChange[] {
  return [...changesSince(draft, {}), ...changesInRemoved(draft)];
}

export function familyOf(draft: Draft, step: StepRun): StepRun[] {
  return [step, ...descendantsOf(draft.state, step)];
}

/** Tells whether a change belongs to a step outside `family`: one that handed it in, or that is still at that file. */
function belongsToOthers(draft: Draft, family: StepRun[]): (change: FileChange) => boolean {
  const members = new Set(family);
  const others = draft.state.steps.filter((step) => !members.has(step));
  const handedIn = new Set(
    others.flatMap(({ result }) => result?.changes ?? []).map((each) => keyOf(each) + each.after),
  );
  const unfinished = others.filter((step) => !isFinished(step));
  const globs = unfinished.flatMap(({ def, entry }) => (def.kind === "work" ? (entry.produces ?? []) : []));
  const claimed = new Set([...unfinished.flatMap(({ written }) => written), ...draft.files.match(globs)]);
  return (change) => claimed.has(change.path) || handedIn.has(keyOf(change) + change.after);
}

/**
 * All that has changed since the step was first entered, but for what is another step's or came with a merge. An edit
 * that a human made meanwhile is part of it, so that the step's review shows it.
 */
export function stepChange(draft: Draft, step: StepRun, produced: string[] = []): FileChange[] {
  const { trees = {}, bases = {} } = step.from ?? {};
  const family = familyOf(draft, step);
  const own = new Set([...produced, ...family.flatMap(({ written }) => written)]);
  const inTask = new Set(taskChange(draft).map(keyOf));
  const isOthers = belongsToOthers(draft, family);
  const incoming = new Map(
    Object.entries(basesOf(draft))
      .flatMap(([worktree, base]) => diffIn(draft, worktree, bases[worktree] ?? base, base))
      .map((change) => [keyOf(change), change.after]),
  );
  return changesSince(draft, trees)
    .filter((change) => own.has(change.path) || (inTask.has(keyOf(change)) && !isOthers(change)))
    .map((change) =>
      incoming.has(keyOf(change)) ? { ...change, before: incoming.get(keyOf(change)) ?? null } : change,
    )
    .filter(({ before, after }) => before !== after);
}

/** The present versions of these files, in the same order. A file in a removed worktree is taken as it was. */
export function presentVersions({ world, state }: AnyDraft, files: FileChange[]): FileChange[] {
  const now = new Map<string, string | null>();
  for (const worktree of new Set(files.map((file) => file.worktree ?? ""))) {
    const snapshot = world.files(worktree).snapshot(isTask(state) ? state.createdAt : undefined);
    if (snapshot.kind !== "taken") continue;
    const paths = files.flatMap((file) => ((file.worktree ?? "") === worktree ? file.path : []));
    for (const [path, version] of Object.entries(world.files(worktree).versionsIn(snapshot.tree, paths)))
      now.set(keyOf({ worktree, path }), version);
  }
  const onDisk = ({ ignored, worktree = "", path }: FileChange): string | null =>
    ignored ? world.files(worktree).ignoredVersion(path) : null;
  return files.map((file) => (now.has(keyOf(file)) ? { ...file, after: now.get(keyOf(file)) ?? onDisk(file) } : file));
}

/** What leads from the end of one change to the end of another. */
export function changeBetween(earlier: FileChange[], later: FileChange[]): FileChange[] {
  const [was, is] = [earlier, later].map((changes) => new Map(changes.map((each) => [keyOf(each), each])));
  const redone = later.map((change) => {
    const known = was?.get(keyOf(change));
    return known ? { ...change, before: known.after } : change;
  });
  const undone = earlier.flatMap((change) =>
    is?.has(keyOf(change)) ? [] : { ...change, before: change.after, after: change.before },
  );
  return [...redone, ...undone].filter(({ before, after }) => before !== after);
}
