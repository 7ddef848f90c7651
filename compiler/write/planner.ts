/** Decides, one file at a time, what has to change and whether that is allowed. */
import { own } from "../../core/json.ts";
import type { Position, Report } from "../diagnostics/report.ts";
import type { OwnedOutput } from "../emit/emit.ts";
import { positionIn } from "../load/source.ts";
import type { BlockOutput, FileOutput, SharedOutput } from "../target.ts";
import { type Adopted, backupName, readAdopted } from "./adopted.ts";
import type { Change } from "./change.ts";
import { contentHash, type FileContent, sharedEncoder, toBytes, viewOf } from "./content.ts";
import { type FileRecord, isEmpty, LOCAL_MANIFEST, type Manifest, manifestText } from "./manifest.ts";
import { hunksIn } from "./merge.ts";
import { OutputTree } from "./output-tree.ts";
import { hashIgnoringLayout, isReformatted } from "./reformatting.ts";
import { EDITED, type EntryConflict, resolveEntryConflicts, updateShared } from "./shared-file.ts";
import { resolveBlockConflicts, updateBlock } from "./text-block.ts";

export interface PlanRequest {
  root: string;
  outputs: OwnedOutput[];
  /** Whether this build is responsible for an owner's files. Those of other owners are left as they are. */
  covers(owner: string): boolean;
  /** Folders that no output may lead into. */
  sources: string[];
  force: boolean;
  /** The files of every target in use that must not be committed. */
  personalFiles?: string[];
  /** Globs for the documents that a task freezes, which formatters are to skip. */
  documents?: string[];
}

function ownersOf(others: string[], outputs: { owner: string }[]): string[] {
  const owners = others.concat(outputs.map(({ owner }) => owner));
  return owners.length > 1 ? [...new Set(owners)].sort() : owners;
}

/** Returns the file's hash. A JSON file that was only reformatted counts as having the hash that it had before. */
function hashAmong(path: string, bytes: Buffer, expected: (string | undefined)[]): string {
  const hash = contentHash(bytes);
  if (expected.includes(hash)) return hash;
  // The schemas are written on one line.
  const onOneLine = hashIgnoringLayout(path, bytes, 0);
  return expected.includes(onOneLine) ? onOneLine : hashIgnoringLayout(path, bytes);
}

export class Planner {
  readonly changes: Change[] = [];
  readonly backups: Change[] = [];
  private readonly claimed = new Map<string, { path: string; record: Pick<FileRecord, "hash"> }>();
  private readonly request: PlanRequest;
  private readonly report: Report;
  private readonly adopted: Adopted;
  private readonly encode = sharedEncoder();
  readonly tree: OutputTree;
  /** Files that a killed build may have left half written. */
  unfinished = new Set<string>();

  constructor(request: PlanRequest, report: Report) {
    this.request = request;
    this.report = report;
    this.tree = new OutputTree(request.root, request.sources, report);
    this.adopted = readAdopted(request.root, report);
  }

  /** With `--force` the file is saved first. Without it, `reportError` stops the build. */
  private overwrite(path: string, bytes: Buffer, reportError: () => void): void {
    if (this.request.force) this.backUp(path, bytes);
    else reportError();
  }

  private backUp(path: string, bytes: Buffer): void {
    const name = backupName(path, contentHash(bytes));
    const real = this.tree.inspect(name)?.real;
    if (real) this.backups.push({ path: name, real, action: "create", content: Buffer.from(bytes), mode: 0o600 });
  }

  private overwriteConflicts(path: string, bytes: Buffer | undefined, conflicts: EntryConflict[]): void {
    for (const { key, problem, offset } of bytes ? conflicts : []) {
      const line = bytes?.toString("latin1", 0, offset).split("\n").length ?? 1;
      const position = (): Position => positionIn({ name: path, text: String(bytes) }, line, 1);
      this.overwrite(path, bytes as Buffer, () => this.report.add("output-entry", { position }, { key, problem }));
    }
  }

