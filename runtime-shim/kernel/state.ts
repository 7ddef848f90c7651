import type { Channel } from "../../core/caller.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Level, Mode, Step, Workflow } from "../../core/policy.ts";
import type { Decision, Memory, Message, Risk } from "./records.ts";

export type Phase = "waiting" | "ready" | "running" | "blocked" | "done" | "skipped";
export type Verdict = "approve" | "reject";
/** Path to SHA-256, or to null for a file that does not exist. */
export type Hashes = Record<string, string | null>;

export interface Baseline {
  hashes: Hashes;
  /** Set when `hashes` lists only what differed from this git commit. */
  commit?: string;
}

/** Files as they were at one moment, in one worktree (relative to the main one). */
export interface Sealed {
  worktree: string;
  hashes: Hashes;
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
  artifacts?: Sealed;
  failed?: boolean;
  overridden?: boolean;
}

export interface StepRun extends NewStep {
  phase: Phase;
  entries: number;
  interruptions: number;
  entry: Entry;
  baseline?: Baseline;
  /** The call that started its child or its command, or `self` for a role that took the step up itself. */
  owner?: string;
  /** What a blocked step waits for: a human's answer to a request, or a role's reply to a message. */
  waitsOn?: { kind: "request" | "message"; id: string };
  /** Every role that has worked on it, through all attempts. */
  workers: string[];
  written: string[];
  result?: StepResult;
  verdict?: Verdict;
  /** What this review or approval vouches for. Frozen until the step is reset. */
  frozen?: Sealed;
  /** The gate that this approval lets through, until it is used. */
  grant?: string;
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
  /** In an unattended run: the provider or host that it was sent to, and what it used there. */
  route?: string;
  model?: string;
  tokens?: Tokens;
}

/** A count that was not reported is absent, never zero. */
export interface Tokens {
  input?: number;
  output?: number;
}

export interface ProposedChange {
  /** By path from the pack's folder: the file's hash then, and that of its new text. Null means no file. */
  files: Record<string, { before: string | null; after: string | null }>;
  /** The lesson that it was made from, so that one is proposed once. */
  lesson?: string;
}

export interface NewRequest {
  id: string;
  kind: "gate" | "approval" | "ask" | "question" | "escalation" | "risk" | "change";
  text: string;
  step?: string;
  choices?: string[];
  files?: Sealed;
  /** `asker` is the agent whose turn, when it ends, shows that a dialog was declined. */
  gate?: { names: string[]; role: string; action: string; asker?: string };
  change?: ProposedChange;
  /** The call for which the host's own dialog was raised. */
  dialog?: string;
  /** For an escalation: where `retry` takes the workflow, and with what reasons. */
  retry?: { step: string; feedback?: string };
}

export interface Request extends NewRequest {
  status: "pending" | "approved" | "rejected" | "answered" | "void";
  answer?: string;
  channel?: Channel;
  usedBy?: string;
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
