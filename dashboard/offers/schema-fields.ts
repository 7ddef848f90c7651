/** Makes a form's fields from the JSON Schema of a workflow's input or a step's output. */
import type { Json, JsonObject } from "../../core/json.ts";
import type { Fields } from "../../core/policy.ts";
import { type Field, type Option, optionsOf } from "./offer.ts";

const YES_OR_NO: Option[] = [
  { value: true, label: "Yes" },
  { value: false, label: "No" },
];

function typeOf({ type }: JsonObject): Json | undefined {
  const types = [type].flat().filter((each) => each !== "null");
  return types.length === 1 ? types[0] : undefined;
}

function choicesOf(schema: JsonObject): Option[] | undefined {
  if (Array.isArray(schema.enum)) return optionsOf(schema.enum);
  if ("const" in schema) return optionsOf([schema.const as Json]);
  return typeOf(schema) === "boolean" ? YES_OR_NO : undefined;
}

function shapeOf(schema: JsonObject): Pick<Field, "kind" | "options" | "fields" | "limits"> {
  const [type, options] = [typeOf(schema), choicesOf(schema)];
  const { minimum: min, maximum: max, minLength, maxLength } = schema as Record<string, number>;
  const items = (schema.items ?? { type: "string" }) as JsonObject;
  if (options) return { kind: "choice", options };
  if (type === "integer" || type === "number") return { kind: type, limits: { min, max } };
  // A schema's pattern may match any part of a text, and a form's has to match all of it.
  if (type === "string" && schema.pattern)
    return { kind: "line", limits: { minLength, maxLength, pattern: `.*(?:${schema.pattern}).*` } };
  if (type === "string" || Object.keys(schema).every((key) => ["default", "description", "title"].includes(key)))
    return { kind: "text", limits: { minLength, maxLength } };
  if (type === "array" && choicesOf(items)) return { kind: "choices", options: choicesOf(items) };
  if (type === "array" && typeOf(items) === "string") return { kind: "lines" };
  if (type === "array" && ["integer", "number"].includes(String(typeOf(items)))) return { kind: "numbers" };
  if (type !== "object" || !schema.properties) return { kind: "json" };
  const required = (schema.required ?? []) as string[];
  return { kind: "group", fields: fieldsOf(schema.properties as Fields, (name) => required.includes(name)) };
}

function inWords(name: string): string {
  const words = name.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`).replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function describeDefault(value: Json | undefined): string | undefined {
  if (value === undefined || value === "" || (Array.isArray(value) && value.length === 0)) return undefined;
  const words = [value].flat().map((each) => {
    if (typeof each === "boolean") return each ? "Yes" : "No";
    return typeof each === "object" ? JSON.stringify(each) : each;
  });
  return `If left empty: ${words.join(", ")}`;
}

export function fieldsOf(fields: Fields, isRequired: (name: string) => boolean = () => true): Field[] {
  return Object.entries(fields).map(([name, schema]) => ({
    name,
    label: typeof schema.title === "string" ? schema.title : inWords(name),
    required: isRequired(name) && !("default" in schema),
    hint: [schema.description, describeDefault(schema.default)].filter(Boolean).join(" ") || undefined,
    ...shapeOf(schema),
  }));
}
