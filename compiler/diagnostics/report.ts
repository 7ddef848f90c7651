import { closest, distance } from "fastest-levenshtein";
import { type DiagnosticCode, MESSAGES, type ParametersOf, type Severity } from "./messages.ts";

export interface Position {
  /** The path from the project's root, with forward slashes. */
  file: string;
  line: number;
  column: number;
  /** The lines around it, with a mark under the column. */
  frame?: string;
}

export interface Diagnostic extends Position {
  code: DiagnosticCode;
  severity: Severity;
  message: string;
  fix: string;
  /** A repair that is safe to make unasked: `from`, which stands at this place, becomes `to`. */
  repair?: { from: string; to: string };
}

/** A place in a file, or a file as a whole. */
export type Where = string | { file?: string; position(): Position };

/** More errors of one kind in one file tell the reader nothing new, and each takes time to locate. */
const ERRORS_ALIKE = 200;

export class Report {
  private readonly found = new Map<string, Diagnostic>();
  private readonly counts = new Map<string, number>();

  /** Lint rules that the config switches off. */
  silenced: string[] = [];

  add<Code extends DiagnosticCode>(
    code: Code,
    where: Where,
    parameters: ParametersOf<Code>,
    repair?: Diagnostic["repair"],
  ): void {
    if (this.silenced.includes(code)) return;
    const { severity, message, fix } = MESSAGES[code];
    if (severity === "error" && typeof where !== "string" && where.file !== undefined) {
      const kind = `${code} ${where.file}`;
      const count = this.counts.get(kind) ?? 0;
      if (count >= ERRORS_ALIKE) return;
      this.counts.set(kind, count + 1);
    }
    const fill = (text: string): string =>
      text.replace(/\{(\w+)\}/g, (_whole, name: string) => String((parameters as Record<string, unknown>)[name]));
    const position = typeof where === "string" ? { file: where, line: 1, column: 1 } : where.position();
    const diagnostic = {
      code,
      severity,
      message: fill(message),
      fix: fill(fix),
      ...position,
      ...(repair && { repair }),
    };
    this.found.set(JSON.stringify(diagnostic), diagnostic);
  }

  include(other: Report): void {
    for (const [key, diagnostic] of other.found) this.found.set(key, diagnostic);
  }

  get diagnostics(): Diagnostic[] {
    const byFile = (a: Diagnostic, b: Diagnostic): number => (a.file < b.file ? -1 : Number(a.file > b.file));
    return [...this.found.values()].sort((a, b) => byFile(a, b) || a.line - b.line || a.column - b.column);
  }

  get failed(): boolean {
    return hasErrors([...this.found.values()]);
  }
}

export function hasErrors(diagnostics: Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function nearest(name: string, known: string[]): string | undefined {
  const lowered = known.map((each) => each.toLowerCase());
  const best = closest(name.toLowerCase(), lowered);
  return best !== undefined && distance(name.toLowerCase(), best) <= Math.max(2, name.length / 3)
    ? known[lowered.indexOf(best)]
    : undefined;
}

/** The fix for a name that is not among the known ones. */
export function suggest(name: string, known: string[], otherwise = "Declare it first."): string {
  const best = nearest(name, known);
  if (best !== undefined) return `Did you mean \`${best}\`?`;
  return known.length > 0
    ? `Use one of: ${known.slice(0, 20).join(", ")}${known.length > 20 ? ", …" : "."}`
    : otherwise;
}

export function formatDiagnostic({ file, line, column, severity, code, message, frame, fix }: Diagnostic): string {
  return [`${file}:${line}:${column} ${severity} ${code}: ${message}`, frame, `  fix: ${fix}`]
    .filter(Boolean)
    .join("\n");
}
