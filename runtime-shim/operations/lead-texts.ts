/** What only the lead is told: its brief when it takes a task on, and the receipt when the task ends. */

import { join } from "node:path";
import { readText } from "../../core/disk.ts";
import { leadBriefPath } from "../../core/names.ts";
import type { CallContext } from "../context.ts";
import type { Project } from "../project.ts";
import { readReceipt } from "../records/present.ts";
import { describeCheck } from "../records/receipt-text.ts";

/** Claude Code cuts what a hook adds at about 10,000 characters, and the task's state needs some of them. */
const INLINE_BRIEF_CHARS = 6000;

/** Returns undefined on a host where the lead has a prompt of its own, since the build then writes no such file. */
export function leadBrief({ project, host }: CallContext): string | undefined {
  if (host === undefined) return undefined;
  const { root, plugin, policy } = project;
  const path = join(plugin?.hasOwnPolicy ? plugin.folder : root, leadBriefPath(host));
  const brief = readText(path)
    ?.replace(/^<!--.*\n/, "")
    .trim();
  // Only a chat command's answer is cut, and some hosts let no agent read a plugin's files.
  const isCut = !plugin?.hasOwnPolicy || policy.hosts[host]?.chat !== undefined;
  return brief && isCut && brief.length > INLINE_BRIEF_CHARS
    ? `You lead this task. Read your brief now: ${path}`
    : brief;
}

export function describeEnding(project: Project, id: string): string {
  const { status, reasons, skippedChecks, checks } = readReceipt(project, id).receipt;
  const skipped = skippedChecks.map((step) => `Step ${step} was skipped, because the config declares no check for it.`);
  const outdated = checks.flatMap((check) => (check.changedAfter.length > 0 ? `Step ${describeCheck(check)}.` : []));
  return [
    `Its receipt is ${status}.`,
    ...reasons,
    ...skipped,
    ...outdated,
    "If the user asks for the evidence, task_status with `receipt` shows it.",
  ].join(" ");
}
