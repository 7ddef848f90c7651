import { Ajv } from "ajv";
import type { JsonObject } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";
import { messageOf } from "../../core/refusal.ts";

let strict: Ajv | undefined;

function compile(fields: Fields): ReturnType<Ajv["compile"]> {
  const ajv = new Ajv({
    allErrors: true,
    useDefaults: true,
    strict: false,
    meta: false,
    validateSchema: false,
    logger: false,
  });
  return ajv.compile({
    type: "object",
    properties: fields,
    required: Object.keys(fields),
    additionalProperties: false,
  });
}

/** Checks values against declared fields, and fills in their defaults. */
export function checkFields(fields: Fields, given: JsonObject): { value: JsonObject; problems: string[] } {
  const value = structuredClone(given);
  const validate = compile(fields);
  validate(value);
  const problems = (validate.errors ?? []).map(({ keyword, instancePath, params, message }) => {
    const field = (name?: string): string => [instancePath.slice(1), name].filter(Boolean).join("/");
    if (keyword === "required") return `\`${field(params.missingProperty)}\` is missing`;
    if (keyword === "additionalProperties") return `\`${field(params.additionalProperty)}\` is not declared`;
    return `\`${field()}\` ${message}`;
  });
  return { value, problems };
}

/** Strict, so that a misspelt keyword is an error and not a check that never runs. */
export function flawOfField(name: string, schema: JsonObject): string | undefined {
  try {
    strict ??= new Ajv({
      strictSchema: true,
      strictTypes: false,
      strictTuples: false,
      logger: false,
      addUsedSchema: false,
    });
    strict.compile({ type: "object", properties: { [name]: schema } });
    return undefined;
  } catch (error) {
    return (messageOf(error).split(", data/")[0] ?? "").replace(
      /^(?:strict mode|schema is invalid): (?:data\/properties\/)?/,
      "",
    );
  } finally {
    strict?.removeSchema();
  }
}
