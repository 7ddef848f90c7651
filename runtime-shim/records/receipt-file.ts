/** A receipt that travels with a pull request. */
import { readText, writeAtomically } from "../../core/disk.ts";
import { digest } from "../../core/hash.ts";
import { tryParseJson } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { refuse } from "../../core/refusal.ts";
import { type Commit, flawIn, ORIGIN } from "../journal/commit.ts";
import { listPaths } from "../kernel/views/paths.ts";
import { idOf } from "../tree/compare.ts";
import { checkedOutVersions } from "../tree/tree.lazy.ts";
import { hashFiles } from "../workspace.lazy.ts";
import { deriveReceipt, type Receipt } from "./receipt.ts";
import { shareable } from "./shareable.ts";

export const RECEIPTS_FOLDER = `${ROLEPACK_DIR}/receipts/tasks`;

/** The journal stays behind, since it holds whole commands. The digest shows an edit to the file. */
interface Export {
  format: 2;
  receipt: Receipt;
  digest: string;
}

/** What the first release exported: the receipt with the whole journal that it was derived from. */
interface ExportWithJournal {
  format: 1;
  receipt: Receipt;
  commits: Commit[];
}

/** Task ids are counted on each machine, so the name also holds the task's key, which no other task has. */
export function exportPathOf({ task }: Receipt): string {
  return `${RECEIPTS_FOLDER}/${task.id}-${task.key}.json`;
}

export function exportReceipt(whole: Receipt, path: string): void {
  // A worktree's path means nothing on another machine, and may name the user's home.
  const receipt = shareable({ ...whole, files: whole.files?.map(({ worktree: _worktree, ...file }) => file) });
  writeAtomically(
    path,
    `${JSON.stringify({ format: 2, receipt, digest: digest(receipt) } satisfies Export, null, 2)}\n`,
  );
}

function failed(receipt: Receipt, reason: string): Receipt {
  return { ...receipt, status: "failed", reasons: [reason, ...receipt.reasons] };
}

/** Whether all that `stated` says is also in `derived`. A later release may derive more than an older one stated. */
function agrees(stated: unknown, derived: unknown): boolean {
  if (stated === null || typeof stated !== "object" || derived === null || typeof derived !== "object")
    return stated === derived;
  if (Array.isArray(stated) && (!Array.isArray(derived) || stated.length !== derived.length)) return false;
  return Object.entries(stated).every(([key, value]) => agrees(value, (derived as Record<string, unknown>)[key]));
}

function deriveAnew({ receipt: stated, commits }: ExportWithJournal): Receipt {
  const flaws = commits.map((commit, index) => flawIn(commit, commits[index - 1] ?? ORIGIN));
  const broken = flaws.findIndex(Boolean);
  const whole = broken < 0 ? commits : commits.slice(0, broken);
  const isCut = broken < 0 && (whole.length === 0 || whole.at(-1)?.hash !== stated.chain.head);
  const flaw = flaws[broken] ?? (isCut || !stated.chain.whole ? "it does not reach its stated end" : undefined);
  const receipt = deriveReceipt(stated.task.id, whole, flaw);
  const isMisstated = !flaw && !agrees({ ...stated, reasons: [] }, { ...receipt, reasons: [] });
  return isMisstated ? failed(receipt, "The file's receipt says something else than its journal.") : receipt;
}

/** The receipt in an exported file. It is `failed` if the file has been edited. */
export function readExport(path: string): Receipt {
  const text = readText(path);
  const file = tryParseJson<Export | ExportWithJournal | null>(text?.trim());
  const { task, chain, reasons } = file?.receipt ?? {};
  if (file && task?.id && chain && Array.isArray(reasons)) {
    if (file.format === 1 && Array.isArray(file.commits)) return deriveAnew(file);
    if (file.format === 2 && file.digest === digest(file.receipt)) return file.receipt;
    // Nothing else in an edited file can be relied on, not even its shape.
    if (file.format === 2)
      return {
        ...deriveReceipt(String(task.id), []),
        status: "failed",
        reasons: ["The file was edited after its export."],
      };
  }
  const problem = text === undefined ? `${path} does not exist.` : `${path} is not a receipt of format 1 or 2.`;
  return refuse("input-invalid", problem, "make one with `rolepack receipt T001 --export`.");
}

function differingUnder(root: string, { files, reviewed }: Receipt): string[] {
  if (!files) {
    const present = hashFiles(root, Object.keys(reviewed));
    return Object.keys(present).filter((path) => present[path] !== reviewed[path]);
  }
  const seen = files.filter(({ coveredBy }) => coveredBy && coveredBy.kind !== "produces");
  const present = checkedOutVersions(
    root,
    seen.map(({ path }) => path),
  );
  const matching = new Set(seen.flatMap(({ path, after }) => (present[path] === (after && idOf(after)) ? path : [])));
  return Object.keys(present).filter((path) => !matching.has(path));
}

/** Reads an exported receipt, and compares its reviewed files with those under `root`. */
export function checkReceiptFile(path: string, root: string): Receipt {
  const receipt = readExport(path);
  const changedSince = differingUnder(root, receipt);
  if (changedSince.length === 0) return { ...receipt, changedSince };
  return failed(
    { ...receipt, changedSince },
    `These files are not the ones that were reviewed: ${listPaths(changedSince)}.`,
  );
}
