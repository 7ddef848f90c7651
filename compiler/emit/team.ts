/** What emitters ask about a team. */

import { own } from "../../core/json.ts";
import { memoizeFor } from "../../core/memoize.ts";
import { flattenSteps, hasTool, type Mode, type WorkStep } from "../../core/policy.ts";
import { isExclusion } from "../../core/wildcards.ts";
import type { Ir, Role, Skill } from "../ir.ts";
import type { FileOutput } from "../target.ts";
import { frontMatter, GENERATED } from "./formats.ts";

export function leadOf(ir: Ir): Role {
  return ir.roles.find(({ name }) => name === ir.lead) as Role;
}

export function membersOf(ir: Ir): Role[] {
  return ir.roles.filter(({ name }) => name !== ir.lead);
}

export function workStepsOf(ir: Ir): WorkStep[] {
  return ir.workflows.flatMap(({ steps }) => flattenSteps(steps)).filter((step) => step.kind === "work");
}

/** Every target asks for every role, and a team may have thousands of roles and of steps. */
const stepsByRole = memoizeFor((ir: Ir): Map<string, WorkStep[]> => {
  const byRole = new Map<string, WorkStep[]>();
  for (const step of workStepsOf(ir)) if (!byRole.get(step.role)?.push(step)) byRole.set(step.role, [step]);
  return byRole;
});

export function stepsOf(ir: Ir, role: Role): WorkStep[] {
  return stepsByRole(ir).get(role.name) ?? [];
}

/** The role's own skills, and those that its steps name. */
export function skillsOf(ir: Ir, role: Role): Skill[] {
  const names = [...role.skills, ...stepsOf(ir, role).flatMap(({ skill }) => skill ?? [])];
  return names.length === 0 ? [] : ir.skills.filter(({ name }) => names.includes(name));
}

/** For a host that has no skills of the project as a whole. There, a skill that no role names goes to the lead. */
export function skillsHeldBy(ir: Ir, role: Role): Skill[] {
  if (role.name !== ir.lead) return skillsOf(ir, role);
  const named = new Set([...ir.roles.flatMap(({ skills }) => skills), ...workStepsOf(ir).map(({ skill }) => skill)]);
  return [...skillsOf(ir, role), ...ir.skills.filter(({ name }) => !named.has(name))];
}

/**
 * The tools to list in a host's agent file, or undefined for all of them. A host cannot narrow its shell to reading or
 * match a wildcard, so the list is wider than the role, and the hook does the rest. `mcp:*` stands for every server.
 */
export function listedToolsOf(ir: Ir, role: Role): string[] | undefined {
  return toolListsOf(ir)(role);
}

/** Every target asks, once to emit and once to explain. */
const toolListsOf = memoizeFor((ir: Ir) => memoizeFor((role: Role) => toolsToList(ir, role)));

function toolsToList({ readOnlyTools }: Ir, role: Role): string[] | undefined {
  if (!role.tools || role.tools.includes("*")) return undefined;
  const implied = hasTool(role, "read") ? ["shell", ...readOnlyTools] : [];
  const widened = [...role.tools.filter((tool) => tool.startsWith("mcp:") || hasTool(role, tool)), ...implied]
    .filter((tool) => !isExclusion(tool))
    .map((tool) => tool.replace(/^mcp:[^/]*\*.*/, "mcp:*").replace(/\/.*\*.*/, ""));
  return [...new Set(widened)];
}

export function modelOf(ir: Ir, role: Role, target: string): string | undefined {
  return own(own(ir.models, role.model) ?? {}, target);
}

/** What a host shows to whoever chooses an agent. */
export function summaryOf({ description, doNotUseWhen }: Role): string {
  return doNotUseWhen ? `${description} Do not use when: ${doNotUseWhen}` : description;
}

/** How many agents stand between the lead and the farthest role that it can reach, that role included. */
export function depthOf(ir: Ir): number {
  const byName = new Map(ir.roles.map((role) => [role.name, role]));
  const depths = new Map([[ir.lead, 0]]);
  for (const [name, depth] of depths) {
    for (const next of byName.get(name)?.delegates ?? []) if (!depths.has(next)) depths.set(next, depth + 1);
  }
  return [...depths.values()].at(-1) ?? 0;
}

export function modeWithin(ir: Ir, limit: number): { mode: Mode; reason: string } {
  const depth = depthOf(ir);
  return {
    mode: depth <= limit ? "native-tree" : "lead-flat",
    reason: `the team is ${depth} deep, and agents nest to ${limit}`,
  };
}

export function skillFiles(ir: Ir, folder: string, { name, description, fields, body, files }: Skill): FileOutput[] {
  const home = `${folder}/${ir.prefix}${name}`;
  return [
    {
      path: `${home}/SKILL.md`,
      content: frontMatter({ name: ir.prefix + name, description, ...fields }, GENERATED) + body,
    },
    ...files.map(({ path, base64, executable }) => ({
      path: `${home}/${path}`,
      content: Buffer.from(base64, "base64"),
      executable,
    })),
  ];
}
