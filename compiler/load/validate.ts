import type { ErrorObject } from "ajv";
import { distance } from "fastest-levenshtein";
import type { JsonObject } from "../../core/json.ts";
import type { Diagnostic } from "../diagnostics/report.ts";
import { type Report, suggest } from "../diagnostics/report.ts";
import { keysOf } from "./schemas.ts";
import type { Located } from "./source.ts";
import { validatorFor } from "./validators.ts";

const TYPE_NAMES: Record<string, string> = {
  object: "a map",
  array: "a list",
  string: "text",
  integer: "a whole number",
  number: "a number",
  boolean: "true or false",
};

function problemOf({ keyword, params, message }: ErrorObject): string {
  if (keyword === "type")
    return `must be ${[params.type]
      .flat()
      .flatMap((type) => TYPE_NAMES[type] ?? [])
      .join(" or ")}`;
  if (keyword === "enum") return `must be one of ${params.allowedValues.join(", ")}`;
  return keyword === "pattern" ? "does not have the right form" : (message ?? "is wrong");
}

export function fits(schema: JsonObject, value: unknown): boolean {
  return validatorFor(schema)(value);
}

/** Only a key that can be meant in one way is corrected, and never into one that the map already has. */
function respelling(from: string, known: string[], map: object): Diagnostic["repair"] {
  const plain = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");
  const [to, other] = known.filter((key) => distance(plain(key), plain(from)) <= Number(from.length > 3));
  return to && !other && !(to in map) ? { from, to } : undefined;
}

/** Marks a map from which a wrong entry was taken, so that later checks do not report the gap as a second error. */
export const DAMAGED = Symbol("damaged");

function discard(root: unknown, path: string[]): void {
  let holder: Record<PropertyKey, unknown> | undefined;
  let key = "";
  let node = root;
  for (const step of path) {
    if (node === null || typeof node !== "object") return;
    if (!Array.isArray(node)) [holder, key] = [node as Record<string, unknown>, step];
    node = (node as Record<string, unknown>)[step];
  }
  if (!holder) return;
  delete holder[key];
  holder[DAMAGED] = true;
}

/**
 * Reports every way in which a document breaks its schema, and returns what is left without the wrong entries,
 * so that one run finds the other errors too. Any key may therefore be missing.
 */
export function validate<Shape>(
  schema: JsonObject,
  { value, spot }: Located<unknown>,
  report: Report,
): Located<Partial<Shape>> {
  const check = validatorFor(schema);
  check(value);
  for (const error of check.errors ?? []) {
    const path = error.instancePath
      .split("/")
      .slice(1)
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const { additionalProperty, missingProperty } = error.params;
    if (error.keyword === "additionalProperties") {
      const known = keysOf(error.parentSchema as JsonObject);
      const hint = suggest(additionalProperty, known);
      report.add(
        "key-unknown",
        spot.key(...path, additionalProperty),
        { key: additionalProperty, hint },
        respelling(additionalProperty, known, error.data as object),
      );
      discard(value, [...path, additionalProperty]);
    } else if (error.keyword === "required") {
      report.add("key-missing", spot.at(...path), { key: missingProperty });
    } else {
      const key = path.findLast((step) => !/^\d+$/.test(step)) ?? "the file";
      report.add("value-invalid", spot.at(...path), {
        key,
        problem: problemOf(error),
        hint: error.parentSchema?.description ?? "Change the value.",
      });
      discard(value, path);
    }
  }
  const isMap = value !== null && typeof value === "object" && !Array.isArray(value);
  return { value: isMap ? value : {}, spot };
}
