/** What a step hands in, and what a review or an approval is shown. */
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import type { FileChange } from "../files.ts";
import { findStep, reviewedBy, reviewsWholeChange } from "../queries.ts";
import type { Sealed, StepResult, StepRun } from "../state.ts";
import {
  changesSince,
  familyOf,
  followWorktree,
  keyOf,
  pathsOf,
  presentTrees,
  presentVersions,
  stepChange,
  taskChange,
} from "./trees.ts";

/** An approval that names more files than this holds only those that the task changed, so that no journal is a listing. */
const FILES_NAMED = 100;

/** `others` are files that have no place in a snapshot, or that the task has not changed. */
function seal(draft: Draft, changes: FileChange[], others: string[] = [], worktree = draft.world.worktree): Sealed {
  const hashes = draft.world.files(worktree).hash(others);
  for (const place of new Set(changes.map((change) => change.worktree ?? ""))) {
    const paths = changes.flatMap((change) => ((change.worktree ?? "") === place ? change.path : []));
    Object.assign(hashes, draft.world.files(place).hash(paths));
  }
  return { worktree, hashes, changes: changes.length > 0 ? changes : undefined };
}

/** The sealed files that differ now. */
export function differingFrom(draft: Draft, { worktree, hashes, changes = [] }: Sealed): string[] {
  const now = presentVersions(draft, changes);
  const inSnapshots = new Set(pathsOf(changes));
  const others = Object.keys(hashes).filter((path) => !inSnapshots.has(path));
  const present = draft.world.files(worktree).hash(others);
  return [
    ...pathsOf(changes.filter(({ after }, index) => now[index]?.after !== after)),
    ...others.filter((path) => present[path] !== hashes[path]),
  ];
}

/** A snapshot cannot say whether an ignored file has changed, so the file's own time does. */
function touchedOutsideSnapshots(draft: Draft, step: StepRun, paths: string[]): string[] {
  const touched = draft.files.touchedSince(paths, step.from?.at ?? 0);
  const tree = step.from?.trees && presentTrees(draft)[draft.world.worktree];
  const versions = tree ? draft.files.versionsIn(tree, touched) : {};
  return touched.filter((path) => !versions[path]);
}

function producedFiles(draft: Draft, step: StepRun): string[] {
  const globs = step.entry.produces ?? [];
  const changed = new Set(globs.length > 0 ? pathsOf(changesSince(draft, step.from?.trees ?? {})) : []);
  return globs.flatMap((glob) => {
    const matches = draft.files.match([glob]);
    const made = matches.filter((path) => changed.has(path));
    if (made.length === 0) made.push(...touchedOutsideSnapshots(draft, step, matches));
    if (made.length > 0) return made;
    return refuse(
      "step-incomplete",
      `Step ${step.id} must produce ${glob}, and no such file was created or changed.`,
      "write the file, then call step_submit again. If you may not, say why with `blocked` in step_submit.",
    );
  });
}

/** Refuses unless every `produces` glob matches a file that is new or changed. */
export function collectWork(draft: Draft, step: StepRun): Pick<StepResult, "artifacts" | "changes" | "produced"> {
  followWorktree(draft);
  const matches = producedFiles(draft, step);
  const all = stepChange(draft, step, matches);
  const written = new Set(familyOf(draft, step).flatMap(({ written }) => written));
  // Where hooks saw what the step wrote, a file that it did not write is not its product, even if the glob matches.
  const produced = matches.some((path) => written.has(path)) ? matches.filter((path) => written.has(path)) : matches;
  const own = new Set([...produced, ...written]);
  const isReview = reviewedBy(step) !== undefined;
  const made = own.size > 0 || isReview ? all.filter(({ path }) => own.has(path)) : all;
  const changes = isReview ? made : all;
  const inChange = new Set(pathsOf(changesSince(draft, step.from?.trees ?? {})));
  const unseen = [...produced, ...(draft.state.treeProblem ? written : [])].filter((path) => !inChange.has(path));
  return {
    artifacts: seal(draft, made, unseen),
    changes: changes.length > 0 ? changes : undefined,
    produced: produced.length > 0 ? produced : undefined,
  };
}

function reviewedSteps(draft: Draft, review: StepRun): StepRun[] {
  const target = findStep(draft.state, reviewedBy(review));
  return target ? familyOf(draft, target) : draft.state.steps;
}

/**
 * What a review is shown: each file that its step changed, from where the task found it to how it is now. So a verdict
 * never stands for a line that it was not shown.
 */
export function changeUnderReview(draft: Draft, review: StepRun): FileChange[] {
  const whole = taskChange(draft);
  if (reviewsWholeChange(draft.state, review)) return whole;
  const steps = reviewedSteps(draft, review);
  const changed = new Set(steps.flatMap(({ result }) => result?.changes ?? []).map(keyOf));
  const written = new Set(steps.flatMap(({ written }) => written));
  return whole.filter((change) => changed.has(keyOf(change)) || written.has(change.path));
}

/** The files that an approving verdict freezes. A file that a human happened to edit meanwhile is not among them. */
export function sealReviewed(draft: Draft, review: StepRun): Sealed {
  const artifacts = reviewedSteps(draft, review).flatMap(({ result }) => result?.artifacts ?? []);
  const made = new Set(artifacts.flatMap(({ hashes }) => Object.keys(hashes)));
  const isWhole = reviewsWholeChange(draft.state, review);
  const changes = (review.shown ?? []).filter(({ path }) => isWhole || made.has(path));
  const inSnapshots = new Set(pathsOf([...changes, ...artifacts.flatMap((each) => each.changes ?? [])]));
  return seal(
    draft,
    changes,
    [...made].filter((path) => !inSnapshots.has(path)),
    artifacts[0]?.worktree,
  );
}

/** The files that an approval's globs name, and what the task has done to them. */
export function sealNamed(draft: Draft, globs: string[], worktree = draft.world.worktree): Sealed {
  const matches = draft.world.files(worktree).match(globs);
  const named = new Set(matches);
  const changes = taskChange(draft).filter((change) => (change.worktree ?? "") === worktree && named.has(change.path));
  const changed = new Set(pathsOf(changes));
  let others = matches.filter((path) => !changed.has(path));
  const tree = presentTrees(draft)[worktree];
  if (tree && others.length > FILES_NAMED) {
    const versions = draft.world.files(worktree).versionsIn(tree, others);
    others = others.filter((path) => !versions[path]);
  }
  return seal(draft, changes, others, worktree);
}
