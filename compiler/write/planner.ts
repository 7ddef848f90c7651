/** Decides, one file at a time, what has to change and whether that is allowed. */
import { own } from "../../core/json.ts";
import type { Position, Report } from "../diagnostics/report.ts";
import { positionIn } from "../load/source.ts";
import type { BlockOutput, FileOutput, SharedOutput } from "../target.ts";
import { type Adopted, backupName, readAdopted } from "./adopted.ts";
import { chunksOf, contentHash, hashOfChunks } from "./content.ts";
import { Ground } from "./ground.ts";
import { type FileRecord, isEmpty, LOCAL_MANIFEST, type Manifest, manifestText } from "./manifest.ts";
import type { Change, PlanRequest } from "./plan.ts";
import { type Clash, updateShared } from "./shared-file.ts";
import { updateBlock } from "./text-block.ts";

/** Its hash is worked out only when it is wanted, which for a new file is while the files are being written. */
class PlannedFile implements FileRecord {
  readonly owners: string[];
  readonly real?: string;
  private readonly chunks: Buffer[];
  private known?: string;

  constructor(chunks: Buffer[], owners: string[], real: string | undefined) {
    this.chunks = chunks;
    this.owners = owners;
    this.real = real;
  }

  get hash(): string {
    this.known ??= hashOfChunks(this.chunks);
    return this.known;
  }

  toJSON(): FileRecord {
    return { hash: this.hash, owners: this.owners, real: this.real };
  }
}

function ownersOf(others: string[], outputs: { owner: string }[]): string[] {
  const owners = others.concat(outputs.map(({ owner }) => owner));
  return owners.length > 1 ? [...new Set(owners)].sort() : owners;
}

export class Planner {
  readonly changes: Change[] = [];
  readonly backups: Change[] = [];
  private readonly claimed = new Map<string, { path: string; record: Pick<FileRecord, "hash"> }>();
  private readonly request: PlanRequest;
  private readonly report: Report;
  private readonly adopted: Adopted;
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

  planFile(
    path: string,
    outputs: (FileOutput & { owner: string })[],
    { name, before, after }: { name: string; before: Manifest; after: Manifest },
  ): void {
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
    const chunks = output && chunksOf(output.content, this.request.encoded);
    const rival = this.claimed.get(real);
    const owners = ownersOf(others, outputs);
    const record = chunks && new PlannedFile(chunks, owners, linked);
    if (record) {
      const isContested =
        (rival && rival.record.hash !== record.hash) ||
        outputs.slice(1).some(({ content }) => contentHash(content) !== record.hash);
      if (isContested)
        this.report.add("output-blocked", path, {
          problem: `${rival?.path ?? "another target"} is the same file, with other content`,
        });
      this.claimed.set(real, { path, record });
      after.files[path] = record;
    }
    const [present, hash] = bytes ? [contentHash(bytes), record?.hash] : [];
    const original = own(this.adopted, path)?.hash;
    if (bytes && !known && present !== hash && this.unfinished.has(path)) {
      if (bytes.length > 0) this.backUp(path, bytes);
    } else if (bytes && !known && present === original) {
      this.backUp(path, bytes);
    } else if (bytes && ![hash, known?.hash].includes(present)) {
      this.displace(path, bytes, () => this.report.add(known ? "output-edited" : "output-foreign", path, {}));
    }
    const lostExecute = output?.executable && process.platform !== "win32" && bytes && !((place.mode ?? 0) & 0o100);
    if (bytes ? present === hash && !lostExecute : !record) return;
    const action = !chunks ? "delete" : bytes ? "change" : "create";
    this.changes.push({
      path,
      real,
      action,
      content: chunks,
      mode: output?.executable ? 0o755 : undefined,
      local: name === LOCAL_MANIFEST,
      isNew: !bytes && !rival && !known,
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

  planManifest(path: string, manifest: Manifest): void {
    const place = this.ground.inspect(path);
    if (!place || (!place.bytes && isEmpty(manifest))) return;
    const change = { path, real: place.real, local: path === LOCAL_MANIFEST };
    const content = (): string => manifestText(manifest);
    if (place.bytes) this.change({ ...change, content: isEmpty(manifest) ? undefined : content() }, place.bytes);
    else this.changes.push({ ...change, action: "create", content });
  }
}
