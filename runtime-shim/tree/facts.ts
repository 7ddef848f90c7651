/** What a gate's `when` may ask about the files. */
import type { CallContext } from "../context.ts";
import { worldFor } from "../journal/world.ts";
import { Draft } from "../kernel/draft.ts";
import { type Coverage, coverageOf } from "../kernel/flow/coverage.ts";
import { pathsOf } from "../kernel/flow/trees.ts";
import type { Task } from "../kernel/state.ts";
import { haveChecksPassed } from "./tree.lazy.ts";

export interface TreeFacts {
  /** Every declared check has passed on the present tree. */
  checked: boolean;
  /** The changed files whose present content no review or approval has seen. */
  unreviewed: string[];
  /** The files that differ from the branch's upstream or, with no upstream, from the last commit and the task's start. */
  changed: string[];
}

/** Outside a task, the reviews of the task that was completed last count. Without a snapshot, nothing is checked. */
export function treeFacts(context: CallContext, task: Task | undefined): TreeFacts {
  const world = worldFor(context, "", []);
  const files = world.files(world.worktree);
  const now = files.snapshot(task?.createdAt);
  if (now.kind !== "taken") return { checked: false, unreviewed: ["(unknown)"], changed: ["(unknown)"] };
  const source = task ?? world.lastTask();
  const coverage: Coverage | undefined = source && coverageOf(new Draft(world, source));
  const pushed = files.pushedTree();
  const inTask = pushed ? [] : (coverage?.files ?? []);
  const changed = pathsOf([...(files.diff(pushed ?? files.committedTree(), now.tree) ?? []), ...inTask]);
  const covered = new Set(pathsOf(coverage?.files.filter(({ coveredBy }) => coveredBy) ?? []));
  return {
    checked: haveChecksPassed(context.project, now.tree),
    unreviewed: changed.filter((path) => !covered.has(path)),
    changed,
  };
}
