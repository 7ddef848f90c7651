import type { Channel, Evidence } from "../../core/caller.ts";
import type { Level } from "../../core/policy.ts";
import type { Decision, DecisionUpdate, Memory, Message, Risk, RiskUpdate } from "./records.ts";
import type {
  Baseline,
  Child,
  Entry,
  NewRequest,
  NewStep,
  Request,
  Sealed,
  StepResult,
  TaskOrigin,
  Tokens,
  Verdict,
} from "./state.ts";

/** Stored in users' journals: add kinds and optional fields, but never change what one means. */
export type Event = LedgerEvent | TaskEvent | StepEvent;

export type LedgerEvent =
  | { type: "call.refused"; code: string; rule?: string; message: string; call?: string; enforced: boolean }
  | { type: "request.opened"; request: NewRequest }
  | { type: "request.closed"; id: string; status: Request["status"]; answer?: string; channel?: Channel }
  | { type: "request.used"; id: string; call: string }
  | { type: "decision.recorded"; decision: Decision }
  | { type: "decision.updated"; id: string; update: DecisionUpdate }
  | { type: "risk.recorded"; risk: Risk }
  | { type: "risk.updated"; id: string; update: RiskUpdate }
  | { type: "memory.written"; memory: Memory };

export type TaskEvent =
  | { type: "task.created"; origin: TaskOrigin }
  | { type: "task.moved"; to: string }
  | { type: "task.assessed"; level: Level; reason?: string }
  | { type: "task.staffed"; profile?: string; chosen: boolean }
  | { type: "task.progressed"; message: string; percent?: number }
  | { type: "task.paused" }
  | { type: "task.resumed"; place?: Pick<TaskOrigin, "conversation" | "host" | "mode"> }
  | { type: "task.late"; sla: "overdue" | "escalated" }
  /** Written on completion: the reviewed files that no longer match their verdict. */
  | { type: "task.audited"; changed: string[] }
  | { type: "child.started"; child: Child }
  | { type: "child.identified"; call: string; instance?: string; background?: boolean }
  | { type: "child.measured"; call: string; tokens: Tokens }
  | { type: "child.ended"; call: string }
  | { type: "user.spoke" }
  | { type: "stop.refused"; who: string; call?: string }
  | { type: "stop.allowed"; who: string }
  | { type: "message.sent"; message: Message }
  | { type: "message.read"; ids: string[] }
  | { type: "steps.removed"; steps: string[] };

export type StepEvent = { step: string } & (
  | { type: "step.added"; spec: NewStep }
  | { type: "step.entered"; phase: "ready" | "running"; entry: Entry; baseline?: Baseline }
  | { type: "step.started"; owner: string; role?: string; evidence?: Evidence }
  | { type: "step.wrote"; paths: string[] }
  | { type: "step.parked"; on: string }
  | { type: "step.unparked"; feedback?: string }
  | { type: "step.released"; interrupted: boolean }
  | { type: "step.judged"; of: string; role: string; verdict: Verdict; advisory: boolean; why: string; files: Sealed }
  | { type: "step.approved"; files?: Sealed; grant?: string }
  | { type: "step.granted"; call: string; text: string }
  | { type: "step.finished"; result: StepResult; helpers?: string[] }
  | { type: "step.skipped" }
  | { type: "step.reset" }
  /** A container runs again because a step inside it was sent back. */
  | { type: "step.reopened" }
  /** A human's `retry` gave the step its attempts anew. */
  | { type: "step.renewed" }
);
