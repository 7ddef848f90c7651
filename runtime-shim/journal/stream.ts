/** A stream is a folder of numbered commits, each one immutable file. There are no locks. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { errorCode, listFolder, readText, unlessMissing, WITHOUT_WAITING, writeAtomically } from "../../core/disk.ts";
import { sha256 } from "../../core/hash.ts";
import { tryParseJson } from "../../core/json.ts";
import { refuse } from "../../core/refusal.ts";
import { copyOf, emptyLedger } from "../kernel/fold.ts";
import type { Ledger } from "../kernel/state.ts";
import type { Project } from "../project.ts";
import { ensureStateDir } from "../state-folder.ts";
import { applyCommit, type Commit, flawIn, type Head, type Link, ORIGIN } from "./commit.ts";
import { createExclusively, readPublished } from "./exclusive.ts";

export { PROJECT_STREAM } from "../../core/names.ts";

/** Summaries, long-term memory and imported records. */
export const RECORDS_STREAM = "records";
export const TASK_ID = /^T\d{3,}$/;

const SNAPSHOT_EVERY = 64;
/** Raise this when the fold changes, so that old snapshots are dropped. */
const SNAPSHOT_SHAPE = 3;

export function streamDir({ stateDir }: Project, stream: string): string {
  return TASK_ID.test(stream) ? join(stateDir, "tasks", stream) : join(stateDir, stream);
}

function commitPath(dir: string, seq: number): string {
  return join(dir, `${String(seq).padStart(6, "0")}.json`);
}

function lastReached(dir: string): number {
  return Number(readText(join(dir, "head")) ?? 0);
}

function countStored(dir: string): number {
  return listFolder(dir).filter((name) => /^\d+\.json$/.test(name)).length;
}

/** The commits that follow `from`, up to the first flaw. */
function readAfter(dir: string, from: Link): { commits: Commit[]; flaw?: string } {
  // Read first, so that it is never ahead of the commits. It shows a loss at the end, which the chain cannot.
  const reached = lastReached(dir);
  const commits: Commit[] = [];
  for (let last = from; ; last = commits.at(-1) as Commit) {
    const text = readPublished(commitPath(dir, last.seq + 1));
    if (text === undefined)
      return last.seq < reached ? { commits, flaw: `commit ${last.seq + 1} is missing` } : { commits };
    const commit = tryParseJson<Commit>(text);
    const flaw = flawIn(commit, last);
    if (flaw) return { commits, flaw };
    commits.push(commit as Commit);
  }
}

export function commitsAfter(project: Project, stream: string, from: Link): Commit[] {
  return readAfter(streamDir(project, stream), from).commits;
}

/** Reads and checks every commit, trusting no snapshot. */
export function readChain(project: Project, stream: string): { commits: Commit[]; flaw?: string } {
  const dir = streamDir(project, stream);
  const stored = countStored(dir);
  const chain = readAfter(dir, ORIGIN);
  if (chain.flaw || chain.commits.length >= stored) return chain;
  return { ...chain, flaw: `commit ${chain.commits.length + 1} is missing` };
}

/** Whether the stream's last commit is older than `time`. It is not, if that commit is lost or unreadable. */
export function endsBefore(project: Project, stream: string, time: number): boolean {
  const dir = streamDir(project, stream);
  const last = readPublished(commitPath(dir, Math.max(lastReached(dir), countStored(dir))));
  return (tryParseJson<Commit | null>(last)?.at ?? time) < time;
}

function checksumOf(body: Buffer): string {
  return sha256(Buffer.concat([Buffer.from(String(SNAPSHOT_SHAPE)), body]));
}

/** A process that lives on reads the same snapshot at each call. Its checksum says that it is the same. */
let lastSnapshot: { checksum: string; head: Head } | undefined;

/** A snapshot is a line with a checksum, and then the head as JSON. It can have megabytes, so it is decoded only once. */
function readSnapshot(dir: string): Head | undefined {
  const flag = WITHOUT_WAITING as unknown as string;
  const bytes = unlessMissing(() => readFileSync(join(dir, "snapshot"), { flag }));
  if (!bytes) return undefined;
  const lineEnd = bytes.indexOf("\n");
  const [checksum, body] = [bytes.toString("utf8", 0, lineEnd), bytes.subarray(lineEnd + 1)];
  if (checksum !== checksumOf(body)) return undefined;
  if (lastSnapshot?.checksum !== checksum) lastSnapshot = { checksum, head: JSON.parse(body.toString()) };
  return lastSnapshot.head;
}

/** Returns the head only if the journal still has the commit that it was folded up to. */
function ifStored(dir: string, head: Head | undefined): Head | undefined {
  return head && readPublished(commitPath(dir, head.seq))?.includes(head.hash) ? head : undefined;
}

export function refuseDamaged(stream: string, flaw: string): never {
  const next = TASK_ID.test(stream)
    ? `ask the user to restore it, or to give the task up with \`node .rolepack/shim.cjs task cancel ${stream}\`.`
    : `ask the user to restore .rolepack/state/${stream}, or to move it away.`;
  return refuse("journal-damaged", `The journal of ${stream} is damaged: ${flaw}.`, next);
}

/** The state is shared with other readers, so events are applied only to a copy of it. */
export function readHead(project: Project, stream: string): Head {
  const dir = streamDir(project, stream);
  const start = ifStored(dir, project.heads.get(dir)) ??
    ifStored(dir, readSnapshot(dir)) ?? { ...ORIGIN, state: emptyLedger() };
  const { commits, flaw } = readAfter(dir, start);
  if (flaw) refuseDamaged(stream, flaw);
  const last = commits.at(-1);
  const head = last
    ? { seq: last.seq, hash: last.hash, state: commits.reduce(applyCommit, copyOf(start.state)) }
    : start;
  project.heads.set(dir, head);
  return head;
}

/** Returns false if another writer took the commit's number first. `state` is the state after the commit. */
export function publish(project: Project, stream: string, commit: Commit, state: Ledger): boolean {
  const dir = streamDir(project, stream);
  const { seq, hash } = commit;
  ensureStateDir(project, dir);
  if (!createExclusively(commitPath(dir, seq), `${JSON.stringify(commit)}\n`)) return false;
  try {
    writeAtomically(join(dir, "head"), String(seq));
    const body = seq % SNAPSHOT_EVERY === 0 && JSON.stringify({ seq, hash, state });
    if (body) writeAtomically(join(dir, "snapshot"), `${checksumOf(Buffer.from(body))}\n${body}`);
  } catch (error) {
    // The commit stands, so a disk that is now full must not make it look refused.
    if (!errorCode(error)) throw error;
  }
  return true;
}
