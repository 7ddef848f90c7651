/** Compares what a build wants with the disk and the manifest. It changes nothing: `--check` stops here. */

import { statSync } from "node:fs";
import { join } from "node:path";
import { Report } from "../diagnostics/report.ts";
import { COMMON, type OwnedOutput } from "../emit/emit.ts";
import { biomeOverride, ignoreBlocks } from "../emit/tool-hints.ts";
import { readAdoptedFiles } from "./adopted.ts";
import { findBiomeConfig } from "./biome.ts";
import type { Change } from "./change.ts";
import { linksToRemove, linksToRestore, withoutKept } from "./links.ts";
import {
  emptyManifest,
  isEmpty,
  LOCAL_MANIFEST,
  MANIFEST,
  type Manifest,
  readManifest,
  splitShared,
} from "./manifest.ts";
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

/** These are made from the new manifest, so that they also cover the targets that this build leaves alone. */
function toolHints(
  { root, outputs, sources, personalFiles = [], documents = [] }: PlanRequest,
  { files, shared }: Manifest,
): OwnedOutput[] {
  if (outputs.length === 0) return [];
  const paths = { generated: [...Object.keys(files), MANIFEST], shared: Object.keys(shared), personal: personalFiles };
  const biome = findBiomeConfig(root);
  const isFolder = (source: string): boolean | undefined =>
    statSync(join(root, source), { throwIfNoEntry: false })?.isDirectory();
  const frozen = [...sources.map((source) => (isFolder(source) ? `${source}/**` : source)), ...documents];
  const hints = [...ignoreBlocks(paths, frozen), ...(biome ? [biomeOverride(biome, paths, frozen)] : [])];
  return hints.map((hint) => ({ ...hint, owner: COMMON }));
}

/**
 * Returns the changes in the order to make them. The shim is whole before a hook names it, a hook is gone before the shim
 * is, and the manifests come last, so that the next build finishes one that was killed.
 */
export function planChanges(request: PlanRequest, report: Report): Plan {
  const { root, outputs } = request;
  const planner = new Planner(request, report);
  // A forced build starts afresh from a manifest that it cannot read, and backs up whatever is then in its way.
  const read = (name: string): Manifest =>
    readManifest(root, name, request.force && outputs.length > 0 ? new Report() : report);
  const committed = { name: MANIFEST, before: read(MANIFEST), after: emptyManifest() };
  const local = { name: LOCAL_MANIFEST, before: read(LOCAL_MANIFEST), after: emptyManifest() };
  const adopted = readAdoptedFiles(root, report);
  const unlinked = linksToRemove(root, adopted, outputs);
  planner.tree.removedLinks = unlinked.map(({ path }) => path);
  planner.changes.push(...unlinked);
  const { unfinished, leftovers } = recover(planner.tree, [committed.before, local.before]);
  planner.unfinished = unfinished;

  const writable = withoutKept(root, outputs, adopted, committed.before, report);
  const files = groupByPath(writable.filter((output) => "content" in output));
  for (const [path, group] of files) planner.planFile(path, group, committed.before, committed.after);
  const planShared = (wanted: OwnedOutput[], known: string[], { name, before, after }: typeof committed): void => {
    const shared = groupByPath(wanted.filter((output) => "entries" in output));
    for (const path of new Set([...shared.keys(), ...known]))
      planner.planShared(path, shared.get(path) ?? [], before, after, name === LOCAL_MANIFEST);
  };
  const { hosts, tools } = splitShared(committed.before);
  planShared(
    outputs.filter((output) => !("local" in output)),
    Object.keys(hosts),
    committed,
  );
  planShared(
    outputs.filter((output) => "local" in output),
    Object.keys(local.before.shared),
    local,
  );
  for (const path of [...Object.keys(committed.before.files), ...unfinished])
    if (!files.has(path)) planner.planFile(path, [], committed.before, committed.after);
  const hints = toolHints(request, committed.after);
  planShared(hints, Object.keys(tools), committed);
  const blocks = groupByPath([...outputs, ...hints].filter((output) => "block" in output));
  for (const path of new Set([...blocks.keys(), ...Object.keys(committed.before.blocks)]))
    planner.planBlock(path, blocks.get(path) ?? [], committed.before, committed.after);
  planner.planAdopted(committed.after);
  if (outputs.length === 0 && !isEmpty(committed.before)) planner.changes.push(...linksToRestore(root, adopted));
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
