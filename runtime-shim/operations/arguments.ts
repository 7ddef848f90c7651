import { own } from "../../core/json.ts";
import { redact } from "../../core/redact.ts";
import { refuse } from "../../core/refusal.ts";
import { NO_CHOICE } from "./schemas.ts";
import { OPERATIONS, type Operation, type OperationName, type Parameter } from "./table.ts";

const MAX_CHARS = 100_000;

function isBlank(value: unknown, { type, values }: Parameter): boolean {
  if (value === undefined || value === null || (Array.isArray(value) && value.length === 0)) return true;
  if (typeof value === "string") return value.trim() === "" || (values !== undefined && value === NO_CHOICE);
  return type === "integer" && value === -1;
}

function parseObject(value: unknown): unknown {
  try {
    const parsed = typeof value === "string" ? JSON.parse(value) : value;
    return parsed !== null && typeof parsed === "object" && !Array.isArray(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/** The value in the parameter's type, or nothing if it does not fit. */
function convert(value: unknown, { type, values, verbatim, range = [0, 0] }: Parameter): unknown {
  if (verbatim) return typeof value === "string" ? value : undefined;
  const clean = (text: unknown): string | undefined =>
    typeof text === "string" && text.trim() ? redact(text.trim()) : undefined;
  switch (type) {
    case "string":
      return values ? values.find((each) => each === clean(value)?.toLowerCase()) : clean(value);
    case "integer": {
      const number = typeof value === "string" ? Number(value) : value;
      return typeof number === "number" && Number.isInteger(number) && number >= range[0] && number <= range[1]
        ? number
        : undefined;
    }
    case "boolean":
      return typeof value === "boolean" ? value : undefined;
    case "list": {
      const items = (Array.isArray(value) ? value : [value]).map(clean);
      return items.includes(undefined) ? undefined : items;
    }
    case "json":
      return parseObject(value);
  }
}

function expectation({ type, values, range }: Parameter): string {
  if (values) return `one of ${values.join(", ")}`;
  if (range) return `a whole number from ${range[0]} to ${range[1]}`;
  return {
    string: "text",
    integer: "a whole number",
    boolean: "true or false",
    list: "a list of texts",
    json: "a JSON object",
  }[type];
}

/** Checks arguments against the table, since hosts pass them on unchecked. The result's keys are in camel case. */
export function readArguments(name: OperationName, args: unknown): Record<string, unknown> {
  const { parameters }: Operation = OPERATIONS[name];
  const given = parseObject(args ?? {}) as Record<string, unknown> | undefined;
  const names = Object.keys(parameters).join(", ");
  if (!given) refuse("input-invalid", `${name} takes an object.`, `give any of: ${names}.`);
  if (JSON.stringify(given).length > MAX_CHARS) {
    refuse(
      "input-invalid",
      `The input is longer than ${MAX_CHARS} characters.`,
      "put long text in a file, and name the file.",
    );
  }
  const stray = Object.keys(given).find((key) => !own(parameters, key));
  if (stray) refuse("input-invalid", `${name} has no input \`${stray}\`.`, `give only: ${names}.`);

  const entries = Object.entries(parameters).flatMap(([key, parameter]) => {
    const blank = isBlank(given[key], parameter);
    if (blank && !parameter.required) return [];
    const value = blank ? undefined : convert(given[key], parameter);
    if (value === undefined) {
      refuse("input-invalid", `\`${key}\` is ${blank ? "missing" : "wrong"}.`, `give it as ${expectation(parameter)}.`);
    }
    return [[key.replace(/_(.)/g, (_all, letter: string) => letter.toUpperCase()), value]];
  });
  return Object.fromEntries(entries);
}
