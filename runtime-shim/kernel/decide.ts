import { asRefusal, isRefusal, type Refusal } from "../../core/refusal.ts";
import { requireMember } from "./commands/access.ts";
import { respond } from "./commands/answers.ts";
import { assignStep } from "./commands/assign.ts";
import { checkBudget, measure, measureLead } from "./commands/budget.ts";
import { noteApplied, proposeChange } from "./commands/changes.ts";
import { claimChild, endChild, identifyChild, reconcile, startChild } from "./commands/children.ts";
import { recordDecision, updateDecision } from "./commands/decisions.ts";
import { dispatchCommand, dispatchRole, giveUp, sweep, takeOver } from "./commands/dispatch.ts";
import { acceptDialog, declineDialogs, passGate } from "./commands/gates.ts";
import { restoreRecords, writeMemory } from "./commands/memory.ts";
import { readMessages, sendMessage } from "./commands/messages.ts";
import { reopenStep } from "./commands/reopen.ts";
import { recordRisk, updateRisk } from "./commands/risks.ts";
import { endRun, startRun } from "./commands/runs.ts";
import { noteWork, submitStep } from "./commands/steps.ts";
import { noteUserTurn, requestStop } from "./commands/stops.ts";
import {
  assessTask,
  cancelTask,
  createTask,
  moveTask,
  pauseTask,
  reportProgress,
  resumeTask,
} from "./commands/tasks.ts";
import { followTree, noteChanges, noteDiffShown, noteRestored } from "./commands/tree.ts";
import { Draft, type World } from "./draft.ts";
import type { Event } from "./events.ts";
import { settle, tick } from "./flow/settle.ts";
import { isTask } from "./queries.ts";
import type { Ledger, Task } from "./state.ts";

/** What only a role of the pack, in the task's own conversation, or a human may ask for. */
const MEMBER_COMMANDS = {
  createTask,
  assessTask,
  moveTask,
  reportProgress,
  assignStep,
  submitStep,
  reopenStep,
  noteWork,
  startRun,
  recordDecision,
  updateDecision,
  recordRisk,
  updateRisk,
  writeMemory,
  sendMessage,
  readMessages,
  proposeChange,
};

/** What the hooks observed, and commands that check their caller themselves. */
const OTHER_COMMANDS = {
  resumeTask,
  pauseTask,
  cancelTask,
  respond,
  restoreRecords,
  passGate,
  acceptDialog,
  declineDialogs,
  startChild,
  identifyChild,
  claimChild,
  endChild,
  reconcile,
  noteUserTurn,
  requestStop,
  endRun,
  noteApplied,
  takeOver,
  sweep,
  dispatchRole,
  dispatchCommand,
  measure,
  measureLead,
  checkBudget,
  giveUp,
  followTree,
  noteChanges,
  noteDiffShown,
  noteRestored,
  tick,
};

const COMMANDS = { ...MEMBER_COMMANDS, ...OTHER_COMMANDS };

type Handlers = typeof COMMANDS;
export type Command = {
  [Name in keyof Handlers]: { type: Name } & (Parameters<Handlers[Name]> extends [unknown, infer Input]
    ? Input
    : unknown);
}[keyof Handlers];

export type Decision = { kind: "accepted"; events: Event[]; state: Ledger } | { kind: "refused"; refusal: Refusal };

/**
 * The kernel's one entry. It returns the events that a command causes and the state after them, or else the refusal.
 * It stores nothing, and leaves the state it was given as it was.
 */
export function decide(world: World, state: Ledger, command: Command): Decision {
  const draft = new Draft(world, state as Task);
  try {
    if (command.type in MEMBER_COMMANDS) requireMember(draft);
    (COMMANDS[command.type] as (draft: Draft, command: Command) => void)(draft, command);
    if (isTask(draft.state)) settle(draft);
  } catch (error) {
    if (isRefusal(error)) return { kind: "refused", refusal: asRefusal(error) };
    throw error;
  }
  return { kind: "accepted", events: draft.events, state: draft.state };
}
