/** Which files a step made, and whether files still are what they were. */
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { descendantsOf, lineageOf, reviewedBy } from "../queries.ts";
import type { Baseline, Sealed, StepRun } from "../state.ts";

export function changedSince(draft: Draft, { worktree, hashes }: Sealed): string[] {
  const now = draft.world.files(worktree).hash(Object.keys(hashes));
  return Object.keys(hashes).filter((path) => now[path] !== hashes[path]);
}

export function seal(draft: Draft, paths: string[], worktree = draft.world.worktree): Sealed {
  return { worktree, hashes: draft.world.files(worktree).hash(paths) };
}

/** Without `produces`, git tells what a step changed; that is worth asking only if someone may review it. */
export function takeBaseline(draft: Draft, step: StepRun, produces: string[]): Baseline | undefined {
  if (step.baseline || reviewedBy(step) !== undefined) return undefined;
  if (produces.length > 0) return { hashes: draft.files.hash(draft.files.match(produces)) };
  const family = lineageOf(draft.state, step).map(({ id }) => id);
  const isReviewed = draft.state.steps.some((other) => family.includes(reviewedBy(other) ?? ""));
  return isReviewed || step.assigned || (draft.state.level ?? 0) >= 3 ? draft.files.baseline() : undefined;
}

function changedAmong(draft: Draft, step: StepRun, paths: string[]): string[] {
  const now = draft.files.hash(paths);
  return paths.filter((path) => now[path] !== step.baseline?.hashes[path]);
}

function producedFiles(draft: Draft, step: StepRun): string[] {
  return (step.entry.produces ?? []).flatMap((glob) => {
    const changed = changedAmong(draft, step, draft.files.match([glob]));
    if (changed.length > 0) return changed;
    return refuse(
      "step-incomplete",
      `Step ${step.id} must produce ${glob}, and no such file was created or changed.`,
      "write the file, then call step_submit again.",
    );
  });
}

function changedInGit(draft: Draft, step: StepRun): string[] {
  const { baseline } = step;
  if (baseline?.commit === undefined) return [];
  const family = [step, ...descendantsOf(draft.state, step)];
  const others = draft.state.steps.filter((other) => !family.includes(other));
  const theirs = new Set([
    ...others.flatMap(({ written }) => written),
    ...draft.files.match(others.flatMap(({ entry }) => entry.produces ?? [])),
  ]);
  const candidates = [...draft.files.differingFrom(baseline.commit), ...Object.keys(baseline.hashes)];
  return changedAmong(draft, step, candidates).filter((path) => !theirs.has(path));
}

/** Refuses unless every `produces` glob matches a file that is new or changed. */
export function collectArtifacts(draft: Draft, step: StepRun): Sealed {
  const isFile = (path: string): boolean => draft.files.hash([path])[path] !== null;
  return seal(draft, [...producedFiles(draft, step), ...changedInGit(draft, step), ...step.written.filter(isFile)]);
}

/** The files that a review of these steps is about, as they are now. */
export function sealReviewed(draft: Draft, targets: StepRun[]): Sealed {
  const made = targets
    .flatMap((target) => [target, ...descendantsOf(draft.state, target)])
    .flatMap(({ result }) => result?.artifacts ?? []);
  const paths = made.flatMap(({ hashes }) => Object.keys(hashes));
  return seal(draft, paths, made[0]?.worktree);
}
