/** A task's receipt in plain words. */
import type { Policy } from "../../core/policy.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import type { Receipt, Status } from "../../runtime-shim/records/receipt.ts";
import { sectionsOf } from "../../runtime-shim/records/receipt-text.ts";
import { counted, stateInWords } from "../wording.ts";

export interface PlainReceipt {
  status: Status;
  meaning: string;
  /** Why it is not verified, and whatever else a reader of the change should know. */
  remarks: string[];
  next: string;
  /** All of it, as `rolepack receipt` prints it. */
  sections: [string, string[]][];
}

function inPlainWords(reason: string): string {
  return reason
    .replace(
      /^(\S+) was claimed, not observed\./,
      "Somebody acted as $1 on their own word, with no hook to observe it.",
    )
    .replace(
      /^(\S+) was inferred, not observed\./,
      "The host does not name its agents, so the work of $1 is only inferred.",
    )
    .replace(/^The task is (\w+), not/, (_whole, state: string) => `The task is ${stateInWords(state)}, not`);
}

function meaningOf({ status, verdicts }: Receipt): string {
  if (status === "failed") return "Do not rely on this task's record or its reviews.";
  if (status === "pending") return "It does not vouch for this change.";
  const reviewed = verdicts.length > 0 ? "no changed file is unreviewed" : "it had no review";
  return `The task completed, its record is whole, a hook observed every role, and ${reviewed}.`;
}

function nextStep({ workflows }: Policy, { status, chain }: Receipt, task: Task | undefined): string {
  if (status === "verified") return "Export it, and commit the file with the change, so that CI can check it.";
  if (task && isOpen(task))
    return chain.whole
      ? "Finish the task. The receipt is settled when it completes."
      : "A damaged journal cannot be repaired. Cancel the task to free its conversation, and open a new one.";
  const review = Object.values(workflows).find(({ since }) => since === "head");
  const anew = review
    ? `open a task with the workflow ${review.name} while they are uncommitted`
    : "have them reviewed in a new task";
  return `There is none for this task, whose receipt can no longer change. To get one for its changes, ${anew}.`;
}

export function plainReceipt(policy: Policy, receipt: Receipt, task: Task | undefined): PlainReceipt {
  const { status, reasons, overrides, failures, pauses, refusals, risks } = receipt;
  const remarks = [
    ...reasons.map(inPlainWords),
    ...overrides.map((step) => `You overrode step ${step}, which had not passed.`),
    ...failures.map((step) => `Step ${step} failed, and the workflow went on.`),
    ...(pauses > 0 ? [`It was paused ${counted(pauses, "time")}, which lifted its rules.`] : []),
    ...(refusals.length > 0 ? [`${counted(refusals.length, "call")} met a refusal.`] : []),
    ...risks.map(({ id, level, title }) => `Risk ${id} remains, at level ${level}: ${title}`),
  ];
  const sections = sectionsOf(receipt).filter(([, items]) => items.length > 0);
  return { status, remarks, sections, meaning: meaningOf(receipt), next: nextStep(policy, receipt, task) };
}
