/** Checks that every file which a branch changes is covered by a verified receipt. */
import { join, relative, sep } from "node:path";
import { listFolder } from "../../core/disk.ts";
import { matchesGlobs } from "../../core/globs.lazy.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { isRefusal } from "../../core/refusal.ts";
import type { FileChange, Version } from "../kernel/files.ts";
import type { AuditedFile } from "../kernel/state.ts";
import { sumOfFingerprints } from "../tree/fingerprint.ts";
import { compareBranch, fingerprintsInBranch, hashesInBranch, versionsInHistory } from "../tree/tree.lazy.ts";
import type { Receipt, Status } from "./receipt.ts";
import { RECEIPTS_FOLDER, readExport } from "./receipt-file.ts";

/** Both versions of this many files are held in memory together. */
const FILES_AT_ONCE = 50;

export interface PullRequestCheck {
  base: string;
  /** `by` says who saw the file, in words. */
  covered: { path: string; receipt: string; by: string }[];
  uncovered: string[];
  /** Why each of those is not covered. */
  reasons: Record<string, string>;
  ignored: string[];
  receipts: {
    file: string;
    status: Status;
    reasons: string[];
    task?: string;
    title?: string;
    checks?: Receipt["checks"];
  }[];
}

interface Source {
  file: string;
  receipt: Receipt;
}

/** One task's covered change to a file. */
type Edit = AuditedFile & Source;

function describeCover({ coveredBy, receipt }: Edit): string {
  if (coveredBy?.kind === "produces") return `named in the \`produces\` of step ${coveredBy.by}`;
  if (coveredBy?.kind === "approval") return `approved by a human (${coveredBy.by})`;
  const verdict = receipt.verdicts.findLast(({ step }) => step === coveredBy?.by);
  return `approved by ${verdict?.role} in step ${verdict?.step}: ${verdict?.why}`;
}

/** The last edit of a series that leads, content for content, from one of `starts` to `end`. */
function chainTo(edits: Edit[], starts: Version[], end: Version): Edit | undefined {
  const reached = new Set(starts);
  for (const _round of edits) for (const { before, after } of edits) if (reached.has(before)) reached.add(after);
  return edits.findLast(({ before, after }) => after === end && reached.has(before));
}

/** The last edit of a series that makes the same patch as the branch does, on another version of the file. */
function rebasedAs(edits: Edit[], change: FileChange, fingerprint: string | undefined): Edit | undefined {
  const modeOf = (version: Version): string | undefined => version?.slice(0, 6);
  return edits.findLast((last, end) =>
    edits.slice(0, end + 1).some((first, start) => {
      const series = edits.slice(start, end + 1).map((each) => each.fingerprint);
      const modeKept =
        modeOf(change.after) === modeOf(modeOf(first.before) === modeOf(last.after) ? change.before : last.after);
      const isRebased = first.before !== change.before;
      return (
        isRebased && modeKept && !series.includes(undefined) && sumOfFingerprints(series as string[]) === fingerprint
      );
    }),
  );
}

/** Starts git once for a batch of files, and only when the fingerprint of one of them is asked for. */
function fingerprinter(root: string, changes: FileChange[]): (change: FileChange) => string | undefined {
  const known = new Map<FileChange, string | undefined>();
  return (change) => {
    if (!known.has(change)) {
      const start = changes.indexOf(change);
      const batch = changes.slice(start, start + FILES_AT_ONCE);
      const fingerprints = fingerprintsInBranch(root, batch);
      for (const [index, each] of batch.entries()) known.set(each, fingerprints[index]);
    }
    return known.get(change);
  };
}

function whyUncovered({ path, after }: FileChange, edits: Edit[], sources: Source[]): string {
  if (edits.some((edit) => edit.after === after))
    return "it also holds a change from before its task, which nobody reviewed";
  if (edits.length > 0) return "it has changed since its review";
  const source = sources.find(({ receipt }) => receipt.files?.some((file) => file.path === path));
  if (!source) return "no verified receipt names it";
  return source.receipt.status === "verified"
    ? `${source.file} lists it, but no review saw it`
    : `${source.file} is ${source.receipt.status}`;
}

