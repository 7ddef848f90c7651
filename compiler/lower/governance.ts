import { own } from "../../core/json.ts";
import type { Governance, Guard, Profile, Screen } from "../../core/policy.ts";
import { parseTokens } from "../../core/tokens.ts";
import { BUILT_IN_EDGES, exitsOf, isSignal } from "../../runtime-shim/index.ts";
import { suggest } from "../diagnostics/report.ts";
import type { Document } from "../load/pack.ts";
import type { SourceRef } from "../load/source.ts";
import type { RawGovernance } from "../schema/governance.ts";
import type { RawPack } from "../schema/pack.ts";
import { ID, ID_RULE } from "./names.ts";
import { lowerPrograms } from "./programs.ts";
import type { Scope } from "./scope.ts";
import { expressionOf, itemsOf, listOf, millisecondsOf } from "./values.ts";

type Source = Document<RawGovernance>;

/** The engine alone enters and leaves these, so a pack's edge could only be a way around it. */
const CLOSED_EXITS = ["created", "escalated", "completed", "cancelled"];
const CLOSED_ENTRIES = ["created", "escalated", "cancelled"];

function lowerScreens({ value, ref }: Source, scope: Scope): [string, Screen][] {
  const raw = value.screens ?? {};
  const listed = Array.isArray(raw)
    ? raw.map((each, key) => ({ ...each, key }))
    : Object.entries(raw).map(([id, each]) => ({ ...each, id, key: id }));
  return listed.map(({ id = "", key, when, question, owner, severity = 1, advice = "", ...screen }) => {
    const at = ref.at("screens", key);
    const signals = listOf(screen.signals);
    if (signals.length === 0 && when === undefined && !question)
      scope.report.add("key-missing", at, { key: "signals" });
    for (const [index, signal] of signals.entries())
      if (!isSignal(signal)) scope.report.add("signal-invalid", at.at("signals", index), { signal });
    return [
      id,
      scope.remember(
        { signals, when, question, severity, advice, owner: scope.optional("role", owner, at.at("owner")) },
        at,
      ),
    ];
  });
}

function edgesIn({ value, ref }: Source): { from: string; to: string; ref: SourceRef }[] {
  const raw = value.lifecycle?.edges ?? [];
  const listed = Array.isArray(raw)
    ? raw.map((edge, key) => ({ ...edge, key }))
    : Object.entries(raw).map(([key, to]) => ({ from: key, to, key }));
  return listed.flatMap(({ from, to, key }) =>
    itemsOf(from).flatMap((start) =>
      itemsOf(to).map((end) => ({ from: start, to: end, ref: ref.at("lifecycle", "edges", key) })),
    ),
  );
}

function checkReach(governance: Governance, added: Map<string, SourceRef>, { report }: Scope): void {
  const reachedFrom = (start: string): Set<string> => {
    const reached = new Set([start]);
    for (const state of reached) for (const next of exitsOf(governance, state)) reached.add(next);
    return reached;
  };
  for (const [name, ref] of added) {
    if (!reachedFrom("created").has(name)) report.add("lifecycle-invalid", ref, { name, problem: "is never reached" });
    else if (!reachedFrom(name).has("completed"))
      report.add("lifecycle-invalid", ref, { name, problem: "has no way on to completed" });
  }
}

function lowerBudget(sources: Source[]): Governance["budget"] {
  const limits = sources.flatMap(({ value }) => Object.entries(value.budget ?? {}));
  return limits.length > 0 ? Object.fromEntries(limits.map(([of, most]) => [of, parseTokens(most)])) : undefined;
}

/** Screens, SLAs and budgets are overridden by name. Guards, states and edges add up, so that extending a pack drops none. */
export function lowerGovernance(sources: Source[], gates: Governance["gates"], scope: Scope): Governance {
  const { report } = scope;
  const added = new Map<string, SourceRef>();
  for (const { value, ref } of sources) {
    for (const [index, name] of itemsOf(value.lifecycle?.states).entries()) {
      const at = ref.at("lifecycle", "states", index);
      if (!ID.test(name)) report.add("name-invalid", at, { name, kind: "state", allowed: ID_RULE });
      else if (!own(BUILT_IN_EDGES, name)) added.set(name, at);
    }
  }
  const states = [...Object.keys(BUILT_IN_EDGES), ...added.keys()];
  const checkState = (name: string, ref: SourceRef, closed: string[], problem: string): void => {
    if (!states.includes(name)) report.add("state-unknown", ref, { name, hint: suggest(name, states) });
    else if (closed.includes(name)) report.add("lifecycle-invalid", ref, { name, problem });
  };

  const edges = new Map<string, string[]>();
  for (const { from, to, ref } of sources.flatMap(edgesIn)) {
    checkState(from, ref, CLOSED_EXITS, "takes no further way out");
    checkState(to, ref, CLOSED_ENTRIES, "takes no further way in");
    edges.set(from, [...(edges.get(from) ?? []), to]);
  }
  const guards = sources.flatMap(({ value, ref }) =>
    (value.guards ?? []).map(({ to = "completed", when, require, message = "" }, index): Guard => {
      checkState(to, ref.at("guards", index, "to"), CLOSED_ENTRIES, "cannot be guarded");
      const guard = {
        to,
        when: when === undefined ? undefined : expressionOf(when),
        require: expressionOf(require),
        message,
      };
      return scope.remember(guard, ref.at("guards", index));
    }),
  );
  const required = sources.findLast(({ value }) => value.requireTask !== undefined);
  const requireTask = required?.value.requireTask ?? false;
  const governance: Governance = {
    gates,
    programs: lowerPrograms(sources, report),
    guards,
    screens: Object.fromEntries(sources.flatMap((source) => lowerScreens(source, scope))),
    edges: Object.fromEntries(edges),
    slaMs: Object.fromEntries(
      sources.flatMap(({ value }) =>
        Object.entries(value.sla ?? {}).map(([level, time]) => [level, millisecondsOf(time)]),
      ),
    ),
    budget: lowerBudget(sources),
    maxConcurrent: sources.findLast(({ value }) => value.maxConcurrent)?.value.maxConcurrent,
    requireTask:
      required && Array.isArray(requireTask)
        ? requireTask.map((name, index) => scope.resolve("workflow", name, required.ref.at("requireTask", index)))
        : requireTask,
  };
  checkReach(governance, added, scope);
  return governance;
}

export function lowerProfiles(manifests: Document<RawPack>[], scope: Scope): Profile[] {
  const written = new Map(
    manifests.flatMap(({ value, ref }) =>
      Object.entries(value.profiles ?? {}).map(([name, raw]) => [name, { raw, ref: ref.at("profiles", name) }]),
    ),
  );
  const staffed = new Map<number, string>();
  return [...written].map(([name, { raw, ref }]) => {
    const levels = [raw.levels ?? []].flat();
    for (const level of levels) {
      const other = staffed.get(level);
      if (other !== undefined) scope.report.add("profile-overlap", ref.at("levels"), { level, other });
      staffed.set(level, name);
    }
    const roles =
      raw.roles === "all"
        ? undefined
        : itemsOf(raw.roles).map((role, index) => scope.resolve("role", role, ref.at("roles", index)));
    return { name, roles, levels, keywords: itemsOf(raw.keywords), default: raw.default ?? false };
  });
}
