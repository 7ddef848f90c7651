import { flattenSteps, hasTool } from "../core/policy.ts";
import { modelOf, skillsOf } from "./emit/team.ts";
import type { Ir, Role } from "./ir.ts";
import type { BuiltRole } from "./target.ts";

/** What a role may do, by label, for `explain ROLE` and the dashboard. */
export function factsOfRole(
  ir: Ir,
  role: Role,
  targets: string[],
  built: Record<string, BuiltRole> = {},
): Record<string, string> {
  const listed = (items: string[] | undefined, otherwise: string): string =>
    items?.join(", ") || (items ? "none" : otherwise);
  const steps = ir.workflows.flatMap(({ name, steps }) =>
    flattenSteps(steps).flatMap((step) =>
      step.kind === "work" && step.role === role.name ? `${name}/${step.id}` : [],
    ),
  );
  const modelOn = (target: string): unknown =>
    built[target] ? built[target].model : (role.targets[target]?.model ?? modelOf(ir, role, target));
  const hostTools = Object.entries(built).flatMap(([target, { tools, denied }]) =>
    tools || denied ? [[`on ${target}`, listed(tools, `every tool but ${denied?.join(", ")}`)]] : [],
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
    models: targets.map((target) => `${modelOn(target) ?? "default"} on ${target}`).join(", "),
    ...Object.fromEntries(hostTools),
  };
}
