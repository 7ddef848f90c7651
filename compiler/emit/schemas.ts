/** The JSON Schemas as files, for editors. A project has its own copy, so that a teammate needs no install. */
import type { JsonObject } from "../../core/json.ts";
import { ROLEPACK_DIR } from "../../core/names.ts";
import { KEY_MEANINGS } from "../load/meanings.ts";
import { CONFIG_SCHEMA, GOVERNANCE_SCHEMA, PACK_SCHEMA, ROLE_SCHEMA, WORKFLOW_SCHEMA } from "../load/schemas.ts";
import type { FileOutput } from "../target.ts";
import { jsonFile } from "./formats.ts";

function explained(schema: JsonObject, meanings: Record<string, string>): JsonObject {
  const properties = Object.entries(schema.properties as Record<string, JsonObject>).map(([key, each]) => [
    key,
    { ...each, description: meanings[key] },
  ]);
  return { ...schema, properties: Object.fromEntries(properties) };
}

export function editorSchemas(): Record<string, JsonObject> {
  const schemas = {
    config: explained(CONFIG_SCHEMA, KEY_MEANINGS.config),
    pack: explained(PACK_SCHEMA, KEY_MEANINGS.pack),
    role: explained(ROLE_SCHEMA, KEY_MEANINGS.role),
    governance: explained(GOVERNANCE_SCHEMA, KEY_MEANINGS.governance),
    workflow: {
      ...explained(WORKFLOW_SCHEMA, KEY_MEANINGS.workflow),
      $defs: { step: explained(WORKFLOW_SCHEMA.$defs.step, KEY_MEANINGS.step) },
    },
  };
  return Object.fromEntries(
    Object.entries(schemas).map(([name, schema]) => [
      name,
      { $schema: "http://json-schema.org/draft-07/schema#", title: `rolepack ${name}`, ...schema },
    ]),
  );
}

export function schemaFiles(): FileOutput[] {
  return Object.entries(editorSchemas()).map(([name, schema]) =>
    jsonFile(`${ROLEPACK_DIR}/schemas/${name}.json`, schema),
  );
}

/** Starts a scaffolded YAML file with the line by which an editor finds its schema. */
export function withSchemaLine(file: FileOutput): FileOutput {
  const name = /^(?:rolepack\.|[^/]+\/)(config|pack|governance|workflow(?=s\/))[^.]*\.yaml$/.exec(file.path)?.[1];
  const up = "../".repeat(file.path.split("/").length - 1) || "./";
  return name
    ? { ...file, content: `# yaml-language-server: $schema=${up}${ROLEPACK_DIR}/schemas/${name}.json\n${file.content}` }
    : file;
}
