/** From a host's deny and ask rules to gates. */
import { isExclusion } from "../../core/wildcards.ts";
import { flawOfPattern } from "../../runtime-shim/index.ts";
import { Report } from "../diagnostics/report.ts";
import { toolFor } from "../lower/tools.ts";
import { commandsOf, domainsOf, globsOf } from "../lower/values.ts";
import { type HostRule, RULE_LISTS, type RuleLists } from "./host-settings.ts";

export type GateDraft = RuleLists & { decision: HostRule["decision"]; message: string };

const NOWHERE = { at: (): string => "" };

function isAccepted(key: keyof RuleLists, entry: string): boolean {
  const report = new Report();
  if (key === "tools") return Boolean(toolFor(entry.replace(/^!/, ""))) && !/^mcp:rolepack(?:\/|$)/.test(entry);
  if (key === "web") domainsOf([entry], NOWHERE, report);
  else if (key === "reads" || key === "writes") globsOf([entry], NOWHERE, report, { anywhere: true });
  else if (commandsOf([entry], NOWHERE, report).length !== 1 || isExclusion(entry)) return false;
  return !report.failed;
}

/** Returns the rule as a gate can say it, or undefined. An exception that it cannot say is dropped, so it stops more. */
export function expressible(rule: HostRule): RuleLists | undefined {
  const lists: RuleLists = {};
  for (const key of RULE_LISTS) {
    const kept = rule[key]?.filter((entry) => isAccepted(key, entry));
    if (kept?.length) lists[key] = kept;
  }
  const lowered = (list: string[] | undefined): string[] => commandsOf(list, NOWHERE, new Report());
  const isFlawed = lowered(lists.commands).some((pattern) => flawOfPattern(pattern, lowered(lists.except), {}));
  const stops = RULE_LISTS.some((key) => key !== "except" && lists[key]?.some((entry) => !isExclusion(entry)));
  return stops && !isFlawed ? lists : undefined;
}

/** An exception holds for all of its map, so a rule that has one gets a map of its own. */
export function gateFrom(rules: RuleLists[], decision: HostRule["decision"], host: string): GateDraft[] {
  const message = `The project's ${host} settings ${decision === "deny" ? "deny" : "ask before"} this.`;
  const hasException = (rule: RuleLists): boolean =>
    rule.except !== undefined || Object.values(rule).flat().some(isExclusion);
  const plain = rules.filter((rule) => !hasException(rule));
  const merged = RULE_LISTS.map((key) => [key, [...new Set(plain.flatMap((rule) => rule[key] ?? []))]] as const);
  const maps = [
    ...(plain.length > 0 ? [Object.fromEntries(merged.filter(([, list]) => list.length > 0))] : []),
    ...rules.filter(hasException),
  ];
  return maps.map((lists) => ({ decision, ...lists, message }));
}
