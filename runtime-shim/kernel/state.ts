import type { Channel } from "../../core/caller.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Level, Mode, Step, Workflow } from "../../core/policy.ts";
import type { FileChange, Hashes, Position } from "./files.ts";
import type { Decision, Memory, Message, Risk } from "./records.ts";

export type Phase = "waiting" | "ready" | "running" | "blocked" | "done" | "skipped";
export type Verdict = "approve" | "reject";
/** By worktree, the id of a snapshot. */
export type Trees = Record<string, string>;

/** What a task knows of a worktree in which it works. */
export interface Worktree {
  /** The tree that the task's change is measured from. It moves with what pulls and merges bring in. */
  base: string;
  position: Position;
  /** Files that the task had changed when the branch moved. They stay its own, whichever commit they come back in. */
  kept: string[];
}

/** Files as they were at one moment. */
export interface Sealed {
  worktree: string;
  hashes: Hashes;
  /** What the task had done to them. A file that is not listed here, such as an ignored one, is known by its hash. */
  changes?: FileChange[];
}

/** A file that a task changed, as it stood when the task ended. */
export interface AuditedFile extends FileChange {
  /** What saw its final content: a step's review, a human's approval, or a `produces` that names it. */
  coveredBy?: { kind: "review" | "approval" | "produces"; by: string };
  fingerprint?: string;
}

export interface Audit {
  /** The frozen files that no longer matched their verdict. */
  changed: string[];
  /** The rest is absent from journals that were written before tasks had snapshots. */
  files?: AuditedFile[];
  unreviewed?: string[];
  /** By `run` step, the files that changed after it began. */
  changedAfterRun?: Record<string, string[]>;
}

export interface NewStep {
  id: string;
  def: Step;
  /** What names in `def` are relative to: empty, or a nested workflow's id and a slash. */
  scope: string;
  parent?: string;
  /** Made by `step_assign`, so it has no place in a workflow's order. */
  assigned?: boolean;
  round?: number;
}

/** What was worked out when a step was entered. */
export interface Entry {
  brief?: string;
  produces?: string[];
  must?: string[];
  mustNot?: string[];
  env?: Record<string, string>;
  marker?: string;
  input?: JsonObject;
  feedback?: string;
}

export interface StepResult {
  output?: JsonObject;
  summary?: string;
  /** The files that it is known to have made. */
  artifacts?: Sealed;
  /** All that changed while it was open and is not another step's. */
  changes?: FileChange[];
  /** The files among its artifacts that its `produces` names. */
  produced?: string[];
  failed?: boolean;
  overridden?: boolean;
}

export interface StepRun extends NewStep {
  phase: Phase;
  entries: number;
  interruptions: number;
  entry: Entry;
  /** When it was first entered, and the trees and their bases then. */
  from?: { at: number; trees?: Trees; bases?: Trees };
  /** For a `run` step: the trees on which its command last began. */
  ranOn?: Trees;
  /** For a review or an approval: the change that it was shown last, and the one that it answered the round before. */
  shown?: FileChange[];
  answered?: FileChange[];
  /** The change that this review or approval stands for. */
  covers?: FileChange[];
  /** The call that started its child or its command, or `self` for a role that took the step up itself. */
  owner?: string;
  /** What a blocked step waits for: a human's answer to a request, or a role's reply to a message. */
  waitsOn?: { kind: "request" | "message"; id: string };
  /** Every role that has worked on it, through all attempts. */
  workers: string[];
  written: string[];
  result?: StepResult;
  verdict?: Verdict;
  /** The files that may not change until this review or approval is reset. */
  frozen?: Sealed;
  /** The gate that this approval lets through, until it is used, and the trees for which it does. */
  grant?: string;
  grantedOn?: Trees;
}

export interface Child {
  call: string;
  role: string;
  step?: string;
  /** The call that started the child's own starter. Absent under the lead. */
  parent?: string;
  instance?: string;
  background?: boolean;
  gone?: boolean;
  /** In an unattended run: the provider or host that it was sent to. */
  route?: string;
  model?: string;
  /** What it has used so far. */
  tokens?: Tokens;
}

