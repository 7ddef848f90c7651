import { flattenSteps, hasTool } from "../core/policy.ts";
import { modelOf, skillsOf } from "./emit/team.ts";
import type { Ir, Role } from "./ir.ts";

/** What a role may do, by label, for `explain ROLE` and the dashboard. */
export function factsOfRole(ir: Ir, role: Role, targets: string[]): Record<string, string> {
  const listed = (items: string[] | undefined, otherwise: string): string =>
    items?.join(", ") || (items ? "none" : otherwise);
  const steps = ir.workflows.flatMap(({ name, steps }) =>
    flattenSteps(steps).flatMap((step) =>
      step.kind === "work" && step.role === role.name ? `${name}/${step.id}` : [],
    ),
  );
  return {
    "reports to": role.reportsTo ?? "the user, as the lead",
    tools: listed(role.tools, "all"),
    writes: hasTool(role, "write") ? listed(role.writes, "anywhere in the project") : "nothing",
    commands: hasTool(role, "shell")
      ? listed(role.commands, "any")
      : hasTool(role, "read")
        ? "only those that inspect"
        : "none",
    "may start": listed(role.delegates, ""),
    skills: listed(
      skillsOf(ir, role).map(({ name }) => name),
      "",
    ),
    steps: listed(steps, ""),
    models: targets.map((target) => `${modelOf(ir, role, target) ?? "default"} on ${target}`).join(", "),
  };
}
