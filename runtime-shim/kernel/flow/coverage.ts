/** Which of a task's changes somebody has seen. */
import type { Draft } from "../draft.ts";
import type { FileChange } from "../files.ts";
import { reviewedBy } from "../queries.ts";
import type { Audit, AuditedFile, Task } from "../state.ts";
import { differingFrom } from "./artifacts.ts";
import { changesSince, keyOf, pathsOf, presentVersions, taskChange } from "./trees.ts";

type Cover = FileChange & Required<Pick<AuditedFile, "coveredBy">>;

export interface Coverage {
  files: AuditedFile[];
  /** The changed files that are not covered. It is empty in a task that has no review. */
  unreviewed: string[];
  /** The files that a review or an approval saw, and that differ now. */
  changedSince: string[];
  /** The frozen ones among them. */
  broken: string[];
}

export function hasReview(task: Task): boolean {
  return task.steps.some((step) => reviewedBy(step) !== undefined && (step.phase !== "skipped" || step.entries > 0));
}

/** The weaker kinds come first, so that a later one for the same content takes their place. */
function coversOf(task: Task): Cover[] {
  const by = (kind: Cover["coveredBy"]["kind"], id: string, changes: FileChange[] = []): Cover[] =>
    changes.map((change) => ({ ...change, coveredBy: { kind, by: id } }));
  // What a lead assigns on the spot is a model's word, so its `produces` covers nothing.
  const produced = task.steps.flatMap(({ id, assigned, result }) => {
    const named = new Set(assigned ? [] : result?.produced);
    return by(
      "produces",
      id,
      result?.changes?.filter(({ path }) => named.has(path)),
    );
  });
  const accepted = task.requests.flatMap(({ id, kind, status, changes }) =>
    kind === "bounds" && status === "approved" ? by("approval", id, changes) : [],
  );
  const [approvals, reviews] = (["approval", "review"] as const).map((kind) =>
    task.steps.flatMap(({ id, def, covers }) =>
      (def.kind === "approval") === (kind === "approval") ? by(kind, id, covers) : [],
    ),
  );
  return [...produced, ...accepted, ...(approvals ?? []), ...(reviews ?? [])];
}

function coverFinder(covers: Cover[]): (change: FileChange) => AuditedFile["coveredBy"] {
  // A file is covered in whichever worktree its content was seen.
  const seen = new Map(covers.map(({ path, after, coveredBy }) => [`${path}\0${after}`, coveredBy]));
  return ({ path, after }) => seen.get(`${path}\0${after}`);
}

/** This looks only at the files that somebody saw, so it costs little however far the project has moved on. */
export function changedSinceSeen(draft: Draft): Pick<Coverage, "changedSince" | "broken"> {
  const task = draft.state;
  const covers = coversOf(task);
  const coverOf = coverFinder(covers);
  const reviewed = [
    ...new Map(
      covers.filter(({ coveredBy }) => coveredBy.kind !== "produces").map((each) => [keyOf(each), each]),
    ).values(),
  ];
  const now = presentVersions(draft, reviewed);
  const isSeen = (change: FileChange): boolean => (coverOf(change)?.kind ?? "produces") !== "produces";
  const settled = new Set(pathsOf(now.filter(isSeen)));
  const broken = task.steps
    .flatMap(({ frozen }) => (frozen ? differingFrom(draft, frozen) : []))
    .filter((path) => !settled.has(path));
  return {
    changedSince: [...new Set([...pathsOf(now.filter((change) => !isSeen(change))), ...broken])].sort(),
    broken: [...new Set(broken)],
  };
}

export function coverageOf(draft: Draft): Coverage {
  const task = draft.state;
  const coverOf = coverFinder(coversOf(task));
  const files = taskChange(draft).map((change) => ({ ...change, coveredBy: coverOf(change) }));
  const unreviewed = hasReview(task) ? pathsOf(files.filter(({ coveredBy }) => !coveredBy)) : [];
  return { files, unreviewed, ...changedSinceSeen(draft) };
}

/** For each `run` step that passed, the files that have changed since its command began. One that had to fail expects changes. */
export function changedAfterRuns(draft: Draft): Record<string, string[]> {
  return Object.fromEntries(
    draft.state.steps.flatMap(({ id, def, ranOn, phase }) =>
      ranOn && phase === "done" && !(def.kind === "run" && def.expect)
        ? [[id, pathsOf(changesSince(draft, ranOn))]]
        : [],
    ),
  );
}

/** What the receipt needs of the files, so that it needs no snapshot later. */
export function auditOf(draft: Draft): Audit {
  const { files, unreviewed, broken } = coverageOf(draft);
  const covered = files.filter(({ coveredBy }) => coveredBy);
  const fingerprints = covered.length > 0 ? draft.files.fingerprints(covered) : [];
  for (const [index, file] of covered.entries()) file.fingerprint = fingerprints[index];
  return { changed: broken, files, unreviewed, changedAfterRun: changedAfterRuns(draft) };
}
