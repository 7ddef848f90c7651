import { type Command, Option } from "commander";
import { defineTaskCommands } from "../runtime-shim/cli/task-commands.ts";
import { repeated, type Session } from "../runtime-shim/cli/terminal.ts";
import type * as Actions from "./actions.ts";

export interface Flags {
  target?: string[];
  pack?: string;
  check?: boolean;
  force?: boolean;
  strict?: boolean;
  status?: boolean;
  from?: string;
  under?: string;
  pick?: string;
  list?: boolean;
  watch?: boolean;
  fix?: boolean;
  format?: "text" | "json" | "sarif" | "github";
  remove?: boolean;
  yes?: boolean;
}

export function defineCommands(program: Command, session: Session): void {
  const define = (
    usage: string,
    about: string,
    name: Extract<keyof typeof Actions, `${string}Action`>,
    parent = program,
  ): Command => {
    const command = parent.command(usage).description(about);
    // The compiler is loaded only by the commands that need it.
    return command.action(
      session.action(async () => (await import("./actions.ts"))[name](session, command.opts(), command.args[0] ?? "")),
    );
  };
  const targetOption = (about: string): [string, string, typeof repeated] => [
    "--target <name>",
    `${about} (repeat for several)`,
    repeated,
  ];
  const force = ["--force", "back up what is in the way, and go on"] as const;

  define("init", "start a project from a bundled pack", "initAction")
    .option("--pack <name>", "the bundled pack (default: starter)")
    .option(...targetOption("a target for the config"));
  define(
    "import <path>",
    "start a project from agents, skills, rules and workflows that you have",
    "importAction",
  ).option(...targetOption("a target for the config"));
  define("lint", "check the pack and the team as a whole", "lintAction")
    .option("--fix", "make the safe repairs")
    .option("--strict", "fail on a warning too")
    .addOption(
      new Option("--format <format>", "how to print the findings").choices(["text", "json", "sarif", "github"]),
    );
  define("graph [workflow]", "draw the team and each workflow as Mermaid", "graphAction");
  define(
    "explain [role]",
    "show who enforces each rule on each target, or what one role may do",
    "explainAction",
  ).option(...targetOption("only this target"));
  define("build", "write each target's files and the shim", "buildAction")
    .option(...targetOption("only this target"))
    .option("--check", "write nothing, and fail if a build would change a file")
    .option("--watch", "build again after every change")
    .option("--strict", "fail if any rule is left to the prompt")
    .option(...force);
  define("hire <need>", "find the role that fits a need in a folder of agents, and add it to the pack", "hireAction")
    .requiredOption("--from <folder>", "the talent pool")
    .option("--under <role>", "its manager (default: the lead)")
    .option("--pick <name>", "a candidate's name or number (default: the best)")
    .option("--list", "only rank the pool");
  define("clean", "undo a build", "cleanAction").option(...force);
  define("install <target>", "put the team into OpenClaw's or Hermes's own folder, after a preview", "installAction")
    .option("--remove", "undo an install")
    .option("--yes", "go ahead without being asked");
  define("doctor", "say whether enforcement is on for you, here, now", "doctorAction").option(
    ...targetOption("only this target"),
  );
  define("verify", "prove on the real host that the build enforces the pack", "verifyAction")
    .option(...targetOption("only this target"))
    .option("--status", "run nothing, and show how the receipts stand")
    .option("--strict", "fail on a pending receipt too");

  defineTaskCommands(program, session);
  const change = program.commands.find((command) => command.name() === "change");
  define("list", "List the proposed changes.", "changeListAction", change);
  define(
    "show <id>",
    "Show a change's diff, the rights that it widens, and what lint says of it.",
    "changeShowAction",
    change,
  );
  define("apply <id>", "Lint, apply and build an approved change, or change nothing.", "changeApplyAction", change);
}
