/**
 * The building blocks of the file schemas. Each kind of file has one schema in this folder, which gives its type,
 * its validator, its JSON Schema for editors and its table in the reference page.
 */
import * as z from "zod/mini";
import type { Json } from "../../core/json.ts";
import type { Level } from "../../core/policy.ts";

/** The fix that a diagnostic offers for a wrong value. */
export const HINTS = z.registry<{ hint: string }>();

export function hinted<Schema extends z.ZodMiniType>(schema: Schema, hint: string): Schema {
  HINTS.add(schema, { hint });
  return schema;
}

function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}

/** A key that must be given. Editors and the reference page show its description. */
export function required<Schema extends z.ZodMiniType>(
  schema: Schema,
  description: string,
): z.ZodMiniNonOptional<Schema> {
  return described(z.nonoptional(schema), description);
}

/** A key that may be left out. Editors and the reference page show its description. */
export function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  return described(z.optional(schema), description);
}

export function mapOf<Schema extends z.ZodMiniType>(values: Schema): z.ZodMiniRecord<z.ZodMiniString, Schema> {
  return z.record(z.string(), values);
}

export function nonEmptyList<Schema extends z.ZodMiniType>(items: Schema): z.ZodMiniArray<Schema> {
  return z.array(items).check(z.minLength(1));
}

export function matching(pattern: RegExp, hint: string): z.ZodMiniString<string> {
  return hinted(z.string().check(z.regex(pattern)), hint);
}

export function wholeNumber(least: number, most: number, hint: string): z.ZodMiniNumber<number> {
  return hinted(z.int().check(z.gte(least), z.lte(most)), hint);
}

/** Whatever YAML can hold is JSON by the time that it is validated. */
export const json = z.unknown() as z.ZodMiniType<Json>;
export const jsonObject = mapOf(json);

export const text = matching(/\S/, "Give some text, in quotes if it looks like a number or a list.");
export const flag = hinted(z.boolean(), "Write true or false.");
export const count = wholeNumber(1, 200, "Give a whole number from 1 to 200.");
export const level = wholeNumber(1, 4, "Give a level from 1 to 4.") as z.ZodMiniType<Level>;
export const condition = hinted(z.union([z.string(), z.boolean()]), "Give a CEL expression.");

/** A list, or one text with commas between its items. A key with nothing after it is an empty list. */
export const texts = hinted(z.union([z.array(text), z.string(), z.null()]), "Give a list, as in [one, two].");
export type Texts = z.infer<typeof texts>;

export const DURATION_HINT = "Give a time with its unit, as in 90s, 30m, 2h or 1d.";
export const duration = matching(/^(\d+(\.\d+)? ?(ms|s|m|min|h|d) ?)+$/, DURATION_HINT);

export const models = mapOf(hinted(mapOf(text), "Map each target to a model, as in { claude-code: opus }."));
export type Models = z.infer<typeof models>;

/** Marks a map from which a wrong entry was removed, so that later checks do not report the gap as a second error. */
export const DAMAGED = Symbol("damaged");

/** What validation leaves of a value. Wrong entries are removed, so any named key may be missing. */
export type Remaining<Value> = Json extends Value
  ? Value
  : Value extends (infer Item)[]
    ? Remaining<Item>[]
    : Value extends object
      ? string extends keyof Value
        ? { [Key in keyof Value]: Remaining<Value[Key]> }
        : { [Key in keyof Value]?: Remaining<Value[Key]> } & { [DAMAGED]?: true }
      : Value;

/** The type of a file, or of a part of one, after validation against this schema. */
export type Validated<Schema> = Remaining<z.infer<Schema>>;
