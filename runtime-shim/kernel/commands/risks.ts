import { refuse } from "../../../core/refusal.ts";
import type { AnyDraft, Draft } from "../draft.ts";
import { isOpen, isTask } from "../queries.ts";
import { type CurrentRisk, currentRisk, isLive, type Risk, type RiskFacts, riskLevel } from "../records.ts";
import { requireHuman, requireOpen } from "./access.ts";

export type RecordRisk = Pick<Risk, "title" | "probability" | "impact" | "mitigation">;
export type UpdateRisk = Partial<Omit<RiskFacts, "accepted">> & { risk: string };

function riskNow(draft: AnyDraft, id: string): CurrentRisk {
  const risk = draft.state.risks.find((each) => each.id === id);
  return risk
    ? currentRisk(risk)
    : refuse("record-unknown", `There is no risk ${id} here.`, "give the id that it got when it was recorded.");
}

/**
 * A level 4 risk waits for a human, at first under its own id. When its facts change the request gets a new id, so
 * that an answer to the old question cannot accept the new risk.
 */
function keepRequest(draft: AnyDraft, id: string): void {
  if (!isTask(draft.state) || !isOpen(draft.state)) return;
  const risk = riskNow(draft, id);
  const isNeeded = risk.level === 4 && isLive(risk) && !risk.accepted;
  const facts = `probability ${risk.probability}, impact ${risk.impact}, ${risk.status}; mitigation: ${risk.mitigation ?? "none"}`;
  const text = `Accept this level 4 risk? ${id}: ${risk.title} (${facts})`;
  const last = draft.state.requests.findLast((request) => (request.risk ?? request.id) === id);
  const isStanding = last?.status === "pending" || last?.status === "rejected";
  if (isNeeded && isStanding && last.text === text) return;
  const wasUnanswered = last?.status === "pending" || last?.status === "void";
  if (last?.status === "pending") draft.emit({ type: "request.closed", id: last.id, status: "void" });
  if (!isNeeded) return;
  const names = wasUnanswered ? { id: draft.world.newId("A"), risk: id } : { id };
  draft.emit({ type: "request.opened", request: { ...names, kind: "risk", text } });
}

export function recordRisk(draft: Draft, { title, probability, impact, mitigation }: RecordRisk): void {
  requireOpen(draft);
  const origin = { id: draft.world.newId("R"), task: draft.state.id, ...draft.stamp };
  const facts = { probability, impact, status: "open" as const, ...(mitigation && { mitigation }) };
  draft.emit({ type: "risk.recorded", risk: { ...origin, title, ...facts, updates: [] } });
  keepRequest(draft, origin.id);
}

export function updateRisk(draft: AnyDraft, command: UpdateRisk): void {
  const { risk: id, probability, impact, status, mitigation, actualImpact } = command;
  const given = Object.entries({ probability, impact, status, mitigation, actualImpact });
  const changes: Partial<RiskFacts> = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  const before = riskNow(draft, id);
  const after = { ...before, ...changes };
  if (Object.keys(changes).length === 0)
    refuse("input-invalid", "There is nothing to record.", "give a field to change.");
  if (after.probability < before.probability || after.impact < before.impact)
    requireHuman(draft, "lower a risk's score");
  // Closing a risk lifts its gate just as lowering it would.
  const level = riskLevel(after.probability, after.impact);
  if (
    !isLive(after) &&
    (level >= 4 || (level === 3 && !after.mitigation)) &&
    (isLive(before) || level > before.level)
  ) {
    requireHuman(draft, `close a level ${level} risk${level === 3 ? " that has no mitigation" : ""}`);
  }
  const isWorse = after.probability * after.impact > before.probability * before.impact;
  if (before.accepted && (isWorse || (before.mitigation && after.mitigation !== before.mitigation)))
    changes.accepted = false;
  draft.emit({ type: "risk.updated", id, update: { ...draft.stamp, ...changes } });
  keepRequest(draft, id);
}
