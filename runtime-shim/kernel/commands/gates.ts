import type { Caller } from "../../../core/caller.ts";
import { instanceOf, nameOf } from "../../../core/caller.ts";
import type { AnyDraft } from "../draft.ts";
import { factsForGate, haveChanged, renewRequests } from "../flow/freshness.ts";
import { hasSeen } from "../fold.ts";
import { findStep, gatesOpenTo, isTask, pendingRequests, standingApprovals } from "../queries.ts";
import type { Ledger, Request } from "../state.ts";

export interface PassGate {
  gates: string[];
  /** A digest of the exact action. */
  action: string;
  text: string;
  /** The action is a write, whose digest holds all that it will do. Any other depends on the files as they are. */
  isWrite?: boolean;
  call: string;
  /** The step that waits while the human decides. */
  step?: string;
  /** The host will put the question to a person itself. */
  dialog: boolean;
}

export function askerOf(caller: Caller): string | undefined {
  return caller.kind === "agent" ? `${caller.conversation} ${instanceOf(caller) ?? "main"}` : undefined;
}

function requestsFor(state: Ledger, role: string, action: string): Request[] {
  return state.requests.filter(({ gate }) => gate?.role === role && gate.action === action);
}

/** The request that `passGate` left waiting, or nothing if the action may go ahead. */
export function gateRequest(state: Ledger, role: string, command: PassGate): Request | undefined {
  const requests = requestsFor(state, role, command.action);
  if (hasSeen(state, "step.granted", command.call) || requests.some(({ usedBy }) => usedBy === command.call)) {
    return undefined;
  }
  const isOpen = command.gates.every((name) => gatesOpenTo(state, role).includes(name));
  return isOpen ? undefined : requests.findLast(({ status }) => status === "pending");
}

function useGrants(draft: AnyDraft, { gates, call, text }: PassGate): boolean {
  const steps = isTask(draft.state) ? draft.state.steps : [];
  const granting = gates.flatMap(
    (gate) => steps.find(({ grant, grantedOn }) => grant === gate && !haveChanged(draft, grantedOn)) ?? [],
  );
  if (granting.length < gates.length) return false;
  for (const { id } of granting) draft.emit({ type: "step.granted", step: id, call, text });
  return true;
}

export function passGate(draft: AnyDraft, command: PassGate): void {
  const { state } = draft;
  const { gates, action, text, call, dialog } = command;
  const role = nameOf(draft.world.caller);
  renewRequests(draft);
  const requests = requestsFor(state, role, action);
  if (hasSeen(state, "step.granted", call) || requests.some(({ usedBy }) => usedBy === call)) return;
  const approval = requests.find(({ status, usedBy }) => status === "approved" && usedBy === undefined);
  if (approval) {
    draft.emit({ type: "request.used", id: approval.id, call });
    return;
  }
  const closed = gates.filter((name) => !gatesOpenTo(state, role).includes(name));
  const standing = standingApprovals(state, role).filter(({ gate }) =>
    gate?.names.some((name) => gates.includes(name)),
  );
  if (useGrants(draft, { ...command, gates: closed })) {
    for (const { id } of standing) draft.emit({ type: "request.used", id, call });
    return;
  }

  const waiting = requests.find(
    (request) => request.status === "pending" && request.dialog === (dialog ? call : undefined),
  );
  const id = waiting?.id ?? draft.world.newId("A");
  const step = isTask(state) ? findStep(state, command.step) : undefined;
  if (!waiting) {
    const facts = command.isWrite ? {} : factsForGate(draft, draft.world.worktree);
    const gate = { names: gates, role, action, asker: dialog ? askerOf(draft.world.caller) : undefined };
    draft.emit({
      type: "request.opened",
      request: { id, kind: "gate", text, gate, ...facts, step: step?.id, dialog: dialog ? call : undefined },
    });
  }
  if (step && !dialog && step.phase !== "blocked") draft.emit({ type: "step.parked", step: step.id, on: id });
}

/** The call ran, so the person said yes. */
export function acceptDialog(draft: AnyDraft, { call }: { call: string }): void {
  const request = draft.state.requests.find(({ dialog, usedBy }) => dialog === call && usedBy === undefined);
  if (!request) return;
  draft.emit({ type: "request.closed", id: request.id, status: "approved", channel: "dialog" });
  draft.emit({ type: "request.used", id: request.id, call });
}

/** Hosts report no event for a "no": it shows in that the turn ended and the call never ran. */
export function declineDialogs(draft: AnyDraft, { calls }: { calls: string[] }): void {
  const { state } = draft;
  for (const { id, dialog } of pendingRequests(state)) {
    if (dialog === undefined || !calls.includes(dialog)) continue;
    draft.emit({ type: "request.closed", id, status: "rejected", channel: "dialog" });
    const unrun = isTask(state) ? state.steps.find(({ owner }) => owner === dialog) : undefined;
    if (unrun) draft.emit({ type: "step.released", step: unrun.id, interrupted: false });
  }
}
