import * as z from "zod/mini";
import {
  condition,
  count,
  DURATION_HINT,
  duration,
  flag,
  hinted,
  json,
  jsonObject,
  level,
  mapOf,
  nonEmptyList,
  optional,
  type Remaining,
  required,
  text,
  texts,
  type Validated,
} from "./values.ts";

const scalar = z.union([z.string(), z.number(), z.boolean()]);
const fields = mapOf(hinted(mapOf(json), "Give a JSON Schema, as in { type: string }."));

/** Every key of a step but the two that hold other steps. Which of them go together is checked in `lower/steps.ts`. */
const simpleStep = z.strictObject({
  next: optional(text, "The step that follows, or `end`. Default: the next in order."),
  attempts: optional(count, "How often it may be entered before the task escalates. Default: 3."),
  onFail: optional(
    text,
    "Where a failed `run` or `check`, a rejected `approval` or a rejected review of `changes` leads. Default: an escalation.",
  ),
  role: optional(text, "The role that does the work. Default: the lead."),
  skill: optional(text, "A skill to follow."),
  brief: optional(text, "What is to be done."),
  produces: optional(texts, "Globs that must each match a new or changed file."),
  output: optional(fields, "Each output's name and JSON Schema."),
  model: optional(text, "A model category, in place of the role's."),
  must: optional(texts, "What the owner must do."),
  mustNot: optional(texts, "What the owner must not do."),
  reviews: optional(text, "The step on which this one gives a verdict, or `changes` for the task's whole change."),
  advisory: optional(flag, "Whether a rejection is only recorded as dissent."),
  run: optional(
    z.union([z.string().check(z.minLength(1)), nonEmptyList(scalar), z.boolean()]),
    "A command, as text or a list of arguments. Its exit status decides whether the step passes.",
  ),
  check: optional(text, "One of the config's `checks` by name, or `all`. The step is skipped if none is declared."),
  expect: optional(
    z.enum(["success", "failure"]),
    "How the command must end for the step to pass. Default: `success`.",
  ),
  cwd: optional(text, "The command's folder, from the project's root."),
  env: optional(mapOf(scalar), "Variables for the command. Values reach it in no other way."),
  idempotent: optional(flag, "Whether the command is safe to run again after an interruption."),
  timeout: optional(
    hinted(z.union([duration, z.number().check(z.positive())]), DURATION_HINT),
    "How long the command may take. Default: 10m.",
  ),
  if: optional(condition, "A CEL condition."),
  then: optional(text, "The step for true. Default: the next in order."),
  else: optional(text, "The step for false. Default: the next in order."),
  each: optional(z.union([z.string(), z.array(json)]), "A CEL list. `do` runs once for each item."),
  while: optional(condition, "A CEL condition. `do` runs while it holds."),
  max: optional(count, "The most rounds of a `while`, after which the task escalates."),
  workflow: optional(text, "A workflow to run inside this task."),
  with: optional(jsonObject, "That workflow's input."),
  approval: optional(text, "What a human is asked to approve."),
  files: optional(texts, "Globs of the files that the approval is for. It is void if they change."),
  grants: optional(text, "A gate that the approval passes once."),
  ask: optional(text, "A question for a human. The output is `{ choice }`."),
  choices: optional(nonEmptyList(scalar), "The answers that are accepted."),
});

/** TypeScript cannot infer a type that contains itself, so the two nesting keys are spelt out. */
type WrittenStep = z.infer<typeof simpleStep> & { do?: WrittenStep; parallel?: Record<string, WrittenStep> };

const step: z.ZodMiniType<WrittenStep> = z.lazy(() => nestingStep).register(z.globalRegistry, { id: "step" });
const steps = hinted(
  mapOf(step).check(z.refine((map) => Object.keys(map).length > 0, "must not be empty")),
  "Give a map of at least one step, each under its id.",
);

const nestingStep = z.extend(simpleStep, {
  do: optional(step, "The step that an `each` or a `while` repeats."),
  parallel: optional(steps, "Named steps that run at once."),
});

const trigger = z.strictObject({
  cron: optional(text, "A schedule in cron's notation."),
  at: optional(text, "A time of day, as in 07:30."),
  files: optional(text, "A glob of files whose change starts the workflow."),
  timezone: optional(text, "The time zone of `cron` or `at`."),
  input: optional(jsonObject, "The input with which the workflow starts."),
});

export const WORKFLOW_SCHEMA = z.strictObject({
  description: required(text, "What the workflow does."),
  level: optional(level, "The level of its tasks, from 1 to 4. Default: 2."),
  input: optional(fields, "Each input's name and JSON Schema. One with a `default` is optional."),
  since: optional(z.enum(["head"]), "With `head`, the task's change includes all that is uncommitted when it opens."),
  triggers: optional(
    z.array(trigger),
    "When `serve` starts it: `cron`, `at` or `files`, with optional `timezone` and `input`.",
  ),
  steps: required(steps, "The steps by id, in running order."),
});

export type RawStep = Remaining<WrittenStep>;
export type RawWorkflow = Validated<typeof WORKFLOW_SCHEMA>;