/** A receipt of format 1 knows a reviewed file only by the hash of its final content. */
function coveredByHash(root: string, changes: FileChange[], sources: Source[]): Map<string, Source> {
  const old = sources.filter(({ receipt }) => receipt.status === "verified" && !receipt.files);
  const named = changes.filter(({ path }) => old.some(({ receipt }) => Object.hasOwn(receipt.reviewed, path)));
  const hashes = hashesInBranch(
    root,
    named.map(({ after }) => after),
  );
  return new Map(
    named.flatMap(({ path, after }): [string, Source][] => {
      const source = old.find(({ receipt }) => receipt.reviewed[path] === (after && (hashes.get(after) ?? "")));
      return source ? [[path, source]] : [];
    }),
  );
}

function readSources(root: string, files: string[], check: PullRequestCheck): Source[] {
  const sources = files.flatMap((file) => {
    try {
      return { file, receipt: readExport(join(root, file)) };
    } catch (error) {
      if (!isRefusal(error)) throw error;
      check.receipts.push({ file, status: "failed", reasons: [`${file} is not a receipt.`] });
      return [];
    }
  });
  for (const { file, receipt } of sources) {
    const { status, reasons, task, checks } = receipt;
    check.receipts.push({ file, status, reasons, task: task.id, title: task.title, checks });
  }
  return sources.sort((a, b) => (a.receipt.task.endedAt ?? "").localeCompare(b.receipt.task.endedAt ?? ""));
}

/** With no `file`, the receipts are those that the branch adds: one that is already merged has been used. */
export function checkPullRequest(
  root: string,
  base: string,
  file: string | undefined,
  ignore: string[],
): PullRequestCheck {
  const { fork, changes: all, inherited } = compareBranch(root, base, RECEIPTS_FOLDER);
  const check: PullRequestCheck = {
    base,
    covered: [],
    uncovered: [],
    reasons: Object.create(null),
    ignored: [],
    receipts: [],
  };
  // A file that was named must be a receipt, or the command itself is wrong.
  if (file !== undefined) readExport(file);
  const added = listFolder(join(root, RECEIPTS_FOLDER))
    .map((name) => `${RECEIPTS_FOLDER}/${name}`)
    .filter((path) => path.endsWith(".json") && !inherited.includes(path));
  const files = file === undefined ? added : [relative(root, file).replaceAll(sep, "/")];
  const sources = readSources(root, files, check);

  const isReceipt = (path: string): boolean =>
    files.includes(path) || (path.startsWith(`${ROLEPACK_DIR}/receipts/`) && path.endsWith(".json"));
  const isIgnored = (path: string): boolean => ignore.length > 0 && matchesGlobs(ignore, path, false);
  check.ignored = all.map(({ path }) => path).filter((path) => !isReceipt(path) && isIgnored(path));
  const changes = all.filter(({ path }) => !isReceipt(path) && !isIgnored(path));

  const editsByPath = new Map<string, Edit[]>();
  for (const source of sources.filter(({ receipt }) => receipt.status === "verified"))
    for (const each of source.receipt.files ?? [])
      if (each.coveredBy) editsByPath.set(each.path, [...(editsByPath.get(each.path) ?? []), { ...each, ...source }]);
  const byHash = coveredByHash(root, changes, sources);
  const fingerprintOf = fingerprinter(
    root,
    changes.filter(({ path }) => editsByPath.has(path)),
  );

  for (const change of changes) {
    const { path, before, after } = change;
    const edits = editsByPath.get(path) ?? [];
    const edit =
      edits.length === 0
        ? undefined
        : // A review that saw the file as new has seen all of it.
          (chainTo(edits, [before, null], after) ??
          rebasedAs(edits, change, fingerprintOf(change)) ??
          // The task merged its base, so its review saw that part of the base's change as well.
          chainTo(edits, versionsInHistory(root, fork, path), after));
    const old = byHash.get(path);
    if (edit) check.covered.push({ path, receipt: edit.file, by: describeCover(edit) });
    else if (old) check.covered.push({ path, receipt: old.file, by: `reviewed in ${old.receipt.task.id}` });
    else {
      check.uncovered.push(path);
      check.reasons[path] = whyUncovered(change, edits, sources);
    }
  }
  return check;
}
