import * as z from "zod/mini";
import { flag, jsonObject, mapOf, optional, text, texts, type Validated } from "./values.ts";

export const COMMAND_SCHEMA = z.strictObject({
  description: optional(text, "What the command does. Default: its first line."),
  "argument-hint": optional(texts, "What a host shows as the command's arguments."),
  "allowed-tools": optional(
    texts,
    "Tools that Claude Code may let the command use without asking. A role's own limits still hold.",
  ),
  "disable-model-invocation": optional(
    flag,
    "Whether only a human may start the command, on hosts that know this key.",
  ),
  targets: optional(mapOf(jsonObject), "Extra fields for a host's own command file, by target."),
});

export type RawCommand = Validated<typeof COMMAND_SCHEMA>;
