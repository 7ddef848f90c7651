/** The one path that every tool call of every host takes. */
import type { Action } from "../../core/action.ts";
import { randomToken } from "../../core/hash.ts";
import { asRefusal, refuse } from "../../core/refusal.ts";
import { assessInTask, assessOutsideTask, isAlwaysAllowed } from "../guard/assess.ts";
import { effectsOf } from "../guard/effects.ts";
import { gatesFor } from "../guard/gates.ts";
import { checkProtection } from "../guard/protection.ts";
import { boundTask } from "../journal/bindings.ts";
import type { Caller } from "../journal/execute.ts";
import { issueTicket } from "../journal/tickets.ts";
import { childOf, isUnattended } from "../kernel/queries.ts";
import type { Agent, Task } from "../kernel/state.ts";
import { admit, findRunStep, noteRefusal } from "./engine.lazy.ts";

export type Visit = Caller<Agent> & { host: string };

export interface Call {
  /** The host's id for this tool call. */
  id?: string;
  /** The host can put a question to a person who is present. */
  dialog?: boolean;
}

export interface Ruling {
  /** `silent` leaves the call to the host's own permissions. Only rolepack's operations are ever granted. */
  answer: "silent" | "grant" | "refuse" | "ask";
  code?: string;
  message?: string;
  /** For a delegation: the prompt and the model that the child must get. */
  prompt?: string;
  model?: string;
  /** For a `run` step's line: how long the host should wait for it. */
  timeoutMs?: number;
}

/** The open task that binds this agent. A conversation that lost its task keeps only the task's former children. */
export function taskOf({ project, actor }: Caller<Agent>): Task | undefined {
  const task = boundTask(project, actor.conversation);
  return task && (task.conversation === actor.conversation || childOf(task, actor)) ? task : undefined;
}

function rule(visit: Visit, action: Action, call: Call): Ruling {
  const { project, actor, cwd, host } = visit;
  if (action.kind === "operation") {
    issueTicket(project, action.name, action.args, {
      actor,
      host,
      cwd,
      call: call.id ?? randomToken(),
      issuedAt: Date.now(),
    });
    return { answer: "grant" };
  }
  const effects = effectsOf(project, action, cwd);
  checkProtection(project, effects);
  const gates = gatesFor(project.policy, effects);
  const mayBeRunLine = action.kind === "shell" && actor.main && /rolepack-exit:\w+:/.test(action.command);
  if (gates.length === 0 && !mayBeRunLine && isAlwaysAllowed(project, actor, effects)) return { answer: "silent" };

  const open = taskOf(visit);
  const task = open?.paused ? undefined : open;
  if (!task && isUnattended(actor)) refuse("task-on-hold", "This run's task is paused or over.", "stop now.");
  const run = task && mayBeRunLine ? findRunStep(visit, task, action) : undefined;
  const step = task && !run ? assessInTask(project, task, actor, effects) : undefined;
  if (!task) assessOutsideTask(project, actor, effects, { paused: open !== undefined });
  const needsRecord = gates.length > 0 || run || step || action.kind === "delegate";
  return needsRecord ? admit(visit, { effects, gates, task: open, step, run, call }) : { answer: "silent" };
}

/** Never throws: a call that cannot be judged is refused. */
export function judge(visit: Visit, action: Action, call: Call = {}): Ruling {
  try {
    return rule(visit, action, call);
  } catch (error) {
    const refusal = asRefusal(error);
    const enforced = visit.project.policy.enforce !== "warn";
    try {
      noteRefusal(visit, refusal, { call: call.id, enforced });
    } catch {
      // The refusal stands even if it cannot be written down.
    }
    return enforced ? { answer: "refuse", code: refusal.code, message: refusal.message } : { answer: "silent" };
  }
}
