/** Compares what a build wants with the disk and the manifest. It changes nothing: `--check` stops here. */

import { own } from "../../runtime-shim/policy.ts";
import type { Position, Report } from "../diagnostics/report.ts";
import type { OwnedOutput } from "../emit/emit.ts";
import { positionIn } from "../load/source.ts";
import type { BlockOutput, FileOutput, SharedOutput } from "../target.ts";
import { type Adopted, backupName, readAdopted } from "./adopted.ts";
import { chunksOf, contentHash, hashOfChunks } from "./content.ts";
import { Ground } from "./ground.ts";
import { emptyManifest, LOCAL_MANIFEST, MANIFEST, type Manifest, manifestText, readManifest } from "./manifest.ts";
import { PENDING, pendingText, recover } from "./recovery.ts";
import { type Clash, updateShared } from "./shared-file.ts";
import { updateBlock } from "./text-block.ts";

export interface Change {
  path: string;
  /** Absolute, with links resolved. */
  real: string;
  action: "create" | "change" | "delete";
  content?: string | Uint8Array | Buffer[];
  mode?: number;
  /** Not drift: the file differs between checkouts. */
  local?: boolean;
  /** Nothing is there, and the next build would know a part of it for its own, so it is written in place. */
  isNew?: boolean;
}

export interface Plan {
  changes: Change[];
  /** The changes, between the making and the removal of the note from which a killed build is finished. */
  steps: Change[];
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
}

function groupByPath<Item extends { path: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) if (!groups.get(item.path)?.push(item)) groups.set(item.path, [item]);
  return groups;
}

class Planner {
  readonly changes: Change[] = [];
  readonly backups: Change[] = [];
  private readonly claimed = new Map<string, { path: string; hash: string }>();
  private readonly request: PlanRequest;
  private readonly report: Report;
  private readonly adopted: Adopted;
  private readonly encoded = new Map<string, Buffer>();
  readonly ground: Ground;
  /** Files that a killed build may have left in part. */
  unfinished = new Set<string>();

  constructor(request: PlanRequest, report: Report) {
    this.request = request;
    this.report = report;
    this.ground = new Ground(request.root, request.sources, report);
    this.adopted = readAdopted(request.root, report);
  }

  /** With `--force` the file is saved first. Without it, `complain` stops the build. */
  private displace(path: string, bytes: Buffer, complain: () => void): void {
    if (this.request.force) this.backUp(path, bytes);
    else complain();
  }

  private backUp(path: string, bytes: Buffer): void {
    const name = backupName(path, contentHash(bytes));
    const real = this.ground.inspect(name)?.real;
    if (real) this.backups.push({ path: name, real, action: "create", content: bytes, mode: 0o600 });
  }

  private displaceClashes(path: string, bytes: Buffer | undefined, clashes: Clash[]): void {
    for (const { key, problem, offset } of bytes ? clashes : []) {
      const line = bytes?.toString("latin1", 0, offset).split("\n").length ?? 1;
      const position = (): Position => positionIn({ name: path, text: String(bytes) }, line, 1);
      this.displace(path, bytes as Buffer, () => this.report.add("output-entry", { position }, { key, problem }));
    }
  }

  private change(
    change: Omit<Change, "action" | "content"> & { content?: string | Uint8Array },
    bytes: Buffer | undefined,
  ): void {
    const isSame = change.content === undefined ? !bytes : bytes && contentHash(bytes) === contentHash(change.content);
    if (!isSame)
      this.changes.push({ ...change, action: change.content === undefined ? "delete" : bytes ? "change" : "create" });
  }

  planFile(path: string, outputs: (FileOutput & { owner: string })[], before: Manifest, after: Manifest): void {
    const known = own(before.files, path);
    const others = known?.owners.filter((owner) => !this.request.covers(owner)) ?? [];
    const [output] = outputs;
    if (known && !output && others.length > 0) {
      after.files[path] = { ...known, owners: others };
      return;
    }
    const place = this.ground.inspect(path);
    if (!place || (!output && this.claimed.has(place.real))) return;
    const { real, linked, bytes } = place;
    const chunks = output && chunksOf(output.content, this.encoded);
    const hash = chunks && hashOfChunks(chunks);
    const rival = this.claimed.get(real);
    if (hash) {
      const isContested =
        (rival && rival.hash !== hash) || outputs.slice(1).some(({ content }) => contentHash(content) !== hash);
      if (isContested)
        this.report.add("output-blocked", path, {
          problem: `${rival?.path ?? "another target"} is the same file, with other content`,
        });
      this.claimed.set(real, { path, hash });
      after.files[path] = {
        hash,
        owners: [...new Set([...others, ...outputs.map(({ owner }) => owner)])].sort(),
        real: linked,
      };
    }
    const present = bytes && contentHash(bytes);
    const original = own(this.adopted, path)?.hash;
    if (bytes && !known && present !== hash && this.unfinished.has(path)) {
      if (bytes.length > 0) this.backUp(path, bytes);
    } else if (bytes && !known && present === original) {
      this.backUp(path, bytes);
    } else if (bytes && ![hash, known?.hash].includes(present)) {
      this.displace(path, bytes, () => this.report.add(known ? "output-edited" : "output-foreign", path, {}));
    }
    const lostExecute = output?.executable && process.platform !== "win32" && bytes && !((place.mode ?? 0) & 0o100);
    if (present === hash && !lostExecute) return;
    const action = !chunks ? "delete" : bytes ? "change" : "create";
    this.changes.push({
      path,
      real,
      action,
      content: chunks,
      mode: output?.executable ? 0o755 : undefined,
      isNew: !bytes && !rival,
    });
  }

