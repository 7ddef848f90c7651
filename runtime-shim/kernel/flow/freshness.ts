/** A request is about facts. When they change it is void, and the human is asked again about the present ones. */

import { type AnyDraft, Draft } from "../draft.ts";
import { findStep, isTask, openBreaches, pendingRequests } from "../queries.ts";
import type { NewRequest, Request, Sealed, StepRun, Trees } from "../state.ts";
import { listPaths } from "../views/paths.ts";
import { reopen } from "./advance.ts";
import { differingFrom, sealNamed } from "./artifacts.ts";
import { type Coverage, coverageOf } from "./coverage.ts";
import { changeBetween, pathsOf, presentVersions, taskChange } from "./trees.ts";

export function haveChanged({ world }: AnyDraft, trees: Trees = {}): boolean {
  return Object.entries(trees).some(([worktree, tree]) => {
    const now = world.files(worktree).snapshot();
    return now.kind === "taken" && now.tree !== tree;
  });
}

/** Outside a task, it is the last task's review that counts, for the files that have not been pushed yet. */
function reviewOfLastTask(
  { world }: AnyDraft,
  worktree: string,
): Pick<Coverage, "unreviewed" | "changedSince"> | undefined {
  const task = world.lastTask();
  const files = world.files(worktree);
  const now = files.snapshot();
  if (!task || !Object.hasOwn(task.worktrees, worktree) || now.kind !== "taken") return undefined;
  const { unreviewed, changedSince } = coverageOf(new Draft(world, task));
  const pushed = files.pushedTree();
  const unpushed = pushed && new Set(pathsOf(files.diff(pushed, now.tree) ?? []));
  const isUnpushed = (path: string): boolean => !unpushed || unpushed.has(path);
  return { unreviewed: unreviewed.filter(isUnpushed), changedSince: changedSince.filter(isUnpushed) };
}

/** What a human must know before letting an action through a gate. */
export function factsForGate(
  draft: AnyDraft,
  worktree: string,
): Pick<NewRequest, "trees" | "unreviewed" | "changedSince"> {
  const now = draft.world.files(worktree).snapshot();
  const { unreviewed = [], changedSince = [] } =
    (isTask(draft.state) ? coverageOf(draft as Draft) : reviewOfLastTask(draft, worktree)) ?? {};
  const orNothing = (paths: string[]): string[] | undefined => (paths.length > 0 ? paths : undefined);
  return {
    trees: now.kind === "taken" ? { [worktree]: now.tree } : undefined,
    unreviewed: orNothing(unreviewed.filter((path) => !changedSince.includes(path))),
    changedSince: orNothing(changedSince),
  };
}

function askAgain(draft: AnyDraft, { status: _status, ...request }: Request, facts: Partial<NewRequest>): void {
  const id = draft.world.newId("A");
  const parked = isTask(draft.state) ? draft.state.steps.find(({ waitsOn }) => waitsOn?.id === request.id) : undefined;
  draft.emit({ type: "request.closed", id: request.id, status: "void" });
  draft.emit({ type: "request.opened", request: { ...request, ...facts, id } });
  if (parked) draft.emit({ type: "step.parked", step: parked.id, on: id });
}

function renewGates(draft: AnyDraft): void {
  for (const request of [...draft.state.requests]) {
    const { id, kind, status, usedBy, dialog, trees } = request;
    const isLive = status === "pending" ? !dialog : status === "approved" && usedBy === undefined && !request.scope;
    if (kind !== "gate" || !isLive || !haveChanged(draft, trees)) continue;
    if (status === "approved") draft.emit({ type: "request.closed", id, status: "void" });
    else askAgain(draft, request, factsForGate(draft, Object.keys(trees ?? {})[0] as string));
  }
}

function renewBreaches(draft: AnyDraft): void {
  for (const request of openBreaches(draft.state)) {
    const { id, changes: known = [] } = request;
    const now = presentVersions(draft, known);
    if (now.every(({ after }, index) => after === known[index]?.after)) continue;
    const changes = now.filter(({ before, after }) => before !== after);
    if (changes.length === 0) draft.emit({ type: "request.closed", id, status: "void" });
    else askAgain(draft, request, { changes });
  }
}

function changedAmongNamed(draft: Draft, step: StepRun, shown: Sealed): string[] {
  const { hashes } = sealNamed(draft, step.entry.produces ?? [], shown.worktree);
  return [...differingFrom(draft, shown), ...Object.keys(hashes).filter((path) => !Object.hasOwn(shown.hashes, path))];
}

/** An approval of named files holds for as long as they stay as they are. One of the whole change is about one moment. */
function renewApprovals(draft: Draft): void {
  for (const { id } of draft.state.steps.filter(({ def }) => def.kind === "approval")) {
    const step = findStep(draft.state, id);
    const request = pendingRequests(draft.state).find(
      ({ id, kind }) => kind === "approval" && id === step?.waitsOn?.id,
    );
    const named = step?.frozen ?? request?.files;
    // An approval that comes before any work is about its question, and not about a change.
    const isAboutChange =
      request?.changes || draft.state.steps.some(({ workers, ranOn }) => workers.length > 0 || ranOn);
    if (!step || !(named || (request && isAboutChange))) continue;
    const changed = named
      ? changedAmongNamed(draft, step, named)
      : step.shown
        ? pathsOf(changeBetween(step.shown, taskChange(draft)))
        : [];
    if (changed.length > 0) reopen(draft, step, `These files changed: ${listPaths(changed)}.`, { renew: true });
  }
}

export function renewRequests(draft: AnyDraft): void {
  renewBreaches(draft);
  renewGates(draft);
  if (isTask(draft.state)) renewApprovals(draft as Draft);
}
