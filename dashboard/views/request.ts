/** A request, with exactly what an answer would decide. */
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { entriesOf } from "../../core/gates.ts";
import { sha256 } from "../../core/hash.ts";
import { own } from "../../core/json.ts";
import { contains } from "../../core/paths.ts";
import { followLinks } from "../../core/real-paths.ts";
import { refuse } from "../../core/refusal.ts";
import { isReadGated } from "../../runtime-shim/guard/gated-places.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { streamOf } from "../../runtime-shim/journal/ids.ts";
import { projectContext } from "../../runtime-shim/journal/world.ts";
import { findStep, isTask } from "../../runtime-shim/kernel/queries.ts";
import type { Ledger, Request, Task } from "../../runtime-shim/kernel/state.ts";
import type { Project } from "../../runtime-shim/project.ts";
import { changeOfTask, changeSinceLastAnswer } from "../../runtime-shim/records/diffs.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { keyOfTask } from "../../runtime-shim/records/receipt.ts";
import type { Offer } from "../offers/offer.ts";
import { offersForRequest, proposalOffers } from "../offers/request-offers.ts";
import { withoutHints } from "../wording.ts";
import { type DiffFile, diffAddress } from "./diff.ts";
import { type Evidence, evidenceOf } from "./evidence.ts";
import { type Proposal, proposalOf } from "./proposal.ts";

const NAMED = { files: 20, bytes: 100_000 };

export interface RequestRef {
  id: string;
  /** It stays the same when the request is asked again under a new id, so what was typed for it is kept. */
  subject: string;
  task?: string;
}

export interface RequestPage
  extends RequestRef,
    Pick<Request, "kind" | "text" | "step" | "status" | "answer" | "channel"> {
  title?: string;
  /** Names the task's comments on lines. */
  taskKey?: string;
  isWaiting: boolean;
  /** The request that asks again about the present facts. */
  successor?: string;
  /** The host has put the question in a dialog of its own. */
  isInDialog: boolean;
  /** What the approval also lets through once. */
  grants?: string;
  /** For a gate outside any task: what the last task's review does not cover. */
  doubts?: Pick<Request, "unreviewed" | "changedSince">;
  evidence?: Evidence;
  /** The files that the decision is about, and the view that holds their diff. */
  change?: { paths: string[]; diff: string; isWholeTask: boolean };
  lastRound?: { answer?: string; status: string; diff: string; files: number };
  /** The files that an approval names and the task has not changed. */
  named: DiffFile[];
  proposal?: Proposal;
  offers: Offer[];
}

/** A proposal that was approved elsewhere still waits until it is applied. */
function isWaiting({ status, change, usedBy }: Request): boolean {
  return status === "pending" || (change !== undefined && status === "approved" && !usedBy);
}

function refOf(ledger: Ledger, { id, kind, step, gate, risk, role }: Request): RequestRef {
  const task = isTask(ledger) ? ledger : undefined;
  const about = { risk: risk ?? id, change: id, gate: `${gate?.role} ${gate?.action}`, bounds: role }[kind as string];
  return { id, task: task?.id, subject: [task && keyOfTask(task), kind, step, about].filter(Boolean).join(" ") };
}

export function waitingIn(ledger: Ledger): RequestRef[] {
  return ledger.requests.filter(isWaiting).map((request) => refOf(ledger, request));
}

/** Returns the file's text only if it still has the hash that the request recorded. */
function textOf(root: string, path: string, hash: string | null): string | undefined {
  const real = followLinks(join(root, path));
  const entry = statSync(real, { throwIfNoEntry: false });
  if (!contains(root, real) || !entry?.isFile() || entry.size > NAMED.bytes) return undefined;
  const bytes = readFileSync(real);
  return sha256(bytes) === hash && !bytes.includes(0) ? bytes.toString() : undefined;
}

