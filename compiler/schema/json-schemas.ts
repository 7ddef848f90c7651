import * as z from "zod/mini";
import type { JsonObject } from "../../core/json.ts";
import { COMMAND_SCHEMA } from "./command.ts";
import { CONFIG_SCHEMA } from "./config.ts";
import { GOVERNANCE_SCHEMA } from "./governance.ts";
import { PACK_SCHEMA } from "./pack.ts";
import { ROLE_SCHEMA } from "./role.ts";
import { RULE_SCHEMA } from "./rule.ts";
import { SKILL_SCHEMA } from "./skill.ts";
import { WORKFLOW_SCHEMA } from "./workflow.ts";

const FILE_SCHEMAS = {
  config: CONFIG_SCHEMA,
  pack: PACK_SCHEMA,
  role: ROLE_SCHEMA,
  skill: SKILL_SCHEMA,
  rule: RULE_SCHEMA,
  command: COMMAND_SCHEMA,
  workflow: WORKFLOW_SCHEMA,
  governance: GOVERNANCE_SCHEMA,
};

/** The JSON Schema of each kind of file, for editors. */
export function editorSchemas(): Record<string, JsonObject> {
  return Object.fromEntries(
    Object.entries(FILE_SCHEMAS).map(([name, schema]) => [
      name,
      { title: `rolepack ${name}`, ...(z.toJSONSchema(schema, { target: "draft-07" }) as object) },
    ]),
  );
}
