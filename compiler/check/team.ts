/** Roles form one tree under the lead, and no two things claim one name on a host. */
import { HUMAN_COMMANDS } from "../../core/names.ts";
import type { Ir, Role } from "../ir.ts";
import { flatName } from "../lower/commands.ts";
import type { Scope } from "../lower/scope.ts";

function cycleThrough(role: Role, byName: Map<string, Role>): string[] | undefined {
  const chain = new Set([role.name]);
  for (let next = role.reportsTo; next !== undefined; next = byName.get(next)?.reportsTo) {
    if (chain.has(next)) return next === role.name ? [...chain] : undefined;
    chain.add(next);
  }
  return undefined;
}

export function checkHierarchy({ roles, lead }: Ir, scope: Scope): void {
  const { report } = scope;
  const byName = new Map(roles.filter(({ name }) => name !== lead).map((role) => [role.name, role]));
  for (const role of roles) {
    const { name, reportsTo, delegates } = role;
    const ref = scope.refOf(role);
    const cycle = name === lead ? undefined : cycleThrough(role, byName);
    if (name === lead && reportsTo !== undefined) report.add("lead-has-manager", ref.at("reportsTo"), { name });
    if (cycle?.every((member) => member >= name))
      report.add("hierarchy-cycle", ref.at("reportsTo"), { cycle: [...cycle, name].join(" > ") });
    for (const other of delegates.filter((each) => each === name || each === lead)) {
      report.add("delegate-invalid", ref.at("delegates").find(other), {
        role: name,
        whom: other === name ? "itself" : "the lead, who is the main agent",
      });
    }
  }
}

export function checkNames(ir: Ir, scope: Scope): void {
  const { report } = scope;
  for (const item of [...ir.workflows, ...ir.skills, ...ir.commands]) {
    if (HUMAN_COMMANDS.includes(item.name))
      report.add("name-reserved", scope.refOf(item), { name: item.name, owner: "a chat command of rolepack" });
  }
  for (const workflow of ir.workflows) {
    const skill = ir.skills.find(({ name }) => name === workflow.name);
    if (skill)
      report.add("name-duplicate", scope.refOf(workflow), { name: skill.name, other: scope.refOf(skill).file });
  }
  for (const command of ir.commands) {
    const other = [...ir.workflows, ...ir.skills].find(({ name }) => name === flatName(command.name));
    if (other) report.add("name-duplicate", scope.refOf(command), { name: other.name, other: scope.refOf(other).file });
  }
  for (const rule of ir.rules) {
    if (ir.prefix + rule.name === "rolepack")
      report.add("name-reserved", scope.refOf(rule), { name: rule.name, owner: "the team's own rule file" });
  }
  for (const { name: owner, reservedNames = [] } of scope.targets.filter(({ name }) => ir.targets.includes(name))) {
    for (const role of ir.roles) {
      if (reservedNames.includes(ir.prefix + role.name))
        report.add("name-reserved", scope.refOf(role), { name: role.name, owner });
    }
  }
}
