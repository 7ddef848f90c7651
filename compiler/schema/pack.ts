import * as z from "zod/mini";
import {
  flag,
  hinted,
  level,
  mapOf,
  models,
  nonEmptyList,
  optional,
  required,
  text,
  texts,
  type Validated,
} from "./values.ts";

const profile = z.strictObject({
  roles: required(texts, "The roles that a task with this profile may use, or `all`."),
  levels: optional(
    hinted(z.union([z.array(level), level]), "Give a level from 1 to 4."),
    "The levels of task that get this profile.",
  ),
  keywords: optional(texts, "Words in a task's title that choose this profile."),
  default: optional(flag, "Whether a task gets this profile when nothing else chooses one."),
});

export const PACK_SCHEMA = z.strictObject({
  name: required(text, "The pack's name."),
  version: required(z.union([z.string(), z.number()]), "The pack's version."),
  description: required(text, "What the team is for."),
  lead: optional(text, "The role that the host's main agent plays."),
  extends: optional(
    hinted(z.union([text, nonEmptyList(text)]), "Name a pack, or list several."),
    "One pack or a list of packs. A later one overrides parts by id, and gates add up.",
  ),
  models: optional(models, "The model for each category and target."),
  profiles: optional(mapOf(profile), "The roles that a task may use, chosen by `levels`, `keywords` or `default`."),
  sections: optional(texts, "Headings that every role must have."),
});

export type RawPack = Validated<typeof PACK_SCHEMA>;
