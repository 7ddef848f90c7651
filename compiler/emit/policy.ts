import { POLICY_FORMAT, type Policy } from "../../core/policy.ts";
import type { Ir } from "../ir.ts";
import { agentMarkersOf, type Target } from "../target.ts";

export function policyOf(ir: Ir, targets: Target[], known: Target[]): Policy {
  const { name, version, lead, prefix, enforce, checks, profiles, models, sources, packFolder } = ir;
  return {
    format: POLICY_FORMAT,
    pack: { name, version },
    lead,
    prefix,
    enforce,
    checks,
    readOnlyTools: ir.readOnlyTools,
    sources,
    packFolder,
    agentMarkers: agentMarkersOf(known),
    hosts: Object.fromEntries(targets.map((target) => [target.name, { mode: target.mode(ir).mode, ...target.policy }])),
    roles: Object.fromEntries(
      ir.roles.map(({ name: role, tools, writes, commands, delegates, model }) => [
        role,
        { tools, writes, commands, delegates, model },
      ]),
    ),
    skills: ir.skills.map((skill) => skill.name),
    workflows: Object.fromEntries(
      ir.workflows.map(({ triggers: _triggers, ...workflow }) => [workflow.name, workflow]),
    ),
    ...ir.governance,
    profiles,
    models,
  };
}
