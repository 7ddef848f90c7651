import { refuse } from "../../../core/refusal.ts";
import type { AnyDraft, Draft } from "../draft.ts";
import { currentDecision, type Decision, type DecisionUpdate } from "../records.ts";
import { requireOpen } from "./access.ts";

export type RecordDecision = Pick<Decision, "title" | "options" | "chosen" | "reason"> & { assumptions?: string[] };
export type UpdateDecision = Omit<DecisionUpdate, "at" | "by"> & { decision: string };

export function recordDecision(
  draft: Draft,
  { title, options, chosen, reason, assumptions = [] }: RecordDecision,
): void {
  requireOpen(draft);
  if (!options.includes(chosen)) {
    refuse("input-invalid", `"${chosen}" is not among the options.`, `choose one of: ${JSON.stringify(options)}.`);
  }
  const origin = { id: draft.world.newId("D"), task: draft.state.id, ...draft.stamp };
  draft.emit({
    type: "decision.recorded",
    decision: { ...origin, title, options, chosen, reason, assumptions, updates: [] },
  });
}

/** This is allowed after the task has closed too, which is when outcomes become known. */
export function updateDecision(draft: AnyDraft, command: UpdateDecision): void {
  const { decision: id, assumption, status, evidence, outcome, lessons } = command;
  const decision = draft.state.decisions.find((each) => each.id === id);
  if (!decision)
    refuse("record-unknown", `There is no decision ${id} here.`, "give the id that it got when it was recorded.");
  if ((assumption === undefined) !== (status === undefined) || !(status || outcome || lessons)) {
    refuse(
      "input-invalid",
      "There is nothing whole to record.",
      "give `assumption` with `status`, or `outcome`, or `lessons`.",
    );
  }
  if (assumption !== undefined && assumption > decision.assumptions.length) {
    refuse("record-unknown", `${id} has ${decision.assumptions.length} assumptions.`, "count them from 1.");
  }
  const known = currentDecision(decision).outcome;
  if (outcome && known) refuse("record-final", `${id} already has the outcome "${known}".`, "add `lessons` instead.");
  draft.emit({
    type: "decision.updated",
    id,
    update: { ...draft.stamp, assumption, status, evidence, outcome, lessons },
  });
}
