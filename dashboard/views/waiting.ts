/** The open requests, each with exactly what an answer would allow. */

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { reviewChange } from "../../compiler/change/proposals.ts";
import { formatDiagnostic } from "../../compiler/diagnostics/report.ts";
import { entriesOf } from "../../core/gates.ts";
import { sha256 } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import { contains, followLinks } from "../../core/paths.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { PROJECT_STREAM } from "../../runtime-shim/journal/stream.ts";
import { projectContext } from "../../runtime-shim/journal/world.ts";
import { takesAnswer } from "../../runtime-shim/kernel/commands/answers.ts";
import { findStep, isTask } from "../../runtime-shim/kernel/queries.ts";
import type { Ledger, Request, Sealed } from "../../runtime-shim/kernel/state.ts";
import { describeCoverage } from "../../runtime-shim/kernel/views/paths.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { diffsOfRequest } from "../../runtime-shim/records/diffs.ts";
import { toolchain } from "../../toolchain.ts";

const TASKS_LISTED = 30;
const REVIEW_MS = 10_000;
const reviews = new Map<string, Promise<PendingRequest["change"]>>();
const SHOWN = { files: 20, bytes: 100_000 };

export interface PendingRequest extends Pick<Request, "id" | "kind" | "text" | "step" | "choices"> {
  task?: string;
  title?: string;
  takesAnswer: boolean;
  files: { path: string; sha256: string | null; text?: string }[];
  diff?: string;
  diffSinceLast?: string;
  /** What the approval also lets through once. */
  grants?: string;
  change?: { diff: string; widens: string[] | null; problems: string[] };
}

/** Returns the file's text only if it still has the hash that the request recorded. */
function textOf(root: string, path: string, hash: string | null): string | undefined {
  const real = followLinks(join(root, path));
  const entry = statSync(real, { throwIfNoEntry: false });
  if (!contains(root, real) || !entry?.isFile() || entry.size > SHOWN.bytes) return undefined;
  const bytes = readFileSync(real);
  return sha256(bytes) === hash && !bytes.includes(0) ? bytes.toString() : undefined;
}

function filesOf({ mainRoot }: Project, sealed: Sealed | undefined, withFiles: boolean): PendingRequest["files"] {
  return Object.entries(sealed?.hashes ?? {}).map(([path, hash], index) => ({
    path,
    sha256: hash,
    text: withFiles && index < SHOWN.files ? textOf(join(mainRoot, sealed?.worktree ?? ""), path, hash) : undefined,
  }));
}

async function changeOf(project: Project, id: string): Promise<PendingRequest["change"]> {
  try {
    const { diff, widens, obstacles, diagnostics } = await reviewChange(project, toolchain, id);
    return {
      diff,
      widens,
      problems: [...obstacles, ...diagnostics.filter(({ severity }) => severity === "error").map(formatDiagnostic)],
    };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { diff: "", widens: null, problems: [messageOf(error)] };
  }
}

/** A review lints the whole pack, which is too slow for every refresh of the board. Applying reviews it again. */
function recentChangeOf(project: Project, id: string): Promise<PendingRequest["change"]> {
  const key = `${project.root} ${id}`;
  if (!reviews.has(key)) {
    reviews.set(key, changeOf(project, id));
    setTimeout(() => reviews.delete(key), REVIEW_MS).unref();
  }
  return reviews.get(key) as Promise<PendingRequest["change"]>;
}

async function describe(
  project: Project,
  ledger: Ledger,
  request: Request,
  withFiles: boolean,
): Promise<PendingRequest> {
  const { id, kind, text, step, choices } = request;
  const task = isTask(ledger) ? ledger : undefined;
  const def = task && findStep(task, step)?.def;
  const grant = kind === "approval" && def?.kind === "approval" ? def.grants : undefined;
  return {
    ...{ id, kind, text: text + describeCoverage(request), step, choices, task: task?.id, title: task?.title },
    takesAnswer: takesAnswer(request),
    files: filesOf(project, request.files, withFiles),
    ...(withFiles && diffsOfRequest(project, ledger, request, SHOWN.bytes)),
    grants: grant && `${grant}: ${entriesOf(own(project.policy.gates, grant)?.rules ?? []).join(", ")}`,
    change: kind === "change" ? await recentChangeOf(project, id) : undefined,
  };
}

export async function pendingRequestsIn(
  project: Project,
  tasks: string[],
  withFiles: boolean,
): Promise<{ waiting: PendingRequest[]; moreWaiting: number; unreadable: string[] }> {
  const waiting: PendingRequest[] = [];
  const unreadable: string[] = [];
  for (const stream of [...tasks.slice(0, TASKS_LISTED), PROJECT_STREAM]) {
    try {
      // An approval whose files have changed is asked anew, so that what is shown is what would be approved.
      const ledger = refresh<Ledger>(projectContext(project), stream);
      for (const request of ledger.requests.filter(({ status }) => status === "pending"))
        waiting.push(await describe(project, ledger, request, withFiles));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      unreadable.push(stream);
    }
  }
  return { waiting, unreadable, moreWaiting: Math.max(0, tasks.length - TASKS_LISTED) };
}
