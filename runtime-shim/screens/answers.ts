/** Reads a role's answers to the screens' questions. A yes counts only with a quotation that is really in the text. */
import type { Json } from "../../core/json.ts";
import { refuse } from "../../core/refusal.ts";
import { normalised } from "./signals.ts";

const NO = /^(?:|no|none|null|false|否|不|不是|无|没有)$/;
const YES = /^(?:yes|true|是|是的|有)$/;
const ELLIPSIS = /\[\.{3}\]|\.{3,}/;

/** Drops what people and models change when they quote: spacing, quotation marks and the closing full stop. */
function comparable(text: string): string {
  return normalised(text)
    .replace(/["'“”„«»「」『』]/g, "")
    .replace(/\s+/g, " ")
    .replace(/^[ .。!]+|[ .。!]+$/g, "");
}

/** The parts of a quotation with `…` must stand in the text in their order. */
function isQuotedFrom(quotation: string, text: string): boolean {
  const whole = comparable(text);
  let from = 0;
  return quotation.split(ELLIPSIS).every((part) => {
    const at = whole.indexOf(part.trim(), from);
    from = at + part.trim().length;
    return at >= 0;
  });
}

/** Returns the quotation, or undefined for a no. */
export function quotationIn(id: string, answer: Json, text: string): string | undefined {
  const said = typeof answer === "string" ? comparable(answer) : String(answer);
  if (answer === null || answer === false || (typeof answer === "string" && NO.test(said))) return undefined;
  if (typeof answer === "string" && !YES.test(said) && isQuotedFrom(said, text)) return answer.trim();
  return refuse(
    "input-invalid",
    `The answer to ${id} is not a quotation from the text.`,
    'for a yes, copy the words that show it exactly. For a no, give "no".',
  );
}
