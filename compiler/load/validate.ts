/** Checks a document against its schema, and turns each of zod's issues into a diagnostic with a position and a fix. */
import { distance } from "fastest-levenshtein";
import type * as z from "zod/mini";
import { memoizeFor } from "../../core/memoize.ts";
import { type Diagnostic, type Report, suggest } from "../diagnostics/report.ts";
import { DAMAGED, HINTS, type Validated } from "../schema/values.ts";
import type { Located } from "./source.ts";

type Schema = z.core.$ZodType;
type Issue = z.core.$ZodIssue;
type Key = string | number;

const TYPE_NAMES: Record<string, string> = {
  object: "a map",
  record: "a map",
  array: "a list",
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
};

function isMap(value: unknown): value is Record<PropertyKey, unknown> {
  return value !== null && typeof value === "object" && !Array.isArray(value);
}

function definitionOf(schema: Schema): z.core.$ZodTypes["_zod"]["def"] {
  return (schema as z.core.$ZodTypes)._zod.def;
}

/** The schema without the wrappers that only make it optional or lazy. */
function unwrapped(schema: Schema): Schema {
  const definition = definitionOf(schema);
  if ("innerType" in definition) return unwrapped(definition.innerType);
  return definition.type === "lazy" ? unwrapped(definition.getter()) : schema;
}

/** The forms that a value may take. Those of one union differ in their type, so a value can only mean one. */
function formsOf(schema: Schema): Schema[] {
  const definition = definitionOf(unwrapped(schema));
  return definition.type === "union" ? definition.options.flatMap(formsOf) : [unwrapped(schema)];
}

/** The schema of what a list holds at an index, or a map under a key. */
function childOf(schema: Schema, key: Key): Schema {
  for (const definition of formsOf(schema).map(definitionOf)) {
    if (typeof key === "number" && definition.type === "array") return definition.element;
    if (typeof key === "string" && definition.type === "record") return definition.valueType;
    if (typeof key === "string" && definition.type === "object") return definition.shape[key] ?? schema;
  }
  return schema;
}

/** The keys that a map of this schema may have. */
export const keysOf = memoizeFor((schema: Schema): string[] =>
  formsOf(schema)
    .map(definitionOf)
    .flatMap((definition) => (definition.type === "object" ? Object.keys(definition.shape) : [])),
);

function isWrongType({ code, path }: Issue): boolean {
  return (code === "invalid_type" || code === "invalid_value") && path.length === 0;
}

/** Replaces a union's issue with the issues of the form that the value's type shows was meant, if there is one. */
function narrowed(issue: Issue): Issue[] {
  const meant = issue.code === "invalid_union" ? issue.errors.find((issues) => !issues.some(isWrongType)) : undefined;
  return meant ? meant.flatMap((inner) => narrowed({ ...inner, path: [...issue.path, ...inner.path] })) : [issue];
}

/** What a value of the wrong type should have been, in words. */
function expectedBy(issue: Issue): string[] {
  if (issue.code === "invalid_union") return issue.errors.flat().filter(isWrongType).flatMap(expectedBy);
  if (issue.code === "invalid_value") return [`one of ${issue.values.join(", ")}`];
  const name = issue.code === "invalid_type" ? TYPE_NAMES[issue.expected] : undefined;
  return name ? [name] : [];
}

function problemOf(issue: Issue): string {
  switch (issue.code) {
    case "too_small":
      if (issue.origin !== "number") return "must not be empty";
      return `must be ${issue.inclusive ? ">=" : ">"} ${issue.minimum}`;
    case "too_big":
      return issue.origin === "string"
        ? `must not be longer than ${issue.maximum} characters`
        : `must be <= ${issue.maximum}`;
    case "invalid_format":
      return "does not have the right form";
    case "custom":
      return issue.message;
    default:
      return `must be ${expectedBy(issue).join(" or ")}`;
  }
}

/** Only a key that can be meant in one way is corrected, and never into one that the map already has. */
function respelling(from: string, known: string[], map: object): Diagnostic["repair"] {
  const plain = (key: string): string => key.toLowerCase().replace(/[-_]/g, "");
  const [to, other] = known.filter((key) => distance(plain(key), plain(from)) <= Number(from.length > 3));
  return to && !other && !(to in map) ? { from, to } : undefined;
}

function valueAt(root: unknown, path: Key[]): unknown {
  return path.reduce((node, key) => (node as Record<Key, unknown> | undefined)?.[key], root);
}

/** Removes a wrong value from the nearest map that holds it. A list goes whole, so that no item changes its index. */
function discard(root: unknown, path: Key[]): void {
  const depth = path.findLastIndex((key) => typeof key === "string");
  const holder = depth < 0 ? undefined : valueAt(root, path.slice(0, depth));
  if (!isMap(holder)) return;
  delete holder[path[depth] as string];
  holder[DAMAGED] = true;
}

/** Reports one issue, and returns the paths of the values that it shows to be wrong. */
function reportIssue(issue: Issue, root: Schema, { value, ref }: Located<unknown>, report: Report): Key[][] {
  const path = issue.path as Key[];
  const schema = path.reduce(childOf, root);
  const found = valueAt(value, path);
  if (issue.code === "unrecognized_keys") {
    const known = keysOf(schema);
    for (const key of issue.keys)
      report.add(
        "key-unknown",
        ref.key(...path, key),
        { key, hint: suggest(key, known) },
        respelling(key, known, found as object),
      );
    return issue.keys.map((key) => [...path, key]);
  }
  const key = path.findLast((each) => !/^\d+$/.test(String(each))) ?? "the file";
  if (found === undefined) {
    report.add("key-missing", ref.at(...path.slice(0, -1)), { key });
    return [];
  }
  const hint = HINTS.get(unwrapped(schema))?.hint ?? "Change the value.";
  report.add("value-invalid", ref.at(...path), { key, problem: problemOf(issue), hint });
  return [path];
}

/**
 * Reports every way in which a document breaks its schema, and returns what is left without the wrong entries,
 * so that one run finds the other errors too.
 */
export function validate<FileSchema extends z.ZodMiniType>(
  schema: FileSchema,
  document: Located<unknown>,
  report: Report,
): Located<Validated<FileSchema>> {
  const { value, ref } = document;
  const { error } = schema.safeParse(value);
  if (!error) return document as Located<Validated<FileSchema>>;
  const issues = error.issues.flatMap(narrowed);
  // A value of the wrong type can fail further checks too, which would only repeat the first.
  const firstIssues = new Map(
    issues.toReversed().map((issue) => [JSON.stringify([issue.path, issue.code === "unrecognized_keys"]), issue]),
  );
  const wrong = [...firstIssues.values()].reverse().flatMap((issue) => reportIssue(issue, schema, document, report));
  for (const path of wrong) discard(value, path);
  return { value: (isMap(value) ? value : {}) as Validated<FileSchema>, ref };
}
