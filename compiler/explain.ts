/** Every rule of a pack, and who enforces it on each target. */
import { entriesOf, type Gate, type GateRule } from "../core/gates.ts";
import { flattenSteps, type Mode } from "../core/policy.ts";
import { formatTokens } from "../core/tokens.ts";
import type { ChatSandbox } from "./emit/sandbox.ts";
import { listedToolsOf } from "./emit/team.ts";
import type { Ir, Role } from "./ir.ts";
import type { Enforcer, RuleKind, Target } from "./target.ts";

interface PackRule {
  kind: RuleKind;
  text: string;
  role?: Role;
  pack?: string;
}

export interface Explanation {
  targets: {
    target: string;
    mode: Mode;
    reason: string;
    unproven?: string;
    /** Present under `sandbox: on`. Null if a project cannot switch this host's sandbox on. */
    sandbox?: ChatSandbox | null;
  }[];
  rules: { kind: RuleKind; role?: string; pack?: string; rule: string; enforcedBy: Record<string, Enforcer> }[];
}

function listed(items: string[]): string {
  return items.length > 6 ? `${items.slice(0, 5).join(", ")} and ${items.length - 5} more` : items.join(", ") || "none";
}

function limitsOf(role: Role): PackRule[] {
  return (["tools", "writes", "commands", "delegates"] as const).flatMap((kind) => {
    const limit = role[kind];
    return limit
      ? {
          kind,
          role,
          pack: role.pack,
          text: `${role.name} ${kind}: ${listed(limit)}${role.pack ? ` (from ${role.pack})` : ""}`,
        }
      : [];
  });
}

/** One line for each pack that adds to the gate, and one for its preset. */
function partsOf(name: string, { decision, lockedBy, rules }: Gate): PackRule[] {
  const originOf = ({ pack, preset }: GateRule): string => (preset ? `a preset, from ${pack}` : `from ${pack}`);
  return [...new Set(rules.map(originOf))].map((origin) => {
    const part = rules.filter((rule) => originOf(rule) === origin);
    const conditions = [...new Set(part.flatMap(({ when }) => (when ? `when ${when}` : [])))];
    const notes = [decision, ...conditions, origin, ...(lockedBy === undefined ? [] : [`locked by ${lockedBy}`])];
    return {
      kind: "gate",
      pack: part[0]?.pack,
      text: `gate ${name}: ${listed(entriesOf(part))} (${notes.join("; ")})`,
    };
  });
}

function rulesOf({ roles, workflows, governance, profiles }: Ir): PackRule[] {
  const { gates, guards, slaMs, maxConcurrent, requireTask } = governance;
  const when = (applies: unknown, kind: RuleKind, text: string): PackRule[] => (applies ? [{ kind, text }] : []);
  return [
    ...roles.flatMap(limitsOf),
    ...Object.entries(gates).flatMap(([name, gate]) => partsOf(name, gate)),
    ...workflows.flatMap(({ name, steps }) => [
      ...when(true, "order", `workflow ${name}: order, commands and approvals`),
      ...when(
        flattenSteps(steps).some((step) => "reviews" in step),
        "frozen",
        `workflow ${name}: reviewed files are frozen`,
      ),
    ]),
    ...guards.flatMap(({ to, require }) => when(true, "lifecycle", `guard on ${to}: ${require}`)),
    ...profiles.flatMap(({ name, roles: staff }) => when(staff, "staffing", `profile ${name}: ${listed(staff ?? [])}`)),
    ...when(Object.keys(slaMs).length, "lifecycle", "a late task escalates"),
    ...when(maxConcurrent, "staffing", `at most ${maxConcurrent} steps at once`),
    ...when(requireTask, "task", "no write without a task"),
    ...when(true, "owner", "only a step's owner works on it and ends it"),
    ...when(true, "protection", "generated files, hooks and the human's commands"),
  ];
}

function budgetRules({ governance: { budget = {} } }: Ir, targets: Target[]): PackRule[] {
  const blind = targets.filter(({ headless }) => !headless?.hooksCountTokens);
  const late = blind.filter(({ headless }) => headless);
  const names = (some: Target[]): string => some.map(({ name }) => name).join(", ");
  const underRun = late.length > 0 ? `; under \`run\` on ${names(late)} it holds only between steps` : "";
  const gap =
    blind.length > 0 ? ` (cannot hold in chats on ${names(blind)}, where no tokens are reported${underRun})` : "";
  return Object.entries(budget).map(([of, most]) => ({
    kind: "budget",
    text: `budget: at most ${formatTokens(most)} tokens for a ${of}${gap}`,
  }));
}

export function explainRules(ir: Ir, targets: Target[]): Explanation {
  const isListWider = (role: Role): boolean => String(listedToolsOf(ir, role)) !== String(role.tools);
  const enforcer = (target: Target, { kind, role }: PackRule): Enforcer => {
    // The kernel holds a budget, under `enforce: warn` too, wherever it is told of tokens.
    if (kind === "budget") return target.headless?.hooksCountTokens ? "shim" : "prompt";
    const claimed = target.enforcer(kind, ir, role);
    // Where an agent file has to list more tools than the role has, it is the hook that narrows them.
    const by = claimed === "host" && kind === "tools" && role && isListWider(role) ? "shim" : claimed;
    // Under `enforce: warn` the guard lets everything through. The kernel still refuses a wrong operation.
    return by === "shim" && ir.enforce === "warn" && kind !== "lifecycle" ? "prompt" : by;
  };
  return {
    targets: targets.map((target) => ({
      target: target.name,
      ...target.mode(ir),
      unproven: target.replay?.reason,
      sandbox: ir.sandbox === "on" ? (target.chatSandbox?.(ir) ?? null) : undefined,
    })),
    rules: [...rulesOf(ir), ...budgetRules(ir, targets)].map((rule) => ({
      kind: rule.kind,
      role: rule.role?.name,
      pack: rule.pack,
      rule: rule.text,
      enforcedBy: Object.fromEntries(targets.map((target) => [target.name, enforcer(target, rule)])),
    })),
  };
}
