/** What a team writes down. Each record only ever gains updates. */

interface Stamp {
  at: number;
  by: string;
}

export interface DecisionUpdate extends Stamp {
  /** Counted from 1. */
  assumption?: number;
  status?: "confirmed" | "refuted" | "partial";
  evidence?: string;
  outcome?: "success" | "failure" | "partial";
  lessons?: string[];
}

/** In an export, `taskKey` tells a record's task from a teammate's of the same id. */
export interface OfTask {
  task?: string;
  taskKey?: string;
}

export interface Decision extends Stamp, OfTask {
  id: string;
  task: string;
  title: string;
  options: string[];
  chosen: string;
  reason: string;
  assumptions: string[];
  updates: DecisionUpdate[];
}

export interface RiskFacts {
  probability: number;
  impact: number;
  status: "open" | "occurred" | "mitigated" | "closed";
  mitigation?: string;
  actualImpact?: number;
  accepted?: boolean;
}

export type RiskUpdate = Stamp & Partial<RiskFacts>;

export interface Risk extends Stamp, OfTask, RiskFacts {
  id: string;
  task: string;
  title: string;
  updates: RiskUpdate[];
}

export interface Memory extends Stamp, OfTask {
  tier: "note" | "summary" | "long";
  text: string;
  category?: string;
}

export interface Message extends Stamp {
  id: string;
  to: string;
  text: string;
  blocking: boolean;
  replyTo?: string;
  read?: boolean;
  replied?: boolean;
}

export type CurrentRisk = Risk & { level: number };

export function riskLevel(probability: number, impact: number): number {
  return 1 + [4, 9, 12, 20].filter((ceiling) => probability * impact > ceiling).length;
}

export function currentRisk(risk: Risk): CurrentRisk {
  const latest: Risk = Object.assign({}, risk, ...risk.updates, { at: risk.at, by: risk.by });
  return { ...latest, level: riskLevel(latest.probability, latest.impact) };
}

export function isLive(risk: Pick<RiskFacts, "status">): boolean {
  return risk.status === "open" || risk.status === "occurred";
}

export interface CurrentDecision extends Omit<Decision, "assumptions"> {
  assumptions: { text: string; status: NonNullable<DecisionUpdate["status"]> | "unverified" }[];
  needsReview: boolean;
  outcome?: DecisionUpdate["outcome"];
  lessons: string[];
}

export function currentDecision(decision: Decision): CurrentDecision {
  const { updates } = decision;
  const assumptions = decision.assumptions.map((text, index) => ({
    text,
    status: updates.findLast((update) => update.assumption === index + 1)?.status ?? ("unverified" as const),
  }));
  return {
    ...decision,
    assumptions,
    needsReview: assumptions.some(({ status }) => status === "refuted"),
    outcome: updates.find((update) => update.outcome)?.outcome,
    lessons: updates.flatMap((update) => update.lessons ?? []),
  };
}
