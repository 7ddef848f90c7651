import * as z from "zod/mini";
import { jsonObject, mapOf, optional, required, text, texts, type Validated } from "./values.ts";

export const ROLE_SCHEMA = z.strictObject({
  name: optional(text, "The role's id. Default: the file's name."),
  title: optional(text, "A display name, in any script."),
  description: required(text, "When to use the role."),
  doNotUseWhen: optional(text, "When not to use it."),
  source: optional(text, "Where the role came from, and under what licence."),
  tools: optional(
    texts,
    "`read`, `write`, `shell`, `web`, `mcp:SERVER` or `mcp:SERVER/TOOL`, with `*` and `!`. Default: all.",
  ),
  writes: optional(texts, "Globs that narrow `write`. Default: the project."),
  commands: optional(texts, "Command prefixes that narrow `shell`, with `*` and `!`. Default: any command."),
  reportsTo: optional(text, "Its manager. Default: the lead."),
  delegates: optional(texts, "The roles that it may start. Default: its direct reports."),
  skills: optional(texts, "The skills that it gets."),
  model: optional(text, "A model category."),
  targets: optional(mapOf(jsonObject), "Extra fields for a host's own agent file, by target."),
});

export type RawRole = Validated<typeof ROLE_SCHEMA>;
