import type { JsonObject } from "../../core/json.ts";
import { OPERATION_NAMES, OPERATIONS, type Operation, type OperationName, type Parameter } from "./table.ts";

export interface ToolDefinition {
  name: OperationName;
  description: string;
  schema: JsonObject;
  alwaysLoaded: boolean;
}

/** What an optional choice is set to in a dialect where every property is required. */
export const NO_CHOICE = "none";

const SHAPES: Record<Parameter["type"], JsonObject> = {
  string: { type: "string" },
  integer: { type: "integer" },
  boolean: { type: "boolean" },
  list: { type: "array", items: { type: "string" } },
  json: { type: "object" },
};

function openProperty({ type, about, values, range, obvious }: Parameter): JsonObject {
  const details = !obvious && { description: about, ...(range && { minimum: range[0], maximum: range[1] }) };
  return { ...SHAPES[type], ...(values && { enum: [...values] }), ...details };
}

/** Flat, plain and required, with no bounds: the subset that every vendor's strict mode accepts. */
function strictProperty({ type, about, values, range, required, obvious }: Parameter): JsonObject {
  const blank = values ? NO_CHOICE : { string: '""', json: '""', list: "[]", integer: "-1", boolean: "false" }[type];
  const notes = [
    !obvious && about,
    type === "json" && "As JSON text.",
    !obvious && range && `From ${range[0]} to ${range[1]}.`,
    !required && `Give ${blank} to leave it out.`,
  ];
  const choices = values && { enum: required ? [...values] : [...values, NO_CHOICE] };
  const description = notes.filter(Boolean).join(" ");
  return { ...SHAPES[type === "json" ? "string" : type], ...(description && { description }), ...choices };
}

export function toolDefinitions(dialect: "open" | "strict"): ToolDefinition[] {
  return OPERATION_NAMES.map((name) => {
    const { about, parameters, alwaysLoaded }: Operation = OPERATIONS[name];
    const entries = Object.entries(parameters);
    const property = dialect === "strict" ? strictProperty : openProperty;
    const required = entries.filter(([, each]) => each.required || dialect === "strict").map(([key]) => key);
    const schema = {
      type: "object",
      properties: Object.fromEntries(entries.map(([key, parameter]) => [key, property(parameter)])),
      ...(required.length > 0 && { required }),
      // The handler refuses a stray input anyway, so only strict mode needs to be told.
      ...(dialect === "strict" && { additionalProperties: false }),
    };
    return { name, description: about, schema, alwaysLoaded: alwaysLoaded ?? false };
  });
}
