/** The commands that the shim has too. Here they get headings of their own, and what only the compiler can add. */
import type { Command } from "commander";
import { defineReportCommand, defineTryCommand } from "../runtime-shim/cli/policy-commands.ts";
import { defineTaskCommands } from "../runtime-shim/cli/task-commands.ts";
import type { Session } from "../runtime-shim/cli/terminal.ts";
import { commandDefiner } from "./actions.ts";
import { WRITING } from "./project-commands.ts";

const ANSWER = "Answer its requests:";
const RECORDS = "Read and keep its records:";
const HEADINGS: Record<string, string> = {
  try: WRITING,
  ...{ approve: ANSWER, reject: ANSWER, answer: ANSWER, change: ANSWER },
  ...{ receipt: RECORDS, decision: RECORDS, risk: RECORDS, memory: RECORDS, records: RECORDS },
};

export function defineShimCommands(program: Command, session: Session): void {
  defineTryCommand(program, session, async () => (await import("./trial.ts")).projectAsWritten(session.cwd));
  defineReportCommand(program, session);
  defineTaskCommands(program, session, async (address, answer) =>
    (await import("./temporal.ts")).answerOnTemporal(session, address, answer),
  );
  for (const command of program.commands) command.helpGroup(HEADINGS[command.name()] ?? command.helpGroup());
  program.commandsGroup("Help:").helpCommand(true);
  const change = program.commands.find((command) => command.name() === "change") as Command;
  const define = commandDefiner(change, session);
  define("list", "List the proposed changes.", ["team", "changeListAction"]);
  define("show <id>", "Show a change's diff, the rights that it widens, and what lint says of it.", [
    "team",
    "changeShowAction",
  ]);
  define("apply <id>", "Lint, apply and build an approved change, or change nothing.", ["team", "changeApplyAction"]);
}
