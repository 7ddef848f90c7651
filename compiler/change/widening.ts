/** What a team may do after a change that it could not do before. When in doubt, it is listed. */

import { entriesOf, GATE_LISTS, type Gate, type GateRule } from "../../core/gates.ts";
import { own } from "../../core/json.ts";
import { flattenSteps, hasTool, isEmptyCheck, type Step } from "../../core/policy.ts";
import { isExclusion } from "../../core/wildcards.ts";
import { arrowsOf, captionOf } from "../../core/workflow-graph.ts";
import type { Ir, PackWorkflow, Role } from "../ir.ts";

function same(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

function added<Item>(before: Item[] = [], after: Item[] = []): Item[] {
  return after.filter((item) => !before.some((other) => same(item, other)));
}

/** Returns what a limit newly allows. An absent list means that there is no limit. */
function gained(before: string[] | undefined, after: string[] | undefined, everything: string): string[] {
  if (!before) return [];
  if (!after) return [everything];
  const lostExceptions = added(after, before).filter((item) => item.startsWith("!"));
  return [
    ...added(before, after).filter((item) => !item.startsWith("!")),
    ...lostExceptions.map((item) => item.slice(1)),
  ];
}

function widenedByRole(before: Role | undefined, after: Role): string[] {
  const narrowed = (role: Role | undefined, tool: string, key: "writes" | "commands"): string[] | undefined =>
    role && hasTool(role, tool) ? role[key] : [];
  const rights = {
    "may use": gained(before ? before.tools : [], after.tools, "every tool"),
    "may write": gained(narrowed(before, "write", "writes"), narrowed(after, "write", "writes"), "anywhere"),
    "may run": gained(narrowed(before, "shell", "commands"), narrowed(after, "shell", "commands"), "any command"),
    "may start": added(before?.delegates, after.delegates),
    "has other settings on": Object.keys({ ...before?.targets, ...after.targets }).filter(
      (target) => !same(before?.targets[target], after.targets[target]),
    ),
  };
  const who = before ? after.name : `The new role ${after.name}`;
  return Object.entries(rights).flatMap(([what, items]) =>
    items.length > 0 ? `${who} ${what}: ${items.join(", ")}.` : [],
  );
}

function widenedByWorkflow(before: PackWorkflow | undefined, after: PackWorkflow): string[] {
  const [old, now] = [flattenSteps(before?.steps ?? []), flattenSteps(after.steps)];
  const isCheck = (step: Step): boolean => step.kind !== "work" || step.reviews !== undefined;
  const comparable = (step: Step): unknown =>
    step.kind === "work" ? [step.id, step.role, step.reviews, step.advisory] : { ...step, attempts: 0 };
  const isIn = (steps: Step[], step: Step): boolean => steps.some((other) => same(comparable(other), comparable(step)));
  const checks = old.filter(
    (step) => isCheck(step) && !("body" in step) && step.kind !== "parallel" && !isIn(now, step),
  );
  const jumps = before
    ? added(arrowsOf(before.steps), arrowsOf(after.steps)).filter(
        ({ to }) => to === "end" || old.some(({ id }) => id === to),
      )
    : [];
  const lines = [
    ...checks.map(({ id }) => `changes or drops the check ${id}`),
    ...jumps
      .filter(({ from }) => old.some(({ id }) => id === from))
      .map(({ from, to }) => `can go from ${from} straight to ${to}`),
    ...now
      .filter((step) => step.kind === "run" && !isEmptyCheck(step) && !isIn(old, step))
      .map((step) => `runs \`${captionOf(step)}\``),
    ...now.flatMap((step) =>
      step.kind === "approval" && step.grants && !isIn(old, step) ? `passes the gate ${step.grants}` : [],
    ),
    ...added(before?.triggers, after.triggers).map((trigger) => `starts by itself: ${JSON.stringify(trigger)}`),
    ...(before && after.level < before.level ? [`drops to level ${after.level}`] : []),
  ];
  return lines.map((line) => `The workflow ${after.name} ${line}.`);
}

function widenedByGate(name: string, before: Gate, after: Gate | undefined): string[] {
  const heldBy = (rules: GateRule[] = [], when?: string): string[] =>
    entriesOf(rules.filter((rule) => rule.when === undefined || rule.when === when)).filter(
      (entry) => !/^(?:\w+ )?!/.test(entry),
    );
  const exceptionsIn = (rules: GateRule[] = []): string[] =>
    rules.flatMap((rule) => [
      ...(rule.except ?? []),
      ...GATE_LISTS.flatMap((key) => rule[key]?.filter(isExclusion) ?? []),
    ]);
  const freed = [
    ...before.rules.flatMap((rule) => added(heldBy(after?.rules, rule.when), heldBy([rule], rule.when))),
    ...added(exceptionsIn(before.rules), exceptionsIn(after?.rules)),
  ];
  return [
    ...(freed.length > 0 ? [`The gate ${name} no longer holds: ${freed.join(", ")}.`] : []),
    ...(before.decision === "deny" && after?.decision === "ask" ? [`The gate ${name} asks, where it denied.`] : []),
    ...(before.lockedBy !== undefined && after && after.lockedBy === undefined
      ? [`The gate ${name} is no longer locked.`]
      : []),
  ];
}

function widenedByGovernance({ governance: before, ...old }: Ir, { governance: after, ...now }: Ir): string[] {
  const isLoosened =
    before.requireTask &&
    (!after.requireTask ||
      (Array.isArray(before.requireTask) &&
        (after.requireTask === true || added(before.requireTask, after.requireTask).length > 0)));
  const newWorkflows = added(
    old.workflows.map(({ name }) => name),
    now.workflows.map(({ name }) => name),
  );
  return [
    ...Object.entries(before.gates).flatMap(([name, gate]) => widenedByGate(name, gate, own(after.gates, name))),
    ...(same(before.programs, after.programs) ? [] : ["`programs` changes what counts as reading, or as a dry run."]),
    ...added(after.guards, before.guards).map(
      ({ to, require }) => `The guard on ${to} is changed or dropped: ${require}`,
    ),
    ...Object.entries(after.edges).flatMap(([from, exits]) =>
      added(own(before.edges, from), exits).map((to) => `A task may move from ${from} to ${to}.`),
    ),
    ...Object.entries(before.screens).flatMap(([id, screen]) => {
      const kept = own(after.screens, id);
      return !kept ||
        kept.severity < screen.severity ||
        kept.when !== screen.when ||
        (screen.question !== undefined && kept.question !== screen.question) ||
        added(kept.signals, screen.signals).length > 0
        ? `The screen ${id} catches less.`
        : [];
    }),
    ...Object.entries(before.slaMs).flatMap(([level, time]) =>
      (after.slaMs[Number(level) as 1] ?? Number.POSITIVE_INFINITY) > time ? `Level ${level} has more time.` : [],
    ),
    ...(["step", "task"] as const).flatMap((of) =>
      (after.budget?.[of] ?? Number.POSITIVE_INFINITY) > (before.budget?.[of] ?? Number.POSITIVE_INFINITY)
        ? `A ${of} may use more tokens.`
        : [],
    ),
    ...((after.maxConcurrent ?? Number.POSITIVE_INFINITY) > (before.maxConcurrent ?? Number.POSITIVE_INFINITY)
      ? ["More steps may run at once."]
      : []),
    ...(isLoosened ? ["`requireTask` allows more."] : []),
    ...(newWorkflows.length > 0 && old.workflows.length > 0
      ? [`A task may follow a new workflow: ${newWorkflows.join(", ")}.`]
      : []),
    ...(old.profiles.length > 0 && !same(old.profiles, now.profiles)
      ? ["The profiles change which roles a task may use."]
      : []),
  ];
}

export function widenedRights(before: Ir, after: Ir): string[] {
  const named = <Item extends { name: string }>(items: Item[], name: string): Item | undefined =>
    items.find((item) => item.name === name);
  return [
    ...(before.lead === after.lead ? [] : [`${after.lead} becomes the lead.`]),
    ...after.roles.flatMap((role) => widenedByRole(named(before.roles, role.name), role)),
    ...after.workflows.flatMap((workflow) => widenedByWorkflow(named(before.workflows, workflow.name), workflow)),
    ...after.skills.flatMap(({ name, fields, files, body }) => {
      const old = named(before.skills, name);
      const commandsIn = (text = ""): string[] => text.match(/!`[^`]+`/g) ?? [];
      return [
        ...(fields["allowed-tools"] && !same(fields["allowed-tools"], old?.fields["allowed-tools"])
          ? [`The skill ${name} pre-approves: ${fields["allowed-tools"]}.`]
          : []),
        ...added(commandsIn(old?.body), commandsIn(body)).map(
          (command) => `The skill ${name} has the host run ${command.slice(1)}.`,
        ),
        ...added(old?.files, files)
          .filter(({ path }) => !/\.(?:md|txt)$/.test(path))
          .map(({ path }) => `The skill ${name} brings the file ${path}.`),
      ];
    }),
    ...widenedByGovernance(before, after),
  ];
}
