import type { AnyDraft, Draft } from "../draft.ts";
import { isTask } from "../queries.ts";
import type { Decision, Memory, Risk } from "../records.ts";
import { requireOpen } from "./access.ts";

export function writeMemory(draft: AnyDraft, { tier, text, task, category }: Omit<Memory, "at" | "by">): void {
  if (isTask(draft.state)) requireOpen(draft as Draft);
  const isKnown = (memory: Memory): boolean =>
    memory.tier === tier && memory.text === text && memory.task === task && memory.category === category;
  if (draft.state.memories.some(isKnown)) return;
  draft.emit({ type: "memory.written", memory: { ...draft.stamp, tier, text, task, category } });
}

export interface Records {
  decisions: Decision[];
  risks: Risk[];
  memories: Memory[];
}

/** Takes in records from another machine. One that is already here gains only the updates it lacks. */
export function restoreRecords(draft: AnyDraft, { decisions, risks, memories }: Records): void {
  const lacking = <T>(known: T[], all: T[]): T[] => {
    const seen = new Set(known.map((each) => JSON.stringify(each)));
    return all.filter((each) => !seen.has(JSON.stringify(each)));
  };
  for (const decision of decisions) {
    const known = draft.state.decisions.find(({ id }) => id === decision.id);
    if (!known) draft.emit({ type: "decision.recorded", decision });
    for (const update of known ? lacking(known.updates, decision.updates) : []) {
      draft.emit({ type: "decision.updated", id: decision.id, update });
    }
  }
  for (const risk of risks) {
    const known = draft.state.risks.find(({ id }) => id === risk.id);
    if (!known) draft.emit({ type: "risk.recorded", risk });
    for (const update of known ? lacking(known.updates, risk.updates) : []) {
      draft.emit({ type: "risk.updated", id: risk.id, update });
    }
  }
  for (const memory of lacking(draft.state.memories, memories)) draft.emit({ type: "memory.written", memory });
}
