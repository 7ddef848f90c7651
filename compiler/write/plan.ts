/** Compares what a build wants with the disk and the manifest. It changes nothing: `--check` stops here. */
import type { Report } from "../diagnostics/report.ts";
import type { Change } from "./change.ts";
import { emptyManifest, LOCAL_MANIFEST, MANIFEST, readManifest } from "./manifest.ts";
import { Planner, type PlanRequest } from "./planner.ts";
import { PENDING, pendingText, recover } from "./recovery.ts";

export interface Plan {
  changes: Change[];
  /** All that the writer has to do: the changes, and the bookkeeping that lets a killed build be finished. */
  steps: Change[];
}

function groupByPath<Item extends { path: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(item.path)?.push(item)) groups.set(item.path, [item]);
  return groups;
}

/**
 * Returns the changes in the order to make them. The shim is whole before a hook names it, a hook is gone before the shim
 * is, and the manifests come last, so that the next build finishes one that was killed.
 */
export function planChanges(request: PlanRequest, report: Report): Plan {
  const { root, outputs } = request;
  const planner = new Planner(request, report);
  const committed = { name: MANIFEST, before: readManifest(root, MANIFEST, report), after: emptyManifest() };
  const local = { name: LOCAL_MANIFEST, before: readManifest(root, LOCAL_MANIFEST, report), after: emptyManifest() };
  const { unfinished, leftovers } = recover(planner.tree, [committed.before, local.before]);
  planner.unfinished = unfinished;

  const files = groupByPath(outputs.filter((output) => "content" in output));
  for (const [path, group] of files) planner.planFile(path, group, committed.before, committed.after);
  for (const { name, before, after } of [committed, local]) {
    const isLocal = name === LOCAL_MANIFEST;
    const shared = groupByPath(
      outputs.filter((output) => "entries" in output).filter((output) => Boolean(output.local) === isLocal),
    );
    for (const path of new Set([...shared.keys(), ...Object.keys(before.shared)]))
      planner.planShared(path, shared.get(path) ?? [], before, after, isLocal);
  }
  const blocks = groupByPath(outputs.filter((output) => "block" in output));
  for (const path of new Set([...blocks.keys(), ...Object.keys(committed.before.blocks)]))
    planner.planBlock(path, blocks.get(path) ?? [], committed.before, committed.after);
  for (const path of [...Object.keys(committed.before.files), ...unfinished])
    if (!files.has(path)) planner.planFile(path, [], committed.before, committed.after);
  planner.planAdopted(committed.after);
  for (const { name, after } of [local, committed]) planner.planManifest(name, after);

  const changes = [...new Map(planner.backups.map((backup) => [backup.path, backup])).values(), ...planner.changes];
  const note = planner.tree.inspect(PENDING);
  if (!note || (changes.length === 0 && !note.bytes)) return { changes, steps: leftovers };
  const pending = { path: PENDING, real: note.real };
  const content = pendingText([committed.after, local.after], changes, unfinished);
  return {
    changes,
    steps: [...leftovers, { ...pending, action: "create", content }, ...changes, { ...pending, action: "delete" }],
  };
}
