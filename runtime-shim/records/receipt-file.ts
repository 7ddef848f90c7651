/** A receipt that travels with a pull request: the task's whole chain, and the receipt derived from it. */
import { readText, writeAtomically } from "../../core/disk.ts";
import { refuse } from "../../core/refusal.ts";
import { type Commit, flawIn, ORIGIN } from "../journal/commit.ts";
import { readChain, TASK_ID } from "../journal/stream.ts";
import { refuseUnknownTask } from "../journal/tasks.ts";
import type { Project } from "../project.ts";
import { hashFiles } from "../workspace.lazy.ts";
import { deriveReceipt, type Receipt } from "./receipt.ts";

const RECEIPT_FORMAT = 1;

export interface ReceiptFile {
  format: number;
  receipt: Receipt;
  commits: Commit[];
}

export function readReceipt(project: Project, id: string): ReceiptFile {
  const { commits, flaw } = TASK_ID.test(id) ? readChain(project, id) : { commits: [] };
  if (commits.length === 0 && !flaw) refuseUnknownTask(id);
  return { format: RECEIPT_FORMAT, receipt: deriveReceipt(id, commits, flaw), commits };
}

export function exportReceipt(file: ReceiptFile, path: string): void {
  writeAtomically(path, `${JSON.stringify(file, null, 2)}\n`);
}

function parseReceiptFile(path: string): ReceiptFile {
  const text = readText(path);
  try {
    const file = JSON.parse(text?.trim() ?? "") as ReceiptFile;
    if (file.format === RECEIPT_FORMAT && Array.isArray(file.commits) && file.receipt.task.id && file.receipt.chain)
      return file;
  } catch {
    // Reported below, like any other file that is not a receipt.
  }
  const problem =
    text === undefined ? `${path} does not exist.` : `${path} is not a receipt of format ${RECEIPT_FORMAT}.`;
  return refuse("input-invalid", problem, "make one with `rolepack receipt T001 --export FILE`.");
}

/** Whether all that `stated` says is also in `derived`. A later release may derive more than an older one stated. */
function agrees(stated: unknown, derived: unknown): boolean {
  if (stated === null || typeof stated !== "object" || derived === null || typeof derived !== "object")
    return stated === derived;
  if (Array.isArray(stated) && (!Array.isArray(derived) || stated.length !== derived.length)) return false;
  return Object.entries(stated).every(([key, value]) => agrees(value, (derived as Record<string, unknown>)[key]));
}

/** Derives the receipt anew from the file's own chain, and compares the reviewed files with those under `root`. */
export function checkReceiptFile(path: string, root: string): Receipt {
  const file = parseReceiptFile(path);
  const flaws = file.commits.map((commit, index) => flawIn(commit, file.commits[index - 1] ?? ORIGIN));
  const broken = flaws.findIndex(Boolean);
  const whole = broken < 0 ? file.commits : file.commits.slice(0, broken);
  const isCut = broken < 0 && (whole.length === 0 || whole.at(-1)?.hash !== file.receipt.chain.head);
  const flaw = flaws[broken] ?? (isCut || !file.receipt.chain.whole ? "it does not reach its stated end" : undefined);
  const receipt = deriveReceipt(file.receipt.task.id, whole, flaw);

  const present = hashFiles(root, Object.keys(receipt.reviewed));
  const differing = Object.keys(present).filter((name) => present[name] !== receipt.reviewed[name]);
  const isMisstated = !flaw && !agrees({ ...file.receipt, reasons: [] }, { ...receipt, reasons: [] });
  const problems = [
    ...(isMisstated ? ["The file's receipt says something else than its journal."] : []),
    ...(differing.length > 0 ? [`These files are not the ones that were reviewed: ${differing.join(", ")}.`] : []),
  ];
  return problems.length > 0 ? { ...receipt, status: "failed", reasons: [...problems, ...receipt.reasons] } : receipt;
}
