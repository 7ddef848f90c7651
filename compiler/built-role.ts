/** What a build gives a role on each host, read back from the files that it writes. */
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import type { Json, JsonObject } from "../core/json.ts";
import { leadBriefPath } from "../core/names.ts";
import { membersOf, modelOf } from "./emit/team.ts";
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
  // Without the roles' bodies, a large team is quick to emit.
  const outputs = target.emit({ ...ir, roles: ir.roles.map((each) => ({ ...each, body: "" })) });
  const isHostsOwnAgent = outputs.some(({ path }) => path === leadBriefPath(target.name));
  if (role.name === ir.lead && isHostsOwnAgent) return {};
  // Hosts spell the files' names in their own ways, but each has one file for each member, in order.
  const file = outputs.filter(({ path }) => AGENT_FILE.test(path))[membersOf(ir).indexOf(role)];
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
