import type { JsonObject } from "../../core/json.ts";
import { hasTool } from "../../core/policy.ts";
import type { Role } from "../ir.ts";
import type { Document } from "../load/pack.ts";
import type { RawRole } from "../schema/role.ts";
import type { Scope } from "./scope.ts";
import { toolsOf } from "./tools.ts";
import { commandsOf, globsOf, itemsOf, orEverything } from "./values.ts";

function acceptedTargetFields(role: Role, { value, ref }: Document<RawRole>, scope: Scope): Role["targets"] {
  const entries = Object.entries(value.targets ?? {}).map(([name, fields]): [string, JsonObject] => {
    const target = scope.target(name, ref.key("targets", name));
    const passed = Object.entries(fields).filter(([key, field]) => {
      const verdict = target?.vetField(key, field, role) ?? "passed";
      if (verdict !== "passed")
        scope.report.add(`target-field-${verdict}`, ref.key("targets", name, key), { key, target: name });
      return verdict === "passed";
    });
    return [name, Object.fromEntries(passed)];
  });
  return Object.fromEntries(entries);
}

function lowerRole(name: string, document: Document<RawRole>, lead: string, scope: Scope): Role {
  const { value, ref, body, stem } = document;
  const { report } = scope;
  const references = (kind: "role" | "skill", key: "delegates" | "skills"): string[] => [
    ...new Set(itemsOf(value[key]).map((each, index) => scope.resolve(kind, each, ref.at(key, index)))),
  ];
  const role: Role = {
    name,
    title: value.title ?? (value.name === undefined && stem.toLowerCase() !== name ? stem.normalize("NFC") : undefined),
    description: value.description?.trim() ?? "",
    doNotUseWhen: value.doNotUseWhen?.trim(),
    source: value.source,
    // A key with nothing after it is an empty list, never "no limit".
    tools: value.tools === undefined ? undefined : orEverything(toolsOf(value.tools, ref.at("tools"), report), "*"),
    writes:
      value.writes === undefined ? undefined : orEverything(globsOf(value.writes, ref.at("writes"), report), "**"),
    commands:
      value.commands === undefined
        ? undefined
        : orEverything(commandsOf(value.commands, ref.at("commands"), report), "*"),
    reportsTo: scope.optional("role", value.reportsTo, ref.at("reportsTo")) ?? (name === lead ? undefined : lead),
    delegates: references("role", "delegates"),
    skills: references("skill", "skills"),
    model: scope.optional("model", value.model, ref.at("model")),
    targets: {},
    body,
  };
  for (const [key, tool] of [
    ["writes", "write"],
    ["commands", "shell"],
  ] as const) {
    if (role[key]?.length && !hasTool(role, tool)) report.add("limit-without-tool", ref.key(key), { key, tool });
  }
  role.targets = acceptedTargetFields(role, document, scope);
  return scope.remember(role, ref);
}

export function lowerRoles(documents: Map<string, Document<RawRole>>, lead: string, scope: Scope): Role[] {
  const roles = [...documents].map(([name, document]) => lowerRole(name, document, lead, scope));
  const withDefaultDelegates = new Map(
    roles.flatMap((role) => (documents.get(role.name)?.value.delegates === undefined ? [[role.name, role]] : [])),
  );
  for (const { name, reportsTo = "" } of roles)
    if (name !== reportsTo && name !== lead) withDefaultDelegates.get(reportsTo)?.delegates.push(name);
  return roles;
}
