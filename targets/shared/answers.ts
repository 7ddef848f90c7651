/** What the adapters of several hosts share, most of it because they follow Claude Code's hook protocol. */
import { join } from "node:path";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { type CommandAnswer, type Outcome, readText, wordRefusal } from "../../runtime-shim/adapter-api.ts";

export function preToolUse(fields: object): CommandAnswer {
  return { output: { hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } } };
}

export function denial(message: string): CommandAnswer {
  return { ...preToolUse({ permissionDecision: "deny", permissionDecisionReason: message }), error: message };
}

export function blocking(reason: string): CommandAnswer {
  return { output: { decision: "block", reason } };
}

/** The answer to an event that is not a tool call. */
export function observation(outcome: Outcome, hookEventName: string): CommandAnswer {
  if (outcome.kind === "tell")
    return { output: { hookSpecificOutput: { hookEventName, additionalContext: outcome.text } } };
  if (outcome.kind === "fault") return { output: { systemMessage: wordRefusal(outcome.refusal) } };
  return outcome.kind === "hold" ? blocking(outcome.reason) : {};
}

/** Whether the host's own hook is in place, so that one which it borrows from another host need not judge too. */
export function hasOwnHook(root: string, file: string): boolean {
  return readText(join(root, file))?.includes(`${ROLEPACK_DIR}/shim.cjs`) ?? false;
}

/** All the text in a result whose fields the host does not document. It may be JSON inside a string. */
export function printedIn(result: unknown): string {
  if (result !== null && typeof result === "object")
    return Object.values(result).map(printedIn).filter(Boolean).join("\n");
  if (typeof result !== "string") return "";
  try {
    return result.startsWith("{") ? printedIn(JSON.parse(result)) : result;
  } catch {
    return result;
  }
}

/** The number that a pattern's first group finds in a text. */
export function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}