/** A count that was not reported is absent, never zero. */
export interface Tokens {
  input?: number;
  output?: number;
  /** The sum of what was reported, if that is more than the counts show, because a part of them is unknown. */
  atLeast?: number;
}

export interface ProposedChange {
  /** By path from the pack's folder: the file's hash then, and that of its new text. Null means no file. */
  files: Record<string, { before: string | null; after: string | null }>;
  /** The lesson that it was made from, so that one is proposed once. */
  lesson?: string;
}

export interface NewRequest {
  id: string;
  kind: "gate" | "approval" | "ask" | "question" | "escalation" | "risk" | "change" | "bounds";
  text: string;
  step?: string;
  choices?: string[];
  /** The exact files that an approval names. */
  files?: Sealed;
  /** The change that the human is shown. For `bounds`, it is what an agent did without the right to. */
  changes?: FileChange[];
  /** The snapshots for which the request was made. It is void if they change. */
  trees?: Trees;
  /** For a gate: the files that no review covers, and the reviewed ones that have changed since. */
  unreviewed?: string[];
  changedSince?: string[];
  /** For `bounds`: whose call it was. */
  role?: string;
  /** For a risk: its id, if the request has another. */
  risk?: string;
  /** `asker` is the agent whose turn, when it ends, shows that a dialog was declined. */
  gate?: { names: string[]; role: string; action: string; asker?: string };
  change?: ProposedChange;
  /** The call for which the host's own dialog was raised. */
  dialog?: string;
  /** For an escalation: where `retry` takes the workflow, and with what reasons. */
  retry?: { step: string; feedback?: string };
  /** For an escalation at the budget of a step, or else of the task. `more` is what `retry` adds. */
  budget?: { step?: string; used: number; limit: number; more: number };
}

export interface Request extends NewRequest {
  status: "pending" | "approved" | "rejected" | "answered" | "void";
  answer?: string;
  channel?: Channel;
  usedBy?: string;
  /** A gate's approval that lasts until the task ends. */
  scope?: "task";
}

/** What any stream holds. The project's own streams hold nothing more. */
export interface Ledger {
  requests: Request[];
  decisions: Decision[];
  risks: Risk[];
  memories: Memory[];
  /** The latest calls already dealt with, since some hosts send one call to two hooks. */
  seenCalls: string[];
}

export interface TaskOrigin {
  id: string;
  title: string;
  lead: string;
  input: JsonObject;
  workflow?: string;
  /** A copy, so that a rebuild does not change a running task. */
  workflows: Record<string, Workflow>;
  host?: string;
  mode?: Mode;
  conversation?: string;
}

export interface Task extends Ledger, TaskOrigin {
  createdAt: number;
  state: string;
  /** Why it was moved to its present state, if a reason was given. */
  reason?: string;
  worktrees: Record<string, Worktree>;
  /** Why some of the task's change may have gone unseen. */
  treeProblem?: string;
  /** What was unreviewed when the last step had ended. */
  unreviewed?: string[];
  audit?: Audit;
  /** Where an escalated task returns to. */
  previousState: string;
  level?: Level;
  assessment?: string;
  profile?: string;
  profileChosen: boolean;
  progress: number;
  paused: boolean;
  steps: StepRun[];
  children: Child[];
  /** What the lead has used, by conversation, where its host reports that. */
  leadTokens?: Record<string, Tokens>;
  /** The budgets that a human has raised, by step. Null lifts the limit. */
  budgets?: Record<string, number | null>;
  messages: Message[];
  /** Rejections that the same role has not yet withdrawn. */
  rejections: { of: string; role: string }[];
  /** Refused stops in a row, by child's call or `main`. */
  stops: Record<string, number>;
  /** The user has written since the work last moved, so the lead may be answering them and not driving the task. */
  inConversation?: boolean;
  waitedMs: number;
  waitingSince?: number;
  sla: "within" | "overdue" | "escalated";
}

export const SELF = "self";
