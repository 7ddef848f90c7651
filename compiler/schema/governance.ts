import * as z from "zod/mini";
import { TOKEN_AMOUNT } from "../../core/tokens.ts";
import { GATE_SCHEMA, PRESETS_SCHEMA, PROGRAM_SCHEMA } from "./gate.ts";
import {
  condition,
  count,
  duration,
  hinted,
  mapOf,
  matching,
  nonEmptyList,
  optional,
  required,
  text,
  texts,
  type Validated,
  wholeNumber,
} from "./values.ts";

const guard = z.strictObject({
  to: required(text, "The state that the task is about to enter."),
  when: optional(condition, "A CEL condition under which the guard applies. Default: always."),
  require: required(condition, "A CEL condition that must hold."),
  message: required(text, "What the lead is told if it does not hold."),
});

const edge = z.strictObject({
  from: required(texts, "The states that the edge leaves."),
  to: required(texts, "The states that it leads to."),
});

const lifecycle = z.strictObject({
  states: optional(texts, "States that are added to the built-in ones."),
  edges: optional(
    z.union([mapOf(texts), z.array(edge)]),
    "The moves that are added, from each state to its next states.",
  ),
});

const screen = z.strictObject({
  signals: optional(texts, "Phrases to look for in the text."),
  when: optional(text, "A CEL condition over the facts that the caller gives."),
  question: optional(text, "A yes-or-no question that the calling role answers if the phrases find nothing."),
  severity: required(
    wholeNumber(1, 5, "Give 5 to stop, 4 to hold, 3 for caution, or less for a note."),
    "How serious a match is, from 1 to 5.",
  ),
  owner: optional(text, "The role that should look at a match."),
  advice: required(text, "What to do about a match."),
});

const workingTime = z.optional(duration);

const TOKENS_HINT = "Give a number of tokens, as in 500000, 500k or 2M.";
const tokens = hinted(z.union([wholeNumber(1, 1e12, TOKENS_HINT), matching(TOKEN_AMOUNT, TOKENS_HINT)]), TOKENS_HINT);

const budget = z.strictObject({
  step: optional(tokens, "The most tokens for one step, through all its attempts."),
  task: optional(tokens, "The most tokens for a whole task."),
});

export const GOVERNANCE_SCHEMA = z.strictObject({
  presets: optional(
    PRESETS_SCHEMA,
    "The gates that ship with rolepack, each `ask`, `deny` or `off`. `secrets` and `destructive` ask by default.",
  ),
  gates: optional(mapOf(GATE_SCHEMA), "Named lists of actions that need a human's approval, or that are denied."),
  programs: optional(
    mapOf(PROGRAM_SCHEMA),
    "The flags and subcommands of the project's own programs, and what they do.",
  ),
  guards: optional(z.array(guard), "Conditions on a state change: `to`, `when`, `require` and `message`."),
  lifecycle: optional(lifecycle, "The `states` and `edges` that the pack adds to a task's lifecycle."),
  sla: optional(
    hinted(
      z.strictObject({ 1: workingTime, 2: workingTime, 3: workingTime, 4: workingTime }),
      "Map each level to a time, as in { 2: 30m }.",
    ),
    "The working time allowed at each level, as in `{ 2: 30m }`.",
  ),
  budget: optional(
    hinted(budget, "Give `step`, `task` or both, as in { step: 500k, task: 2M }."),
    "The most tokens for a `step` and for a `task`, as in `{ step: 500k, task: 2M }`. At the limit the task escalates.",
  ),
  maxConcurrent: optional(count, "The most steps that may run at once in a task."),
  screens: optional(
    z.union([mapOf(screen), z.array(z.extend(screen, { id: required(text, "The screen's name.") }))]),
    "Named detectors for `screen_text`: `signals`, `when`, `question`, `severity`, `owner` and `advice`.",
  ),
  requireTask: optional(
    z.union([z.boolean(), nonEmptyList(text)]),
    "With `true`, nothing may be written without a task. With a list, every task must also use one of those workflows.",
  ),
});

export type RawGovernance = Validated<typeof GOVERNANCE_SCHEMA>;