  private change(change: Omit<Change, "action">, bytes: Buffer | undefined): void {
    const isSame = change.content === undefined ? !bytes : bytes && contentHash(bytes) === contentHash(change.content);
    if (!isSame)
      this.changes.push({ ...change, action: change.content === undefined ? "delete" : bytes ? "change" : "create" });
  }

  /** Decides about a file that holds neither what the last build wrote nor what this one wants. */
  private planOverwrite(
    path: string,
    bytes: Buffer,
    known: FileRecord | undefined,
    wanted: FileContent | undefined,
  ): void {
    const isUnfinished = !known && this.unfinished.has(path);
    if (isUnfinished && bytes.length === 0) return;
    const isAdopted = !known && contentHash(bytes) === own(this.adopted, path)?.hash;
    const isMerged = known && (known.merged || hunksIn(bytes.toString("latin1")).length > 0);
    if (isUnfinished || isAdopted || isMerged || (known && wanted && isReformatted(path, bytes, toBytes(wanted))))
      this.backUp(path, bytes);
    else this.overwrite(path, bytes, () => this.report.add(known ? "output-edited" : "output-foreign", path, {}));
  }

  /** Not even `--force` chooses a side in the user's own merge conflict. */
  private reportMergeConflict(path: string, text: string): void {
    const line = text.slice(0, hunksIn(text)[0]?.start).split("\n").length;
    this.report.add("output-conflict", { position: () => ({ file: path, line, column: 1 }) }, {});
  }

