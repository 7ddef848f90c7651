import type { JsonObject } from "../../core/json.ts";
import type { Policy, Screen } from "../../core/policy.ts";
import { messageOf, refuse } from "../../core/refusal.ts";
import { evaluateCel } from "../kernel/cel.lazy.ts";
import { findSignals } from "./signals.ts";

export interface Screening {
  verdict: "clear" | "caution" | "hold" | "stop";
  findings: (Pick<Screen, "severity" | "owner" | "advice"> & { id: string; signals: string[] })[];
}

const VERDICTS: Record<number, Screening["verdict"]> = { 3: "caution", 4: "hold", 5: "stop" };

function isMet(id: string, when: string, facts: JsonObject): boolean {
  try {
    return evaluateCel(when, { facts }) === true;
  } catch (error) {
    // A fact that was not given is no finding. One of the wrong kind must not pass for that.
    if (/^No such key/.test(messageOf(error))) return false;
    return refuse(
      "input-invalid",
      `The screen ${id} cannot use these facts: ${messageOf(error).split("\n")[0]}.`,
      "correct `facts`.",
    );
  }
}

/** The highest severity decides. */
export function screenText({ screens }: Pick<Policy, "screens">, text: string, facts: JsonObject = {}): Screening {
  if (Object.keys(screens).length === 0)
    refuse("input-invalid", "The pack has no screens, so it cannot call any text clear.", "judge the text yourself.");
  const findings = Object.entries(screens).flatMap(([id, { signals: wanted, when, severity, owner, advice }]) => {
    const signals = [...findSignals(wanted, text), ...(when && isMet(id, when, facts) ? [when] : [])];
    return signals.length > 0 ? { id, severity, owner, advice, signals } : [];
  });
  findings.sort((a, b) => b.severity - a.severity);
  return { verdict: VERDICTS[findings[0]?.severity ?? 0] ?? "clear", findings };
}

export function describeScreening({ verdict, findings }: Screening): string[] {
  return [
    `Verdict: ${verdict}.${verdict === "clear" ? " No listed phrase was found, which does not make the text harmless." : ""}`,
    ...findings.map(
      ({ id, severity, owner, advice, signals }) =>
        `  ${id} (severity ${severity}${owner ? `, for ${owner}` : ""}) on ${JSON.stringify(signals)}: ${advice}`,
    ),
  ];
}
