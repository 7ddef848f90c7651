/** Lint rules about the team as a whole. They are cheap, so every build runs them. */

import { matchesGlobs } from "../../core/globs.lazy.ts";
import { flattenSteps, hasTool, type Workflow, type WorkStep } from "../../core/policy.ts";
import { arrowsOf, END } from "../../core/workflow-graph.ts";
import { PLACEHOLDER } from "../../runtime-shim/index.ts";
import { namedSteps, workIn } from "../check/workflows.ts";
import { rulesText } from "../emit/rules.ts";
import { leadOf, workStepsOf } from "../emit/team.ts";
import { mayOverlap } from "../globs.ts";
import type { Ir, PackWorkflow, Role } from "../ir.ts";
import type { Scope } from "../lower/scope.ts";

/** The most text that a build adds around a role's body. */
const PREAMBLE_CHARS = 2000;

function checkReachableSteps(workflow: Workflow, scope: Scope): void {
  const arrows = arrowsOf(workflow.steps);
  const reached = new Set(workflow.steps.slice(0, 1).map(({ id }) => id));
  for (const id of reached) for (const { from, to } of arrows) if (from === id) reached.add(to);
  // A jump to nowhere has its own error, and hides where it was meant to lead.
  const known = [END, ...namedSteps(workflow.steps).map(({ id }) => id)];
  if (arrows.some(({ to }) => !known.includes(to))) return;
  for (const step of workflow.steps)
    if (!reached.has(step.id)) scope.report.add("step-unreachable", scope.refOf(step), { id: step.id });
}

function checkTriggers(workflow: PackWorkflow, scope: Scope): void {
  for (const [index, { input = {}, files }] of workflow.triggers.entries()) {
    const given = [...Object.keys(input), ...(files && "file" in workflow.input ? ["file"] : [])];
    const missing = Object.entries(workflow.input).filter(
      ([name, schema]) => !given.includes(name) && !("default" in schema),
    );
    const problems = [
      ...missing.map(([name]) => `gives no value for \`${name}\``),
      ...given
        .filter((name) => !Object.hasOwn(workflow.input, name))
        .map((name) => `gives \`${name}\`, which is no input`),
    ];
    for (const problem of problems)
      scope.report.add("trigger-input", scope.refOf(workflow).at("triggers", index), { problem });
  }
}

function canProduce(role: Role, glob: string): boolean {
  // A program that the role may run can write what the role itself cannot.
  if (hasTool(role, "shell") && !role.writes && (role.commands?.length ?? 1) > 0) return true;
  if (!hasTool(role, "write")) return false;
  const pattern = glob.replace(PLACEHOLDER, "**");
  const isExcluded = role.writes?.some((each) => each.startsWith("!") && matchesGlobs([each.slice(1)], pattern, false));
  return !isExcluded && (role.writes?.some((each) => !each.startsWith("!") && mayOverlap(pattern, each)) ?? true);
}

function reachableFrom(roles: Map<string, Role>, starts: string[]): Set<string> {
  const reached = new Set(starts);
  for (const name of reached) for (const next of roles.get(name)?.delegates ?? []) reached.add(next);
  return reached;
}

function checkWork(step: WorkStep, workflow: Workflow, ir: Ir, roles: Map<string, Role>, scope: Scope): void {
  const ref = scope.refOf(step);
  // A manager may have its reports write the file. The lead of a workflow cannot.
  const writers =
    step.produces.length === 0 || step.role === ir.lead ? [step.role] : [...reachableFrom(roles, [step.role])];
  for (const [index, glob] of step.produces.entries()) {
    const isWritable = writers.some((name) => !roles.has(name) || canProduce(roles.get(name) as Role, glob));
    if (!isWritable) scope.report.add("produces-unwritable", ref.at("produces", index), { role: step.role, glob });
  }
  const managers = new Set([roles.get(step.role)?.reportsTo]);
  for (const name of managers) managers.add(roles.get(name ?? "")?.reportsTo);
  const reviewed = workIn(
    namedSteps(workflow.steps).filter(({ id }) => id === step.reviews),
    ir,
  );
  const author = reviewed.find(({ role, reviews }) => managers.has(role) && reviews === undefined)?.role;
  if (author) scope.report.add("reviewer-subordinate", ref.at("role"), { role: step.role, author });
}

function checkHosts(ir: Ir, scope: Scope): void {
  const { report } = scope;
  const hosts = scope.targets.filter(({ name }) => ir.targets.includes(name));
  for (const item of [...ir.workflows, ...ir.skills, ...ir.commands]) {
    const name = ir.prefix + item.name;
    const clashing = hosts.filter(({ builtInCommands }) => builtInCommands?.includes(name)).map(({ title }) => title);
    if (clashing.length > 0) report.add("command-built-in", scope.refOf(item), { name, hosts: clashing.join(", ") });
  }
  for (const server of ir.mcp) {
    for (const { title: host, serverGap } of hosts) {
      const gap = serverGap?.(server);
      if (gap) report.add("mcp-unsupported", scope.refOf(server), { name: server.name, host, gap });
    }
  }
  const rules = rulesText(ir);
  for (const { title: host, caps } of hosts) {
    const { role: forRole = Number.POSITIVE_INFINITY, brief = Number.POSITIVE_INFINITY } = caps ?? {};
    const rulesAloneExceed = rules.length + PREAMBLE_CHARS > forRole;
    for (const role of ir.roles.filter(({ name }) => !rulesAloneExceed || name === ir.lead)) {
      const size = role.body.length + rules.length + PREAMBLE_CHARS;
      if (size > forRole)
        report.add("size-over-cap", scope.refOf(role), {
          what: "With the pack's rules, the role",
          size,
          unit: "characters",
          host,
          cap: forRole,
        });
    }
    const size = Buffer.byteLength(rules) + PREAMBLE_CHARS;
    if (size > brief)
      report.add("size-over-cap", scope.refOf(leadOf(ir)), {
        what: "With the pack's rules, the text for every agent",
        size,
        unit: "bytes",
        host,
        cap: brief,
      });
  }
}

export function lintTeam(ir: Ir, scope: Scope): void {
  const { report } = scope;
  const roles = new Map(ir.roles.map((role) => [role.name, role]));
  for (const workflow of ir.workflows) {
    checkReachableSteps(workflow, scope);
    checkTriggers(workflow, scope);
    for (const step of flattenSteps(workflow.steps))
      if (step.kind === "work") checkWork(step, workflow, ir, roles, scope);
    if (workflow.level >= 3 && !workIn(workflow.steps, ir).some(({ reviews }) => reviews !== undefined))
      report.add("review-missing", scope.refOf(workflow).at("level"), { level: workflow.level });
  }
  const startable = reachableFrom(roles, [ir.lead, ...workStepsOf(ir).map(({ role }) => role)]);
  const isHierarchyValid = !report.diagnostics.some(
    ({ code }) => code === "hierarchy-cycle" || code === "role-unknown",
  );
  for (const role of ir.roles) {
    if (isHierarchyValid && !startable.has(role.name))
      report.add("role-unstartable", scope.refOf(role), { role: role.name });
    if (role.writes && hasTool(role, "shell") && (!role.commands || role.commands.includes("*")))
      report.add("writes-open-shell", scope.refOf(role).key("writes"), { role: role.name });
  }
  checkHosts(ir, scope);
}
