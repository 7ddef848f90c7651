import { createRequire } from "node:module";
import { Ajv } from "ajv";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flawOfField } from "../../compiler/check/field-schemas.lazy.ts";

const { checkFields } = createRequire(import.meta.url)("../../dist/runtime/parts/fields.cjs");

const text = { type: "string" };
const SCHEMAS = [
  {},
  text,
  { type: "string", default: "x", minLength: 1, maxLength: 1 },
  { type: "string", nullable: true, pattern: "^\\p{L}+$" },
  { type: ["integer", "boolean"], exclusiveMinimum: 0, maximum: 2 },
  { type: "number", multipleOf: 0.5 },
  { enum: ["a", 1, null, { a: 1 }] },
  { const: [1] },
  { not: text },
  { type: "array", items: text, minItems: 1, maxItems: 2, uniqueItems: true },
  { type: "array", items: [{ type: "number", default: 1 }], additionalItems: false, minItems: 1 },
  { type: "array", contains: { type: "number" } },
  { type: "array", items: { type: "object", properties: { a: { default: 1 } } } },
  { type: "object", required: ["a"], properties: { a: { ...text, default: "x" } }, default: {} },
  { type: "object", properties: { a: text, b: false }, additionalProperties: false },
  { type: "object", patternProperties: { "^a": text }, additionalProperties: { type: "number" }, maxProperties: 1 },
  { type: "object", propertyNames: { maxLength: 1 }, dependencies: { a: ["b"] } },
  { anyOf: [text, { type: "array" }] },
  { oneOf: [{ type: "number" }, { type: "integer" }] },
  { allOf: [{ type: "object", properties: { a: { default: 2 } } }, { required: ["a", "b"] }] },
  JSON.parse('{ "if": { "type": "string" }, "then": { "minLength": 2 }, "else": { "type": "null" } }'),
  { $defs: { name: text }, $ref: "#/properties/field/$defs/name", minLength: 2 },
];

const leaf = fc.constantFrom("", "a", "ab", "é", "😀", 0, 1, 1.5, 3, true, null);
const objectOf = (value) => fc.dictionary(fc.constantFrom("a", "b", "constructor"), value, { noNullPrototype: true });
const flat = fc.oneof(leaf, objectOf(leaf));
const given = fc.record(
  { field: fc.oneof(flat, fc.array(flat, { maxLength: 3 })) },
  { requiredKeys: [], noNullPrototype: true },
);

test.each(SCHEMAS)("a value is judged and filled in as the compiler's Ajv would: %j", (field) => {
  expect(flawOfField("field", field)).toBeUndefined();
  const whole = { type: "object", properties: { field }, required: ["field"], additionalProperties: false };
  const validate = new Ajv({ useDefaults: true, strict: false, meta: false, validateSchema: false }).compile(whole);
  const property = fc.property(given, (input) => {
    const expected = structuredClone(input);
    const { value, problems } = checkFields({ field }, input);
    expect(problems.length === 0).toBe(validate(expected));
    if (problems.length === 0) expect(JSON.stringify(value)).toBe(JSON.stringify(expected));
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("the compiler refuses `format`, which the shim does not check", () => {
  expect(flawOfField("field", { type: "string", format: "date" })).toContain("unknown format");
});

test("each problem names its field", () => {
  const fields = { goal: text, size: { enum: ["s", "m"] }, paths: { type: "array", items: text } };
  expect(checkFields(fields, { size: "l", paths: ["a", 2], constructor: 1 }).problems).toEqual([
    "`goal` is missing",
    "`constructor` is not declared",
    '`size` must be one of ["s","m"]',
    "`paths/1` must be string",
  ]);
});
