/** The operations and the human's commands on a command line. `rolepack` and `shim.cjs` both offer them. */

import { type Command, Option } from "commander";
import type { Respond } from "../kernel/commands/answers.ts";
import { undoTask } from "../operations/files.ts";
import { cancel, pause, resolveRequest } from "../operations/human.ts";
import { perform } from "../operations/perform.ts";
import { listTasks, type Reply, replyText } from "../operations/reply.ts";
import {
  OPERATION_NAMES,
  OPERATIONS,
  type Operation,
  type OperationName,
  type Parameter,
} from "../operations/table.ts";
import { contextAt, onlooker } from "./context.ts";
import { defineRecordCommands } from "./record-commands.ts";
import { runStep } from "./run-step.ts";
import { type Result, repeated, type Session } from "./terminal.ts";
import { usageError } from "./usage.ts";

const GROUPS = {
  task: "open, follow and steer tasks",
  step: "assign, hand in, run and reopen steps",
  decision: "record and list decisions",
  risk: "record and list risks",
  memory: "write and search memory",
  message: "send and read messages between roles",
  change: "propose, show and apply changes to the pack",
  screen: "run the pack's detectors over a text",
};
const LOOKING: OperationName[] = ["task_status", "task_diff", "memory_read", "screen_text"];
const NEEDS_NO_ID: OperationName[] = ["task_status", "memory_read", "memory_write"];
const AS_ROLE = ["--as <role>", "act as this role, which the record marks as claimed"] as const;

type Flags = Record<string, unknown> & { as?: string };

function resultOf(reply: Reply): Result {
  const isStop = reply.screen?.verdict === "stop";
  return {
    text: replyText(reply),
    data: reply,
    isVerbatim: reply.diff !== undefined,
    error: isStop ? { code: "screen-stop", message: "A screen says stop." } : undefined,
  };
}

function optionsFor(name: string, { type, about, values }: Parameter): Option[] {
  const placeholder = {
    string: ` <${values?.join("|") ?? "text"}>`,
    integer: " <number>",
    list: " <text>",
    json: " <json>",
    boolean: "",
  }[type];
  const spellings = [...new Set([name.replaceAll("_", "-"), name])];
  return spellings.map((spelling, index) => {
    const option = new Option(
      `--${spelling}${placeholder}`,
      type === "list" ? `${about} Repeat the flag for each.` : about,
    );
    return (type === "list" ? option.argParser(repeated) : option).hideHelp(index > 0);
  });
}

function defineOperation(group: Command, name: OperationName, session: Session): void {
  const { about, parameters }: Operation = OPERATIONS[name];
  const [noun = "", verb = ""] = name.split("_");
  const command = group
    .command(verb)
    .description(about)
    .option(...AS_ROLE);
  // `risk update R001` needs no task, since the record's id finds it.
  const takesRecordId = verb === "update";
  if (parameters.task)
    command.argument(
      NEEDS_NO_ID.includes(name) ? "[id]" : "<id>",
      takesRecordId ? `the ${noun}'s id, or its task's` : "the task's id",
    );
  const options = Object.entries(parameters).flatMap(([key, parameter]) =>
    key === "task" ? [] : { key, spellings: optionsFor(key, parameter) },
  );
  for (const option of options.flatMap(({ spellings }) => spellings)) command.addOption(option);

  command.action(
    session.action(() => {
      const flags: Flags = command.opts();
      const [id] = command.args;
      const args: Record<string, unknown> = {};
      for (const { key, spellings } of options)
        args[key] = spellings.map((option) => flags[option.attributeName()]).find((value) => value !== undefined);
      if (id !== undefined) args[takesRecordId && !/^T/i.test(id) ? noun : "task"] = id;
      const missing = options.find(({ key }) => parameters[key]?.required && args[key] === undefined);
      if (missing) usageError(`required option '${missing.spellings[0]?.flags}' not specified`);
      const context =
        LOOKING.includes(name) && flags.as === undefined ? onlooker(session) : contextAt(session, flags.as);
      return resultOf(perform(context, name, args));
    }),
  );
}

type Relay = (address: string, answer: Respond) => Promise<Result>;

function defineHumanCommands(program: Command, task: Command, session: Session, relay?: Relay): void {
  const human = (parent: Command, usage: string, about: string): Command =>
    parent
      .command(usage)
      .description(about)
      .addOption(new Option(...AS_ROLE).hideHelp());
  const responses = [
    ["approve", "[note...]", "approve a request, or accept a level 4 risk"],
    ["reject", "[reason...]", "reject a request"],
    ["answer", "<text...>", "answer a question, or end an escalation with retry or override"],
  ] as const;
  for (const [response, words, about] of responses) {
    const command = human(program, `${response} <id> ${words}`, about);
    if (response === "approve")
      command.addOption(
        new Option("--for <scope>", "let that role pass that gate until the task ends").choices(["task"]),
      );
    if (relay) command.option("--temporal <address>", "send it as an update to the task's Temporal workflow");
    command.action(
      session.action((id: string, given: string[], { as, temporal, for: scope }: Flags) => {
        // The scope travels as the words that a chat would hold, so that every channel takes it alike.
        const text = [scope && `for ${scope}`, given.join(" ")].filter(Boolean).join(": ") || undefined;
        return relay && typeof temporal === "string" && as === undefined
          ? relay(temporal, { id: id.toUpperCase(), response, text })
          : resultOf(resolveRequest(contextAt(session, as), response, id, text));
      }),
    );
  }
  human(task, "undo <id>", "Put back the files that a task changed. What they are replaced with is kept.")
    .option("--step <text>", "Only this step's files.")
    .action(
      session.action((id: string, { as, step }: Flags) =>
        resultOf(undoTask(contextAt(session, as), id.toUpperCase(), step as string | undefined)),
      ),
    );
  for (const [verb, run, about] of [
    ["pause", pause, "Lift the task's rules until you resume it."],
    ["cancel", cancel, "End a task without completing it."],
  ] as const) {
    human(task, `${verb} <id>`, about).action(
      session.action((id: string, flags: Flags) => resultOf(run(contextAt(session, flags.as), id))),
    );
  }
}

export function defineTaskCommands(program: Command, session: Session, relay?: Relay): void {
  const entries = Object.entries(GROUPS).map(([name, about]) => [name, program.command(name).description(about)]);
  const groups = Object.fromEntries(entries) as Record<keyof typeof GROUPS, Command>;
  for (const name of OPERATION_NAMES) defineOperation(groups[name.split("_")[0] as keyof typeof GROUPS], name, session);
  groups.task
    .command("list")
    .description("List every task.")
    .action(session.action(() => resultOf(listTasks(onlooker(session)))));
  groups.step
    .command("run <id>")
    .description("Run the task's ready `run` step here. Its exit status decides.")
    .option("--step <text>", "The step's id, if several are ready.")
    .option(...AS_ROLE)
    .action(
      session.action((id: string, flags: { step?: string; as?: string }) =>
        resultOf(runStep(contextAt(session, flags.as), session, id.toUpperCase(), flags.step)),
      ),
    );
  defineHumanCommands(program, groups.task, session, relay);
  defineRecordCommands(program, groups, session);
}
