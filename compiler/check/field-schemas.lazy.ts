import { Ajv } from "ajv";
import type { JsonObject } from "../../core/json.ts";
import { messageOf } from "../../core/refusal.ts";

let strict: Ajv | undefined;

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
