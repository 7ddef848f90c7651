/** The JSON Schema of each file that an author writes. A `description` is the fix that a wrong value is given. */

import type { JsonObject } from "../../core/json.ts";
import { LINT_RULES } from "../diagnostics/messages.ts";

function object(properties: Record<string, JsonObject>, ...required: string[]): JsonObject {
  return { type: "object", properties, required, additionalProperties: false };
}

function mapOf(values: JsonObject): JsonObject {
  return { type: "object", additionalProperties: values };
}

const text = {
  type: "string",
  pattern: "\\S",
  description: "Give some text, in quotes if it looks like a number or a list.",
};
const flag = { type: "boolean", description: "Write true or false." };
const count = { type: "integer", minimum: 1, maximum: 200, description: "Give a whole number from 1 to 200." };
const level = { type: "integer", minimum: 1, maximum: 4, description: "Give a level from 1 to 4." };
const texts = { type: ["array", "string", "null"], items: text, description: "Give a list, as in [one, two]." };
const duration = {
  type: "string",
  pattern: "^(\\d+(\\.\\d+)? ?(ms|s|m|min|h|d) ?)+$",
  description: "Give a time with its unit, as in 90s, 30m, 2h or 1d.",
};
const models = mapOf({ ...mapOf(text), description: "Map each target to a model, as in { claude-code: opus }." });
const fields = mapOf({ type: "object", description: "Give a JSON Schema, as in { type: string }." });

export const CONFIG_SCHEMA = object(
  {
    $schema: text,
    pack: text,
    targets: { type: ["array", "string"], items: text, minItems: 1, description: "List at least one target." },
    models,
    providers: mapOf(
      object({
        api: { enum: ["openai", "anthropic", "gemini"] },
        host: text,
        baseUrl: {
          type: "string",
          pattern: "^https?://[^\\s@?#]+$",
          description: "Give an http or https address, with no password or query.",
        },
        model: text,
        keyEnv: {
          type: "string",
          pattern: "^[A-Z_][A-Z0-9_]*$",
          description: "Give the name of the variable that holds the key, never the key.",
        },
      }),
    ),
    routes: mapOf(text),
    timeouts: object({ step: duration, silence: duration }),
    notify: { type: ["string", "array"], items: text, minItems: 1 },
    prefix: {
      type: "string",
      pattern: "^[a-z][a-z0-9-]{0,15}$",
      description: "Use up to 16 lower-case letters, digits and hyphens.",
    },
    enforce: { enum: ["block", "warn"] },
    lint: object(Object.fromEntries(LINT_RULES.map((code) => [code, { enum: ["off", "on", false, true] }]))),
  },
  "pack",
  "targets",
);

export const PACK_SCHEMA = object(
  {
    name: text,
    version: { type: ["string", "number"] },
    description: text,
    lead: text,
    extends: text,
    models,
    profiles: mapOf(
      object(
        {
          roles: texts,
          levels: { ...level, type: ["array", "integer"], items: level },
          keywords: texts,
          default: flag,
        },
        "roles",
      ),
    ),
    sections: texts,
  },
  "name",
  "version",
  "description",
);

export const ROLE_SCHEMA = object(
  {
    name: text,
    title: text,
    description: text,
    doNotUseWhen: text,
    source: text,
    tools: texts,
    writes: texts,
    commands: texts,
    reportsTo: text,
    delegates: texts,
    skills: texts,
    model: text,
    targets: mapOf({ type: "object" }),
  },
  "description",
);

export const SKILL_SCHEMA = object(
  {
    name: text,
    description: {
      ...text,
      maxLength: 1024,
      description: "Say in up to 1,024 characters what the skill does, and when to use it.",
    },
    license: text,
    compatibility: { ...text, maxLength: 500 },
    metadata: { type: "object" },
    "allowed-tools": texts,
    "argument-hint": texts,
    "disable-model-invocation": flag,
    "user-invocable": flag,
  },
  "description",
);

export const RULE_SCHEMA = object({ description: text, globs: texts });

const step = { $ref: "#/$defs/step" };
const steps = { ...mapOf(step), minProperties: 1, description: "Give a map of at least one step, each under its id." };
const condition = { type: ["string", "boolean"], description: "Give a CEL expression." };
const scalar = { type: ["string", "number", "boolean"] };

export const WORKFLOW_SCHEMA = {
  ...object(
    {
      description: text,
      level,
      input: fields,
      triggers: {
        type: "array",
        items: object({ cron: text, at: text, files: text, timezone: text, input: { type: "object" } }),
      },
      steps,
    },
    "description",
    "steps",
  ),
  $defs: {
    step: object({
      next: text,
      attempts: count,
      onFail: text,
      role: text,
      skill: text,
      brief: text,
      produces: texts,
      output: fields,
      model: text,
      must: texts,
      mustNot: texts,
      reviews: text,
      advisory: flag,
      run: { type: ["string", "array", "boolean"], items: scalar, minItems: 1, minLength: 1 },
      cwd: text,
      env: mapOf(scalar),
      idempotent: flag,
      timeout: { ...duration, type: ["string", "number"], exclusiveMinimum: 0 },
      if: condition,
      then: text,
      else: text,
      each: { type: ["string", "array"] },
      while: condition,
      max: count,
      do: step,
      parallel: steps,
      workflow: text,
      with: { type: "object" },
      approval: text,
      files: texts,
      grants: text,
      ask: text,
      choices: { type: "array", items: scalar, minItems: 1 },
    }),
  },
};

const screen = {
  signals: texts,
  when: text,
  severity: {
    type: "integer",
    minimum: 1,
    maximum: 5,
    description: "Give 5 to stop, 4 to hold, 3 for caution, or less for a note.",
  },
  owner: text,
  advice: text,
};

export const GOVERNANCE_SCHEMA = object({
  gates: mapOf(object({ commands: texts, writes: texts, tools: texts })),
  guards: {
    type: "array",
    items: object({ to: text, when: condition, require: condition, message: text }, "to", "require", "message"),
  },
  lifecycle: object({
    states: texts,
    edges: {
      type: ["object", "array"],
      additionalProperties: texts,
      items: object({ from: texts, to: texts }, "from", "to"),
    },
  }),
  sla: {
    ...object({ 1: duration, 2: duration, 3: duration, 4: duration }),
    description: "Map each level to a time, as in { 2: 30m }.",
  },
  maxConcurrent: count,
  screens: {
    type: ["object", "array"],
    additionalProperties: object(screen, "severity", "advice"),
    items: object({ id: text, ...screen }, "id", "severity", "advice"),
  },
  requireTask: { type: ["boolean", "array"], items: text, minItems: 1 },
});

export function keysOf(schema: JsonObject): string[] {
  return Object.keys(schema.properties ?? {});
}
