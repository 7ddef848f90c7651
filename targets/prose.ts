/** The generated texts that several hosts share. */
import { leadOf, skillsOf } from "../compiler/emit/team.ts";
import type { Ir, Role, Rule } from "../compiler/ir.ts";
import type { Fields } from "../runtime-shim/policy.ts";
import * as templates from "../templates/index.ts";

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

export function describeInput(input: Fields): string {
  return Object.entries(input)
    .map(([name, { type }]) => `\`${name}\` (${type ?? "any"})`)
    .join(", ");
}

function describeLimits({ prefix }: Ir, { tools, writes, commands, delegates }: Role): string {
  const quoted = (items: string[]): string => items.map((item) => `\`${item}\``).join(", ") || "none";
  return [
    tools && `Tools: ${quoted(tools)}.`,
    writes && `Write only to: ${quoted(writes)}.`,
    commands && `Commands that change anything: ${quoted(commands)}.`,
    delegates.length <= 30 && `Agents you may start: ${quoted(delegates.map((name) => prefix + name))}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function skillNames(ir: Ir, role: Role): string {
  return skillsOf(ir, role)
    .map(({ name }) => `\`${ir.prefix}${name}\``)
    .join(", ");
}

/** How the team works, ending in the lead's own brief. */
export function teamBrief(ir: Ir): string {
  const lead = leadOf(ir);
  return templates.team({
    name: oneLine(ir.name),
    requireTask: ir.governance.requireTask,
    workflows: ir.workflows.map(({ name, description, input }) => ({
      name,
      description: oneLine(description),
      input: describeInput(input),
    })),
    leadLimits: describeLimits(ir, lead),
    leadSkills: skillNames(ir, lead),
    leadBody: lead.body,
  });
}

/** A role's prompt for a host that cannot be told its limits in any other way. */
export function rolePrompt(ir: Ir, role: Role): string {
  if (role.name === ir.lead) return teamBrief(ir);
  return (
    templates.limits({ name: ir.prefix + role.name, limits: describeLimits(ir, role), skills: skillNames(ir, role) }) +
    role.body
  );
}

/** A rule for a host that has no rule files. */
export function inlineRule({ name, globs, body }: Rule): string {
  return `\n\n## Rule: ${name}${globs.length > 0 ? ` (for ${globs.map((glob) => `\`${glob}\``).join(", ")})` : ""}\n\n${body}`;
}
