/** Compares what a build wants with the disk and the manifest. It changes nothing: `--check` stops here. */
import type { Report } from "../diagnostics/report.ts";
import type { OwnedOutput } from "../emit/emit.ts";
import type { Encoded } from "./content.ts";
import { emptyManifest, isEmpty, LOCAL_MANIFEST, MANIFEST, readManifest } from "./manifest.ts";
import { Planner } from "./planner.ts";
import { PENDING, pendingText, recover } from "./recovery.ts";

export interface Change {
  path: string;
  /** Absolute, with links resolved. */
  real: string;
  action: "create" | "change" | "delete";
  content?: string | Uint8Array | Buffer[] | (() => string);
  mode?: number;
  /** Not drift: the file differs between checkouts. */
  local?: boolean;
  /** Nothing is there, and the next build would know a part of it for its own, so it is written in place. */
  isNew?: boolean;
}

export interface Plan {
  changes: Change[];
  /** The changes, between the making and the removal of the note from which a killed build is finished. */
  stages: Change[][];
  /** Every file that the manifests name, and the manifests. */
  paths: string[];
}

export interface PlanRequest {
  root: string;
  outputs: OwnedOutput[];
  /** Whether this build answers for an owner's files. Those of other owners are left as they are. */
  covers(owner: string): boolean;
  /** Folders that no output may lead into. */
  sources: string[];
  force: boolean;
  encoded?: Encoded;
}

function groupByPath<Item extends { path: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(item.path)?.push(item)) groups.set(item.path, [item]);
  return groups;
}

/**
 * The changes, in the order to make them. The shim is whole before a hook names it, a hook is gone before the shim
 * is, and the manifests come last, so that the next build finishes one that was killed.
 */
export function planChanges(request: PlanRequest, report: Report): Plan {
  const { root, outputs } = request;
  const planner = new Planner(request, report);
  const committed = { name: MANIFEST, before: readManifest(root, MANIFEST, report), after: emptyManifest() };
  const local = { name: LOCAL_MANIFEST, before: readManifest(root, LOCAL_MANIFEST, report), after: emptyManifest() };
  const { unfinished, litter } = recover(planner.ground, [committed.before, local.before]);
  planner.unfinished = unfinished;

  const files = groupByPath(outputs.filter((output) => "content" in output));
  for (const [path, group] of files) planner.planFile(path, group, group[0]?.local ? local : committed);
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
  for (const side of [local, committed]) {
    for (const path of [...Object.keys(side.before.files), ...(side === committed ? unfinished : [])])
      if (!files.has(path)) planner.planFile(path, [], side);
  }
  planner.planAdopted(committed.after);
  for (const { name, after } of [local, committed]) planner.planManifest(name, after);

  const changes = [...new Map(planner.backups.map((backup) => [backup.path, backup])).values(), ...planner.changes];
  const paths = [committed, local].flatMap(({ name, after }) =>
    isEmpty(after) ? [] : [name, ...[after.files, after.shared, after.blocks].flatMap(Object.keys)],
  );
  const note = planner.ground.inspect(PENDING);
  if (!note || (changes.length === 0 && !note.bytes)) return { changes, paths, stages: [] };
  const pending = { path: PENDING, real: note.real };
  const content = (): string => pendingText([committed.after, local.after], changes, unfinished);
  return {
    changes,
    paths,
    stages: [[...litter, { ...pending, action: "create", content }], changes, [{ ...pending, action: "delete" }]],
  };
}
