/** Values are checked with jsonschema, which is a quarter of Ajv's size. A test holds the two to the same verdicts. */
import { type Schema, type ValidationError, Validator } from "jsonschema";
import { type JsonObject, own } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";

/** Restates in plain draft 7 what the compiler's Ajv also accepts: `nullable`, and keywords beside a `$ref`. */
function inDraft7(key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  // With a prototype, a property named `constructor` would count as declared.
  const schema = Object.assign(key === "properties" ? Object.create(null) : {}, value);
  if (schema.nullable === true && schema.type) schema.type = [schema.type, "null"].flat();
  if (typeof schema.$ref === "string") {
    schema.allOf = [{ $ref: schema.$ref }, ...(schema.allOf ?? [])];
    delete schema.$ref;
  }
  return schema;
}

function describe({ name, path, argument, message }: ValidationError): string | [] {
  const field = (...inner: string[]): string => `\`${[...path, ...inner].join("/")}\``;
  if (name === "required") return `${field(argument)} is missing`;
  if (name === "additionalProperties") return `${field(argument)} is not declared`;
  if (name === "type")
    return `${field()} ${argument.length > 0 ? `must be ${argument.join(" or ")}` : "is not allowed"}`;
  if (name === "enum") return `${field()} must be one of ${JSON.stringify(argument)}`;
  if (name === "minItems" || name === "maxItems")
    return `${field()} must NOT have ${name === "minItems" ? "fewer" : "more"} than ${argument} items`;
  if (name === "not") return `${field()} must not match its \`not\` schema`;
  // The errors of its parts follow it.
  return name === "allOf" ? [] : `${field()} ${message}`;
}

/** Checks values against declared fields, and fills in their defaults. */
export function checkFields(fields: Fields, given: JsonObject): { value: JsonObject; problems: string[] } {
  const whole = { type: "object", required: Object.keys(fields), additionalProperties: false, properties: fields };
  const schema: Schema = JSON.parse(JSON.stringify(whole), inDraft7);
  const value = structuredClone(given);
  let hasFilled = false;
  const fill = (holder: object, key: string, declared: Schema & { default?: unknown }): void => {
    if (declared.default === undefined || own(holder as JsonObject, key) !== undefined) return;
    Object.assign(holder, { [key]: structuredClone(declared.default) });
    hasFilled = true;
  };
  const fillTuple = (list: unknown, { items }: Schema): unknown => {
    if (Array.isArray(list) && Array.isArray(items))
      for (const [at, item] of items.entries()) fill(list, `${at}`, item);
    return list;
  };
  const validator = new Validator();
  const first = validator.validate(value, schema, { preValidateProperty: fill, rewrite: fillTuple });
  // A keyword may have been checked before the default that satisfies it was there.
  const { errors } = hasFilled ? validator.validate(value, schema) : first;
  return { value, problems: errors.flatMap(describe) };
}
