import { type JsonObject, own } from "../../core/json.ts";
import type { Policy, Screen } from "../../core/policy.ts";
import { messageOf, refuse } from "../../core/refusal.ts";
import { evaluateCel } from "../kernel/cel.lazy.ts";
import { quotationIn } from "./answers.ts";
import { findSignals } from "./signals.ts";

interface Finding extends Pick<Screen, "severity" | "owner" | "advice"> {
  id: string;
  /** The passages that matched, or the caller's quotation. */
  signals: string[];
  /** The finding is the caller's answer to the screen's question. */
  answered?: true;
}

export interface Screening {
  /** `incomplete`: nothing was found so far, but an answer could still change that. */
  verdict: "clear" | "incomplete" | "caution" | "hold" | "stop";
  findings: Finding[];
  /** What the caller has yet to answer. */
  questions: { id: string; question: string }[];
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

/** The highest severity decides. An answer can add a finding, and never takes away one that a phrase made. */
export function screenText(
  { screens }: Pick<Policy, "screens">,
  text: string,
  facts: JsonObject = {},
  answers: JsonObject = {},
): Screening {
  if (Object.keys(screens).length === 0)
    refuse("input-invalid", "The pack has no screens, so it cannot call any text clear.", "judge the text yourself.");
  const stray = Object.keys(answers).find((id) => !own(screens, id)?.question);
  if (stray !== undefined)
    refuse(
      "input-invalid",
      `No screen with a question is named ${JSON.stringify(stray)}.`,
      "answer only the questions that you were given.",
    );

  const findings: Finding[] = [];
  const questions: Screening["questions"] = [];
  for (const [id, { signals: wanted, when, question, severity, owner, advice }] of Object.entries(screens)) {
    const signals = [...findSignals(wanted, text), ...(when && isMet(id, when, facts) ? [when] : [])];
    const answer = own(answers, id);
    const quotation = signals.length === 0 && answer !== undefined ? quotationIn(id, answer, text) : undefined;
    if (signals.length > 0) findings.push({ id, severity, owner, advice, signals });
    else if (quotation) findings.push({ id, severity, owner, advice, signals: [quotation], answered: true });
    else if (question && answer === undefined) questions.push({ id, question });
  }
  findings.sort((a, b) => b.severity - a.severity);
  const mayChange = questions.some(({ id }) => VERDICTS[screens[id]?.severity ?? 0]);
  return { verdict: VERDICTS[findings[0]?.severity ?? 0] ?? (mayChange ? "incomplete" : "clear"), findings, questions };
}

const CAVEATS: Partial<Record<Screening["verdict"], string>> = {
  clear: " No screen found anything serious, which does not make the text harmless.",
  incomplete: " The phrases found nothing serious, but they miss a lot.",
};
const HOW_TO_ANSWER =
  'Answer these from the text, then call screen_text again with the same text and facts, and with `answers`. That maps each name to a quotation which shows a yes, or to "no".';

export function describeScreening({ verdict, findings, questions }: Screening): string[] {
  // No answer can make a stop worse.
  const asked = verdict === "stop" ? [] : questions;
  return [
    `Verdict${asked.length > 0 && verdict !== "incomplete" ? " so far" : ""}: ${verdict}.${CAVEATS[verdict] ?? ""}`,
    ...findings.map(
      ({ id, severity, owner, advice, signals }) =>
        `  ${id} (severity ${severity}${owner ? `, for ${owner}` : ""}) on ${JSON.stringify(signals)}: ${advice}`,
    ),
    ...(asked.length > 0 ? [HOW_TO_ANSWER] : []),
    ...asked.map(({ id, question }) => `  ${id}: ${question}`),
  ];
}
