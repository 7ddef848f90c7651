/** In `dist/` this module is replaced by the same validators, compiled ahead of time by `scripts/validators.mjs`. */
import { Ajv, type ValidateFunction } from "ajv";
import type { JsonObject } from "../../core/json.ts";

/** @public for `scripts/validators.mjs` */
export const AJV_OPTIONS = {
  allErrors: true,
  verbose: true,
  strict: false,
  meta: false,
  validateSchema: false,
  ownProperties: true,
};

const ajv = new Ajv(AJV_OPTIONS);

/** `schema` is one of those that `schemas.ts` exports. */
export function validatorFor(schema: JsonObject): ValidateFunction {
  return ajv.compile(schema);
}
