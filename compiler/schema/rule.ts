import * as z from "zod/mini";
import { optional, text, texts, type Validated } from "./values.ts";

export const RULE_SCHEMA = z.strictObject({
  description: optional(text, "What the rule is about."),
  globs: optional(texts, "The files to which the rule applies. Default: it always applies."),
});

export type RawRule = Validated<typeof RULE_SCHEMA>;
