import * as z from "zod/mini";
import { LINT_RULES } from "../diagnostics/messages.ts";
import { MCP_SERVER_SCHEMA } from "./mcp.ts";
import {
  duration,
  hinted,
  mapOf,
  matching,
  models,
  nonEmptyList,
  optional,
  required,
  text,
  texts,
  type Validated,
  wholeNumber,
} from "./values.ts";

const tokenCount = wholeNumber(1, 1e9, "Give a whole number of tokens, as in 32000.");

const provider = z.strictObject({
  api: optional(z.enum(["openai", "anthropic", "gemini"]), "The protocol of a model API."),
  host: optional(text, "A target whose headless command does the work, in place of an API."),
  baseUrl: optional(
    matching(/^https?:\/\/[^\s@?#]+$/, "Give an http or https address, with no password or query."),
    "The API's address. Default: the vendor's own.",
  ),
  model: optional(text, "The model, as its API or host names it."),
  keyEnv: optional(
    matching(/^[A-Z_][A-Z0-9_]*$/, "Give the name of the variable that holds the key, never the key."),
    "The environment variable that holds the API key.",
  ),
  maxOutputTokens: optional(tokenCount, "The most tokens in one reply of an API. Default: the model's own limit."),
  contextTokens: optional(tokenCount, "The model's context window, to which a role's history is trimmed."),
});

const timeouts = z.strictObject({
  step: optional(duration, "How long a role may work on one step. Default: 30m."),
  silence: optional(duration, "How long a model API may send nothing. Default: 2m."),
});

const lintSetting = z.optional(z.literal(["off", "on", false, true]));

export const CONFIG_SCHEMA = z.strictObject({
  $schema: optional(text, "Where an editor finds this schema, in a JSON config."),
  pack: required(text, "A folder, a bundled pack or an installed npm package."),
  targets: required(
    hinted(z.union([nonEmptyList(text), z.string()]), "List at least one target."),
    "The hosts to build for.",
  ),
  checks: optional(
    hinted(mapOf(text), "Map each name to a command, as in { test: npm test }."),
    "The project's own commands by name, as in `{ test: npm test }`.",
  ),
  mcp: optional(mapOf(MCP_SERVER_SCHEMA), "The project's MCP servers by name, each with a `command` or a `url`."),
  readOnlyTools: optional(texts, "The MCP tools that count as `read`, as in `mcp:*/get_*`."),
  models: optional(models, "The model for each category and target. It overrides the pack's choice."),
  providers: optional(
    mapOf(provider),
    "Where `run` can send a step: an `api` or a `host`, with `model`, `baseUrl`, `keyEnv`, `maxOutputTokens` and `contextTokens`.",
  ),
  routes: optional(mapOf(text), "The provider or host for each model category or role in `run`, and a `default`."),
  timeouts: optional(timeouts, "How long `run` gives a role's `step` (30m), and a model API's `silence` (2m)."),
  notify: optional(
    z.union([z.string(), nonEmptyList(text)]),
    "A command that `serve` runs when a task waits, escalates or fails.",
  ),
  prefix: optional(
    matching(/^[a-z][a-z0-9-]{0,15}$/, "Use up to 16 lower-case letters, digits and hyphens."),
    "Text that goes before every emitted name, to keep clear of the project's own names.",
  ),
  enforce: optional(
    z.enum(["block", "warn"]),
    "`warn` records refusals without making them. No receipt is then verified.",
  ),
  sandbox: optional(
    hinted(z.literal(["on", "off", true, false]), "Write `on` or `off`."),
    "`on` turns on each host's own sandbox in chats. Under `run` a sandbox is on unless this is `off`.",
  ),
  lint: optional(
    z.strictObject(Object.fromEntries(LINT_RULES.map((code) => [code, lintSetting]))),
    "Lint rules to switch off, as in `{ writes-open-shell: off }`.",
  ),
});

export type RawConfig = Validated<typeof CONFIG_SCHEMA>;
