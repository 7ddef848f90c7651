import * as z from "zod/mini";
import { REMOVALS } from "../../core/gates.ts";
import {
  condition,
  flag,
  hinted,
  mapOf,
  nonEmptyList,
  optional,
  text,
  texts,
  type Validated,
  wholeNumber,
} from "./values.ts";

export const PRESETS = ["secrets", "destructive", "publish", "databases", "infrastructure", "ci"] as const;
export type Preset = (typeof PRESETS)[number];

const OFF = ["off", false] as const;

const action = z.strictObject({
  command: optional(text, "A shell command."),
  read: optional(text, "A file that is read."),
  write: optional(text, "A file that is written."),
  web: optional(text, "An address that is fetched."),
  tool: optional(text, "An MCP tool, as `mcp:SERVER/TOOL`."),
});

const actions = hinted(
  z.union([z.array(z.union([text, action])), text]),
  "List commands, or maps such as { read: .env }.",
);

const examples = z.strictObject({
  stops: optional(actions, "Actions that the gate must stop."),
  passes: optional(actions, "Actions that it must let through."),
});

const rule = z.strictObject({
  decision: optional(z.enum(["ask", "deny"]), "`ask` waits for a human. Nobody can approve a `deny`. Default: `ask`."),
  commands: optional(texts, "The commands that the gate stops, however they are spelt."),
  except: optional(texts, "Commands that pass although `commands` names them."),
  reads: optional(texts, "Globs of the files that may not be read. They may start with `~/` or `/`."),
  writes: optional(texts, "Globs of the files that may not be written. They may start with `~/` or `/`."),
  removes: optional(
    hinted(nonEmptyList(z.enum(REMOVALS)), `List some of: ${REMOVALS.join(", ")}.`),
    "What a recursive removal may not take: the `repository`, `uncommitted` work, or anything `outside` the project.",
  ),
  web: optional(texts, "The domains that may not be fetched. `*` is every domain, and `!` takes one out."),
  tools: optional(texts, "The tools that the gate stops."),
  when: optional(condition, "A CEL condition over `task` and `tree`, under which the gate applies. Default: always."),
  message: optional(text, "Why the action is stopped. The agent and the human are both told."),
  instead: optional(text, "A safer move that the agent is offered."),
  examples: optional(examples, "Actions under `stops` and `passes`. One that does not hold is an error."),
  locked: optional(flag, "Whether a pack that extends this one is forbidden to drop or narrow the gate."),
});

// With a name, it stands once in the JSON Schema.
rule.register(z.globalRegistry, { id: "rule" });

export const GATE_SCHEMA = hinted(
  z.union([rule, nonEmptyList(rule), z.literal(OFF)]),
  "Give a map such as { commands: [git push] }, a list of such maps, or off.",
);

const setting = z.optional(hinted(z.literal(["ask", "deny", ...OFF]), "Write ask, deny or off."));

export const PRESETS_SCHEMA = z.strictObject(Object.fromEntries(PRESETS.map((name) => [name, setting])));

const programKeys = {
  flags: optional(texts, "Its flags. `|` joins the spellings of one, and a last `=` says that it takes a value."),
  singleDash: optional(flag, "Whether its long flags may have one dash."),
  access: optional(z.enum(["read", "fetch"]), "`read` if it changes nothing, and `fetch` if it also asks the network."),
  unless: optional(texts, "Flags with which it does more than `access` says."),
  needs: optional(texts, "Flags or operands of which `access` needs one."),
  dryRun: optional(texts, "Flags with which it only says what it would do."),
  operands: optional(
    texts,
    "What each operand is: `text`, `read`, `write`, `remove` or `url`. The last holds for the rest.",
  ),
  runsAfter: optional(
    wholeNumber(0, 9, "Give a number of operands."),
    "It runs the command that follows this many operands.",
  ),
};

const subcommand = z.strictObject({
  ...programKeys,
  subcommands: optional(mapOf(z.strictObject(programKeys)), "Its own subcommands."),
});

export const PROGRAM_SCHEMA = z.strictObject({
  ...programKeys,
  subcommands: optional(mapOf(subcommand), "Its subcommands, with the same keys."),
});

export type RawGateRule = Validated<typeof rule>;
export type RawExample = string | Validated<typeof action>;
export type RawProgram = Validated<typeof PROGRAM_SCHEMA>;