function namedFiles(project: Project, { files, changes = [] }: Request, isExport: boolean): DiffFile[] {
  const unchanged = Object.entries(files?.hashes ?? {}).filter(([name]) => !changes.some(({ path }) => path === name));
  return unchanged.map(([path, hash], index) => {
    const isShown = !isExport && index < NAMED.files && !isReadGated(project, path);
    const text = isShown ? textOf(join(project.mainRoot, files?.worktree ?? ""), path, hash) : undefined;
    const lines = text
      ? text
          .replace(/\r?\n$/, "")
          .split(/\r?\n/)
          .map((line) => ` ${line}`)
      : [];
    const hunks = text ? [{ oldStart: 1, newStart: 1, oldLines: lines.length, newLines: lines.length, lines }] : [];
    const notes =
      text === undefined ? [hash ? `Not shown here. Its hash begins with ${hash.slice(0, 12)}.` : "It is gone."] : [];
    return { path, status: "unchanged", added: 0, removed: 0, hunks, notes };
  });
}

function changeOf(project: Project, request: Request, task: Task | undefined): RequestPage["change"] {
  const isOwn = request.kind === "approval" || request.kind === "bounds";
  if (!isOwn && !task) return undefined;
  const changes = isOwn ? (request.changes ?? []) : changeOfTask(projectContext(project), task as Task);
  return {
    paths: changes.map(({ path }) => path),
    diff: diffAddress(isOwn ? request.id : (task as Task).id, changes),
    isWholeTask: request.kind !== "bounds" && !request.files,
  };
}

function lastRoundOf(ledger: Ledger, request: Request): RequestPage["lastRound"] {
  const changes = changeSinceLastAnswer(ledger, request);
  const last = ledger.requests.findLast(
    ({ kind, step, channel }) => kind === "approval" && step === request.step && channel,
  );
  if (!changes || !last) return undefined;
  return {
    answer: last.answer,
    status: last.status,
    files: changes.length,
    diff: diffAddress(request.id, changes, { round: "last" }),
  };
}

export async function requestPageOf(project: Project, id: string, { isExport = false } = {}): Promise<RequestPage> {
  const unknown = (): never => refuse("request-unknown", `There is no request ${id}.`, "");
  // A request whose facts have changed is asked anew, so that what is shown is what would be approved.
  const ledger = refresh<Ledger>(projectContext(project), streamOf(project, id) ?? unknown());
  const request = ledger.requests.findLast((each) => each.id === id) ?? unknown();
  const task = isTask(ledger) ? ledger : undefined;
  const { kind, step, status, answer, channel, unreviewed, changedSince } = request;
  const ref = refOf(ledger, request);
  const page: RequestPage = {
    ...{ ...ref, kind, step, status, answer, channel, title: task?.title, taskKey: task && keyOfTask(task) },
    // A budget's text goes on to list the answers for a terminal, where the page has controls.
    text: request.budget ? request.text.replace(/ `retry`.*/, "") : withoutHints(request.text),
    isWaiting: isWaiting(request),
    isInDialog: request.dialog !== undefined,
    named: [],
    offers: [],
  };
  if (!page.isWaiting) {
    const successor = waitingIn(ledger).find(({ subject }) => subject === ref.subject)?.id;
    return { ...page, successor, change: request.changes && changeOf(project, request, task) };
  }
  if (kind === "change") {
    const proposal = await proposalOf(project, id);
    return { ...page, proposal, offers: isExport ? [] : proposalOffers(request, proposal.problems.length === 0) };
  }
  const def = task && findStep(task, step)?.def;
  const grant = kind === "approval" && def?.kind === "approval" ? def.grants : undefined;
  return {
    ...page,
    grants: grant && `${grant}: ${entriesOf(own(project.policy.gates, grant)?.rules ?? []).join(", ")}`,
    doubts: task ? undefined : { unreviewed, changedSince },
    evidence: task && evidenceOf(task, readReceipt(project, task.id).receipt),
    change: changeOf(project, request, task),
    lastRound: lastRoundOf(ledger, request),
    named: namedFiles(project, request, isExport),
    offers: isExport ? [] : offersForRequest(project, request, task),
  };
}
