import { type Diagnostic, type Explanation, formatDiagnostic, type TargetReceipt } from "../index.ts";
import type { Result } from "../runtime-shim/cli/terminal.ts";

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `lines` are printed only if there is no error. */
export function withDiagnostics(diagnostics: Diagnostic[], lines: string[], data?: object): Result {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const [first] = errors;
  const text = [
    ...diagnostics.map((diagnostic) => `${formatDiagnostic(diagnostic)}\n`),
    ...(first ? [`${plural(errors.length, "error")}.`] : lines),
  ].join("\n");
  const error = first && { code: first.code, message: `${first.file}:${first.line}: ${first.message}` };
  return { text, error, data: { diagnostics, ...data } };
}

export function describeExplanation({ targets, rules }: Explanation): string[] {
  const row = (cells: string[], rule: string): string =>
    [
      ...cells.map((cell, index) => cell.padEnd(Math.max("prompt".length, targets[index]?.target.length ?? 0))),
      rule,
    ].join("  ");
  return [
    row(
      targets.map(({ target }) => target),
      "rule",
    ),
    ...rules.map(({ rule, enforcedBy }) => row(Object.values(enforcedBy), rule)),
    "",
    "host: the host's own settings. shim: rolepack's hook. prompt: only asked for, not enforced.",
    ...targets.map(({ target, mode, reason }) => `${target} runs as ${mode}: ${reason}.`),
  ];
}

export function summarizeEnforcement({ targets, rules }: Explanation): string[] {
  return targets.flatMap(({ target, mode, setup }) => {
    const left = rules.filter(({ enforcedBy }) => enforcedBy[target] === "prompt").length;
    const enforced =
      left > 0
        ? `${left} of ${rules.length} rules are left to the prompt (see \`rolepack explain\`)`
        : `all ${rules.length} rules are enforced`;
    return [`${target} (${mode}): ${enforced}.`, ...(setup ? [`  ${setup}`] : [])];
  });
}

export function describeReceipt({ target, status, hostVersion, reason, checks }: TargetReceipt): string[] {
  const mark = (passed: boolean | null): string => (passed === null ? "n/a " : passed ? "pass" : "FAIL");
  return [
    `${target}${hostVersion ? ` ${hostVersion}` : ""}: ${status}${reason ? ` (${reason})` : ""}`,
    ...checks.map(({ id, passed }) => `  ${mark(passed)}  ${id}`),
  ];
}
