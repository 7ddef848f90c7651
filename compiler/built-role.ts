/** What a build gives a role on each host, read back from the files that it writes. */
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { Json, JsonObject } from "../core/json.ts";
import { leadBriefPath } from "../core/names.ts";
import { modelOf } from "./emit/team.ts";
import { listIn, mapIn, textIn } from "./import/fields.ts";
import type { Ir, Role } from "./ir.ts";
import { toolNamesIn } from "./lower/tools.ts";
import type { BuiltRole, Output, Target } from "./target.ts";

const AGENT_FILE = /^\.[^/]+\/agents\/(?:[^/]+\/AGENT|[^/]+)\.(?:md|toml)$/;

function fieldsOf(output: Output): JsonObject {
  const text = "content" in output ? [output.content].flat().join("") : "";
  return output.path.endsWith(".toml")
    ? (parseToml(text) as JsonObject)
    : parseYaml(text.slice(0, text.indexOf("\n---\n")));
}

function namesOf(value: Json | undefined): string[] | undefined {
  return value === undefined ? undefined : toolNamesIn(listIn(value).join());
}

export function builtRole(ir: Ir, role: Role, target: Target): BuiltRole {
  if (target.builtRole) return target.builtRole(ir, role);
  // A role's file does not depend on the other members, of which there may be thousands.
  const outputs = target.emit({ ...ir, roles: ir.roles.filter(({ name }) => name === role.name || name === ir.lead) });
  const isHostsOwnAgent = outputs.some(({ path }) => path === leadBriefPath(target.name));
  if (role.name === ir.lead && isHostsOwnAgent) return {};
  // Hosts spell the files' names in their own ways, but only a member has one.
  const file = role.name === ir.lead ? undefined : outputs.find(({ path }) => AGENT_FILE.test(path));
  if (!file) return { model: textIn(role.targets[target.name]?.model) ?? modelOf(ir, role, target.name) };
  const fields = fieldsOf(file);
  const denied = Object.entries(mapIn(fields.permission)).filter(
    ([name, rule]) => rule === "deny" && /^\w+$/.test(name),
  );
  return {
    model: textIn(fields.model),
    tools: namesOf(fields.tools ?? fields["allowed-tools"]),
    denied: namesOf(fields.disallowedTools) ?? (denied.length > 0 ? denied.map(([name]) => name) : undefined),
  };
}