  planFile(path: string, outputs: (FileOutput & { owner: string })[], before: Manifest, after: Manifest): void {
    const known = own(before.files, path);
    const others = known?.owners.filter((owner) => !this.request.covers(owner)) ?? [];
    const [output] = outputs;
    if (known && !output && others.length > 0) {
      after.files[path] = { ...known, owners: others };
      return;
    }
    const content = output && this.encode(output.content);
    const wanted = content === undefined ? undefined : viewOf(content);
    const unchanged = known && wanted && !output?.executable ? this.tree.locateHolding(path, wanted) : undefined;
    const existing = unchanged ?? this.tree.locate(path);
    if (!existing || (!output && this.claimed.has(existing.real))) return;
    const { real, linked } = existing;
    const bytes = unchanged ? wanted : this.tree.peek(existing);
    const duplicate = this.claimed.get(real);
    const owners = ownersOf(others, outputs);
    const isCurrent = wanted && bytes?.equals(wanted);
    const record = wanted && { hash: contentHash(wanted), owners, real: linked };
    if (record) {
      const isConflicting =
        (duplicate && duplicate.record.hash !== record.hash) ||
        outputs.slice(1).some((other) => contentHash(other.content) !== record.hash);
      if (isConflicting)
        this.report.add("output-blocked", path, {
          problem: `${duplicate?.path ?? "another target"} is the same file, with other content`,
        });
      this.claimed.set(real, { path, record });
      after.files[path] = record;
    }
    const hash = record?.hash;
    const present = bytes && (isCurrent ? hash : hashAmong(path, bytes, [hash, known?.hash]));
    if (bytes && present !== hash && present !== known?.hash) this.planOverwrite(path, bytes, known, content);
    // An imported file that is built byte for byte, such as a skill's script, still has to come back after `clean`.
    else if (bytes && !known && present === own(this.adopted, path)?.hash) this.backUp(path, bytes);
    const lostExecute = output?.executable && process.platform !== "win32" && bytes && !((existing.mode ?? 0) & 0o100);
    if (bytes ? present === hash && !lostExecute : !record) return;
    const action = !output ? "delete" : bytes ? "change" : "create";
    this.changes.push({
      path,
      real,
      action,
      content,
      mode: output?.executable ? 0o755 : undefined,
      isNew: !bytes && !duplicate && !known,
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
    const existing = this.tree.inspect(path);
    if (!existing) return;
    const { real, linked, bytes, mode } = existing;
    const wanted = [
      ...others,
      ...outputs.flatMap(({ entries, owner }) => entries.map((entry) => ({ ...entry, owner }))),
    ].sort((a, b) => (a.owner < b.owner ? -1 : Number(a.owner > b.owner)));
    // Latin-1 maps every byte to itself, so nothing foreign is altered by being decoded. The entries are ASCII.
    const original = bytes?.toString("latin1").replace(/^\xEF\xBB\xBF/, "\uFEFF");
    const resolved = original && resolveEntryConflicts(original, known);
    if (original && resolved === undefined) return void this.reportMergeConflict(path, original);
    const { text, record, conflicts } = updateShared(resolved, known, wanted);
    // Personal settings that came with a clone have no record here, so an older build's hooks in them are no hand edit.
    const isStale = ({ problem }: EntryConflict): boolean => local && !known && problem === EDITED;
    if (bytes && conflicts.some(isStale)) this.backUp(path, bytes);
    this.overwriteConflicts(
      path,
      bytes,
      conflicts.filter((conflict) => !isStale(conflict)),
    );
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
    const existing = this.tree.inspect(path);
    // People link GEMINI.md to AGENTS.md. Both get the same block, so one that is no longer wanted must not remove it.
    if (!existing || (outputs.length === 0 && this.claimed.has(existing.real))) return;
    const { real, linked, bytes, mode } = existing;
    const duplicate =
      known ?? own(before.blocks, linked) ?? Object.values(before.blocks).find((each) => each.real === path);
    const original = bytes?.toString("latin1");
    const resolved = original && resolveBlockConflicts(path, original);
    if (original && resolved === undefined) return void this.reportMergeConflict(path, original);
    const { text, record, conflicts } = updateBlock(path, resolved, duplicate, outputs[0]?.block);
    this.overwriteConflicts(path, bytes, conflicts);
    if (record) {
      after.blocks[path] = {
        ...record,
        owners: ownersOf(others, outputs),
        real: linked,
      };
      this.claimed.set(real, { path, record });
    }
    this.change({ path, real, mode, content: text === undefined ? undefined : Buffer.from(text, "latin1") }, bytes);
  }

  /** An imported file that the build writes under another name would otherwise be there twice. */
  planAdopted(built: Manifest): void {
    const { outputs } = this.request;
    const owners = new Set(outputs.map(({ owner }) => owner));
    for (const [path, { target, hash }] of Object.entries(this.adopted)) {
      const existing = own(built.files, path) ? undefined : this.tree.inspect(path);
      const saved = existing && outputs.length === 0 ? this.tree.inspect(backupName(path, hash))?.bytes : undefined;
      const isFree = existing && (!existing.bytes || this.changes.some((change) => change.path === path));
      if (saved && isFree)
        this.changes.push({ path, real: existing.real, action: "create", content: saved, mode: existing.mode });
      if (
        !existing?.bytes ||
        isFree ||
        !owners.has(target) ||
        contentHash(existing.bytes) !== hash ||
        this.claimed.has(existing.real)
      )
        continue;
      this.backUp(path, existing.bytes);
      this.change({ path, real: existing.real }, existing.bytes);
    }
  }

  planManifest(path: string, manifest: Manifest): void {
    const existing = this.tree.inspect(path);
    const content = isEmpty(manifest) ? undefined : manifestText(manifest);
    const isSame = (bytes: Buffer, text: string): boolean =>
      bytes.equals(viewOf(text)) || hashIgnoringLayout(path, bytes) === hashIgnoringLayout(path, Buffer.from(text));
    if (existing && !(content && existing.bytes && isSame(existing.bytes, content)))
      this.change({ path, real: existing.real, local: path === LOCAL_MANIFEST, content }, existing.bytes);
  }
}
