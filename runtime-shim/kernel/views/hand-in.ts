/** The line with which a report hands its step in. Every agent ends with a report, so this saves the turn for a call. */
import type { Verdict } from "../state.ts";

export interface HandIn {
  step: string;
  summary: string;
  verdict?: Verdict;
}

const LINE = /^hand[ -]in\s+([^\s:：]+)\s*[:：]\s*(?:done|(approve|reject)(?:e?d)?)[.。]?$/i;

export function handInLine(step: string, outcome: Verdict | "done"): string {
  return `Hand in ${step}: ${outcome}`;
}

/** Only the very last line counts, so that a line which the report merely quotes or weighs decides nothing. */
export function handInOf(report = ""): HandIn | undefined {
  const lines = report.trimEnd().split("\n");
  // Models like to set such a line in bold or as code.
  const [, step, verdict] = LINE.exec((lines.pop() as string).replace(/[*`]/g, "").trim()) ?? [];
  return step ? { step, summary: lines.join("\n"), verdict: verdict?.toLowerCase() as Verdict | undefined } : undefined;
}
