import { refuse } from "../../../core/refusal.ts";
import type { AnyDraft } from "../draft.ts";
import type { ProposedChange } from "../state.ts";
import { requireHuman } from "./access.ts";

export function proposeChange(draft: AnyDraft, { text, change }: { text: string; change: ProposedChange }): void {
  const isKnown = draft.state.requests.some(({ change: other, status }) =>
    change.lesson === undefined
      ? status === "pending" && JSON.stringify(other) === JSON.stringify(change)
      : other?.lesson === change.lesson,
  );
  if (!isKnown)
    draft.emit({ type: "request.opened", request: { id: draft.world.newId("A"), kind: "change", text, change } });
}

export function noteApplied(draft: AnyDraft, { id }: { id: string }): void {
  requireHuman(draft, "apply a change");
  const request = draft.state.requests.find((each) => each.id === id);
  if (request?.status !== "approved" || request.usedBy)
    refuse("change-unapproved", `${id} is not waiting to be applied.`, "see `rolepack change list`.");
  draft.emit({ type: "request.used", id, call: "applied" });
}
