import type { Channel, Evidence } from "../../core/caller.ts";
import type { Level } from "../../core/policy.ts";
import type { FileChange, Position } from "./files.ts";
import type { Decision, DecisionUpdate, Memory, Message, Risk, RiskUpdate } from "./records.ts";
import type {
  Audit,
  Child,
  Entry,
  NewRequest,
  NewStep,
  Request,
  Sealed,
  StepResult,
  TaskOrigin,
  Tokens,
  Trees,
  Verdict,
} from "./state.ts";

/** Stored in users' journals: add kinds and optional fields, but never change what one means. */
export type Event = LedgerEvent | TaskEvent | StepEvent;

export type LedgerEvent =
  | { type: "call.refused"; code: string; rule?: string; message: string; call?: string; enforced: boolean }
  | { type: "request.opened"; request: NewRequest }
  | {
      type: "request.closed";
      id: string;
      status: Request["status"];
      answer?: string;
      channel?: Channel;
      scope?: "task";
    }
  | { type: "request.used"; id: string; call: string }
  | { type: "decision.recorded"; decision: Decision }
  | { type: "decision.updated"; id: string; update: DecisionUpdate }
  | { type: "risk.recorded"; risk: Risk }
  | { type: "risk.updated"; id: string; update: RiskUpdate }
  | { type: "memory.written"; memory: Memory }
  /** `aside` is the folder that holds what the files were replaced with. */
  | { type: "files.restored"; paths: string[]; aside?: string };

export type TaskEvent =
  | { type: "task.created"; origin: TaskOrigin }
  | { type: "task.moved"; to: string; reason?: string }
  | { type: "task.assessed"; level: Level; reason?: string }
  | { type: "task.staffed"; profile?: string; chosen: boolean }
  | { type: "task.progressed"; message: string; percent?: number }
  | { type: "task.paused" }
  | { type: "task.resumed"; place?: Pick<TaskOrigin, "conversation" | "host" | "mode"> }
  | { type: "task.late"; sla: "overdue" | "escalated" }
  /** This is written when the task ends. */
  | ({ type: "task.audited" } & Audit)
  /** The task has seen a worktree for the first time, or its branch has moved. `kept` adds to the earlier ones. */
  | { type: "tree.based"; worktree: string; base: string; position: Position; kept?: string[] }
  | { type: "tree.doubted"; problem: string }
  | { type: "tree.assessed"; unreviewed: string[] }
  | { type: "child.started"; child: Child }
  | { type: "child.identified"; call: string; instance?: string; background?: boolean }
  | { type: "child.measured"; call: string; tokens: Tokens }
  | { type: "lead.measured"; conversation: string; tokens: Tokens }
  /** `of` is a step, or empty for the task. */
  | { type: "budget.raised"; of: string; limit: number | null }
  /** A provider reported no tokens, so the budget cannot count them. */
  | { type: "budget.missed"; by: string }
  | { type: "child.ended"; call: string }
  | { type: "user.spoke" }
  | { type: "stop.refused"; who: string; call?: string }
  | { type: "stop.allowed"; who: string }
  | { type: "message.sent"; message: Message }
  | { type: "message.read"; ids: string[] }
  | { type: "steps.removed"; steps: string[] };

export type StepEvent = { step: string } & (
  | { type: "step.added"; spec: NewStep }
  | { type: "step.entered"; phase: "ready" | "running"; entry: Entry; trees?: Trees; bases?: Trees }
  | { type: "step.started"; owner: string; role?: string; evidence?: Evidence; trees?: Trees }
  | { type: "step.shown"; changes: FileChange[] }
  | { type: "step.wrote"; paths: string[] }
  | { type: "step.parked"; on: string }
  | { type: "step.unparked"; feedback?: string }
  | { type: "step.released"; interrupted: boolean }
  | { type: "step.judged"; of: string; role: string; verdict: Verdict; advisory: boolean; why: string; files: Sealed }
  | { type: "step.approved"; files?: Sealed; grant?: string; trees?: Trees }
  | { type: "step.granted"; call: string; text: string }
  | { type: "step.finished"; result: StepResult; helpers?: string[] }
  | { type: "step.skipped" }
  | { type: "step.reset" }
  /** A container runs again because a step inside it was sent back. */
  | { type: "step.reopened" }
  /** A human's `retry` gave the step its attempts anew. */
  | { type: "step.renewed" }
);
