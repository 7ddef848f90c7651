/** The kernel words its messages for agents. These functions word them for a person at the page. */
import { type Diagnostic, formatDiagnostic } from "../compiler/diagnostics/report.ts";
import type { Refusal } from "../core/refusal.ts";
import { OPERATION_NAMES } from "../runtime-shim/operations/table.ts";

const OPERATION = `(?:${OPERATION_NAMES.join("|")})`;
const OPERATION_HINT = new RegExp(` \\(${OPERATION}[^)]*\\)`, "g");
/** Advice that names an operation, one of its arguments or a request's id is of no use on the page. */
const FOR_AGENTS = new RegExp(`\\b${OPERATION}\\b|\\bthe user\\b|\`|\\b[AR]\\d{3}|nothing else waits`);

export function withoutHints(text: string): string {
  return text.replace(OPERATION_HINT, "");
}

export function forPerson({ code, problem, next }: Refusal): string {
  if (code === "task-closed") return `${problem.replace(/\.$/, "")}, so nothing was changed.`;
  const advice = next.replace(/^ask the user to /, "").replace(" in their own terminal", "");
  const said = withoutHints(problem).trim();
  return FOR_AGENTS.test(advice.replace(/`rolepack [^`]*`/g, ""))
    ? said
    : `${said} ${advice.charAt(0).toUpperCase()}${advice.slice(1)}`.trim();
}

export function errorsIn(diagnostics: Diagnostic[]): string[] {
  return diagnostics.filter(({ severity }) => severity === "error").map(formatDiagnostic);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function stateInWords(state: string): string {
  return state.replaceAll("_", " ");
}
