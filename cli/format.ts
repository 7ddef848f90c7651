import { cautionsAbout, cautionsAboutTools } from "../canary/cautions.ts";
import { formatDiagnostic } from "../compiler/diagnostics/report.ts";
import { factsOfRole } from "../compiler/explain-role.ts";
import { describeSandbox } from "../compiler/explain-sandbox.ts";
import type { Ir, Role } from "../compiler/ir.ts";
import type { BuiltRole } from "../compiler/target.ts";
import type { Diagnostic, Explanation, Requirement, TargetHealth, TargetReceipt } from "../index.ts";
import type { Result } from "../runtime-shim/cli/terminal.ts";
import { switchesOff } from "../targets/shared/settings.ts";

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

function describeUnproven({ target, unproven }: Explanation["targets"][number]): string[] {
  return unproven ? [`  Never tried on the real ${target}, only on its documented payloads: ${unproven}.`] : [];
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
    ...targets.flatMap((each) => [`${each.target} runs as ${each.mode}: ${each.reason}.`, ...describeUnproven(each)]),
    ...targets.flatMap(describeSandbox),
  ];
}

export function describeRole(ir: Ir, role: Role, built: Record<string, BuiltRole>): string[] {
  const facts = factsOfRole(ir, role, Object.keys(built), built);
  return [
    `${role.name}${role.title ? ` (${role.title})` : ""}: ${role.description}`,
    ...Object.entries(facts).map(([label, text]) => `  ${label.padEnd(10)}  ${text}`),
  ];
}

export function describeSteps(requirements: Requirement[]): string[] {
  return requirements.flatMap(({ met, problem, fix }) =>
    met ? [] : `  ${met === null ? "Check" : "To do"}: ${problem} ${fix}`,
  );
}

export function summarizeEnforcement({ targets, rules }: Explanation, steps: Record<string, Requirement[]>): string[] {
  return targets.flatMap((each) => {
    const { target, mode } = each;
    const left = rules.filter(({ enforcedBy }) => enforcedBy[target] === "prompt").length;
    const enforced =
      left > 0
        ? `${left} of ${rules.length} rules are left to the prompt (see \`rolepack explain\`)`
        : `all ${rules.length} rules are enforced`;
    const verdict = steps[target]?.some(switchesOff) ? "the project's settings switch enforcement OFF" : enforced;
    return [`${target} (${mode}): ${verdict}.`, ...describeUnproven(each), ...describeSteps(steps[target] ?? [])];
  });
}

function toCheck(caution: string): string {
  return `  Check: ${caution}`;
}

export function describeReceipt({
  target,
  status,
  hostVersion,
  reason,
  checks,
  structural = [],
  modes = [],
  untriedModes = [],
  unknownTools,
}: TargetReceipt): string[] {
  const mark = (passed: boolean | null): string => (passed === null ? "n/a " : passed ? "pass" : "FAIL");
  return [
    `${target}${hostVersion ? ` ${hostVersion}` : ""}: ${status}${reason ? ` (${reason})` : ""}`,
    ...checks.map(({ id, passed }) => `  ${mark(passed)}  ${id}`),
    ...structural.map(({ id, passed }) => `  ${mark(passed)}  ${id} (the hook alone, on a documented payload)`),
    ...(modes.length > 0 ? [`  The host's tools were compared with rolepack's table in: ${modes.join(", ")}.`] : []),
    ...untriedModes.map(
      (mode) => `  Check: the host did not run in the mode ${mode} here, so its tools were not compared.`,
    ),
    ...cautionsAboutTools(unknownTools).map(toCheck),
  ];
}

export function describeHealth(health: TargetHealth): string[] {
  const { target, enforcement, requirements, receipt, byPlugin } = health;
  const verdict = {
    on: "enforcement is on",
    off: "enforcement is OFF",
    unknown: "nothing is wrong that can be seen from here",
    absent: "the host is not on PATH",
  }[enforcement];
  return [
    `${target}${byPlugin ? `, with the plugin ${byPlugin}` : ""}: ${verdict}.`,
    ...describeSteps(requirements),
    ...cautionsAbout(health).map(toCheck),
    `  Receipt: ${receipt.status}${receipt.reason ? ` (${receipt.reason})` : ""}.`,
  ];
}
