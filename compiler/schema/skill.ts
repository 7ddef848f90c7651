import * as z from "zod/mini";
import { flag, hinted, jsonObject, optional, required, text, texts, type Validated } from "./values.ts";

export const SKILL_SCHEMA = z.strictObject({
  name: optional(text, "The skill's id. Default: its folder's name."),
  description: required(
    hinted(text.check(z.maxLength(1024)), "Say in up to 1,024 characters what the skill does, and when to use it."),
    "What the skill does and when to use it, in up to 1,024 characters.",
  ),
  license: optional(text, "The skill's licence."),
  compatibility: optional(
    text.check(z.maxLength(500)),
    "What the skill needs from its surroundings, in up to 500 characters.",
  ),
  metadata: optional(jsonObject, "Any further data about the skill."),
  "allowed-tools": optional(
    texts,
    "Tools that a host may let the skill use without asking. A role's own limits still hold.",
  ),
  "argument-hint": optional(texts, "What a host shows as the skill's arguments."),
  "disable-model-invocation": optional(flag, "Whether only a human may start the skill, on hosts that know this key."),
  "user-invocable": optional(flag, "Whether the skill is offered as a chat command, on hosts that know this key."),
});

export type RawSkill = Validated<typeof SKILL_SCHEMA>;
