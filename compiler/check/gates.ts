/** No rule that can never match, and no example that does not hold. */
import type { GateRule } from "../../core/gates.ts";
import { flattenSteps } from "../../core/policy.ts";
import { isExclusion, matchesWildcard } from "../../core/wildcards.ts";
import { actionToTry, flawOfPattern, rulesStop } from "../../runtime-shim/index.ts";
import type { Report } from "../diagnostics/report.ts";
import type { Ir } from "../ir.ts";
import type { WrittenRule } from "../lower/gates.ts";
import type { Scope } from "../lower/scope.ts";
import type { RawExample } from "../schema/gate.ts";

function checkExamples({ name, rules, examples = {}, ref }: WrittenRule, root: string, ir: Ir, report: Report): void {
  for (const key of ["stops", "passes"] as const) {
    for (const [index, example] of [examples[key] ?? []].flat().entries()) {
      const given: Exclude<RawExample, string> = typeof example === "string" ? { command: example } : example;
      const where = ref.at("examples", key, index);
      const action = actionToTry(given);
      const stops = typeof action === "string" ? action : rulesStop(root, ir.governance.programs, rules, action);
      if (typeof stops === "string") report.add("example-invalid", where, { problem: stops });
      else if (stops !== (key === "stops"))
        report.add("example-failed", where, {
          name,
          example: Object.values(given).join(""),
          does: stops ? "stops" : "does not stop",
        });
    }
  }
}

function isSwallowed(entry: string, list: string[]): boolean {
  // A star in the exception covers a star in the entry, but one star does not cover a slash in a path.
  const covers = (exception: string): boolean =>
    exception === entry ||
    (/^[^*]*\*\*$|^\*$/.test(exception) &&
      matchesWildcard(exception, entry) &&
      (exception !== "*" || !entry.includes("/")));
  return list.some((other) => isExclusion(other) && covers(other.slice(1)));
}

function checkEntries({ rule, ref }: WrittenRule, { governance, checks }: Ir, report: Report): void {
  const unmatchable = (key: keyof GateRule, entry: string, problem: string): void =>
    report.add("rule-unmatchable", ref.at(key).find(entry), { entry, problem });
  for (const pattern of rule.commands ?? []) {
    const flaw = flawOfPattern(pattern, rule.except ?? [], governance.programs);
    if (flaw) unmatchable("commands", pattern, flaw);
  }
  for (const key of ["reads", "writes", "web", "tools"] as const) {
    const list = rule[key] ?? [];
    for (const entry of list.filter((each) => !isExclusion(each) && isSwallowed(each, list)))
      unmatchable(key, entry, "an exception takes all of it out again");
  }
  for (const key of ["reads", "writes"] as const) {
    for (const entry of rule[key]?.filter((each) => /^!?\^|\$$/.test(each)) ?? [])
      unmatchable(key, entry, "an entry is a glob, and not a regular expression");
  }
  for (const entry of rule.tools?.filter((each) => /^mcp:rolepack(?:\/|$)/.test(each)) ?? [])
    unmatchable("tools", entry, "rolepack's own operations pass no gate");
  if (rule.when?.includes("tree.checked") && Object.keys(checks).length === 0)
    report.add("gate-without-checks", ref.at("when"), {});
  if (rule.when !== undefined && /^(?:false|!true)$|^[\d\s=!<>]+$/.test(rule.when))
    unmatchable("when", rule.when, "the condition asks about neither `task` nor `tree`");
}

export function checkGates(root: string, ir: Ir, written: WrittenRule[], scope: Scope): void {
  const { report } = scope;
  const { gates, programs } = ir.governance;
  const isSound = !report.failed;
  for (const each of written) {
    checkEntries(each, ir, report);
    if (isSound) checkExamples(each, root, ir, report);
  }
  for (const role of ir.roles) {
    for (const entry of role.commands?.filter(isExclusion) ?? []) {
      const problem = flawOfPattern(entry.slice(1), [], programs);
      if (problem) report.add("rule-unmatchable", scope.refOf(role).at("commands").find(entry), { entry, problem });
    }
  }
  for (const step of ir.workflows.flatMap(({ steps }) => flattenSteps(steps))) {
    const name = step.kind === "approval" ? step.grants : undefined;
    if (name !== undefined && gates[name]?.decision === "deny")
      report.add("grant-denied", scope.refOf(step).at("grants"), { name });
  }
}
