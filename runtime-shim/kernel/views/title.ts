import type { JsonObject } from "../../../core/json.ts";
import type { Workflow } from "../../../core/policy.ts";
import { redact } from "../../../core/redact.ts";

export const TITLE_CHARS = 120;

function wordsOf(value: unknown): string[] {
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(wordsOf) : [String(value).trim()];
}

function shortened(text: string): string {
  return [...(redact(text).split(/\r?\n/, 1)[0] as string)].slice(0, TITLE_CHARS).join("").trimEnd();
}

/** Names a task that was given no title. A phrase in its input can stand alone, and a bare value such as `1.2` cannot. */
export function titleFor({ description, input: fields }: Workflow, input: JsonObject): string {
  const values = Object.keys(fields).flatMap((name) => (input[name] === undefined ? [] : [input[name]]));
  const phrase = values.find((value) => typeof value === "string" && /\S\s+\S|\p{Script=Han}/u.test(value));
  if (typeof phrase === "string") return shortened(phrase.trim());
  const words = values.flatMap(wordsOf).filter(Boolean).join(", ");
  return words ? `${description.replace(/\.$/, "")}: ${shortened(words)}` : description;
}