  planShared(
    path: string,
    outputs: (SharedOutput & { owner: string })[],
    before: Manifest,
    after: Manifest,
    local: boolean,
  ): void {
    const known = own(before.shared, path);
    const others = known?.entries.filter(({ owner }) => !this.request.covers(owner)) ?? [];
    if (known && outputs.length === 0 && others.length === known.entries.length && others.length > 0) {
      after.shared[path] = known;
      return;
    }
    const place = this.ground.inspect(path);
    if (!place) return;
    const { real, linked, bytes, mode } = place;
    const wanted = [
      ...others,
      ...outputs.flatMap(({ entries, owner }) => entries.map((entry) => ({ ...entry, owner }))),
    ].sort((a, b) => (a.owner < b.owner ? -1 : Number(a.owner > b.owner)));
    // Latin-1 maps every byte to itself, so nothing foreign is altered by being decoded. The entries are ASCII.
    const original = bytes?.toString("latin1").replace(/^\xEF\xBB\xBF/, "\uFEFF");
    const { text, record, clashes } = updateShared(original, known, wanted);
    this.displaceClashes(path, bytes, clashes);
    if (wanted.length > 0) after.shared[path] = { ...record, real: linked };
    this.change(
      {
        path,
        real,
        mode,
        local,
        content: text === undefined ? undefined : Buffer.from(text.replace(/^\uFEFF/, "\xEF\xBB\xBF"), "latin1"),
      },
      bytes,
    );
  }

  planBlock(path: string, outputs: (BlockOutput & { owner: string })[], before: Manifest, after: Manifest): void {
    const known = own(before.blocks, path);
    const others = known?.owners.filter((owner) => !this.request.covers(owner)) ?? [];
    if (known && outputs.length === 0 && others.length > 0) {
      after.blocks[path] = { ...known, owners: others };
      return;
    }
    const place = this.ground.inspect(path);
    // People link GEMINI.md to AGENTS.md. Both get the same block, so one that is no longer wanted must not remove it.
    if (!place || (outputs.length === 0 && this.claimed.has(place.real))) return;
    const { real, linked, bytes, mode } = place;
    const twin = known ?? own(before.blocks, linked) ?? Object.values(before.blocks).find((each) => each.real === path);
    const { text, record, clashes } = updateBlock(path, bytes?.toString("latin1"), twin, outputs[0]?.block);
    this.displaceClashes(path, bytes, clashes);
    if (record) {
      after.blocks[path] = {
        ...record,
        owners: [...new Set([...others, ...outputs.map(({ owner }) => owner)])].sort(),
        real: linked,
      };
      this.claimed.set(real, { path, hash: record.hash });
    }
    this.change({ path, real, mode, content: text === undefined ? undefined : Buffer.from(text, "latin1") }, bytes);
  }

  /** An imported file that the build writes under another name would otherwise be there twice. */
  planAdopted(built: Manifest): void {
    const { outputs } = this.request;
    const owners = new Set(outputs.map(({ owner }) => owner));
    for (const [path, { target, hash }] of Object.entries(this.adopted)) {
      const place = own(built.files, path) ? undefined : this.ground.inspect(path);
      const saved = place && outputs.length === 0 ? this.ground.inspect(backupName(path, hash))?.bytes : undefined;
      const isVacant = place && (!place.bytes || this.changes.some((change) => change.path === path));
      if (saved && isVacant) this.changes.push({ path, real: place.real, action: "create", content: saved });
      if (
        !place?.bytes ||
        isVacant ||
        !owners.has(target) ||
        contentHash(place.bytes) !== hash ||
        this.claimed.has(place.real)
      )
        continue;
      this.backUp(path, place.bytes);
      this.change({ path, real: place.real }, place.bytes);
    }
  }

  planManifest(path: string, content: string | undefined): void {
    const place = this.ground.inspect(path);
    if (place) this.change({ path, real: place.real, content, local: path === LOCAL_MANIFEST }, place.bytes);
  }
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
  const texts = [manifestText(committed.after), manifestText(local.after)];
  planner.planManifest(LOCAL_MANIFEST, texts[1]);
  planner.planManifest(MANIFEST, texts[0]);

  const changes = [...new Map(planner.backups.map((backup) => [backup.path, backup])).values(), ...planner.changes];
  const named = [committed, local].flatMap(({ name, after }, index) =>
    texts[index] ? [name, ...[after.files, after.shared, after.blocks].flatMap(Object.keys)] : [],
  );
  const note = planner.ground.inspect(PENDING);
  if (!note || (changes.length === 0 && !note.bytes)) return { changes, steps: changes, paths: named };
  const pending = { path: PENDING, real: note.real };
  const steps: Change[] = [
    ...litter,
    { ...pending, action: "create", content: pendingText(texts, changes) },
    ...changes,
    { ...pending, action: "delete" },
  ];
  return { changes, steps, paths: named };
}
