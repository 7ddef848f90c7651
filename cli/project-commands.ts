import { type Command, Option } from "commander";
import { repeated, type Session } from "../runtime-shim/cli/terminal.ts";
import { commandDefiner } from "./actions.ts";

export const WRITING = "Write a team:";

export function defineCommands(program: Command, session: Session): void {
  const define = commandDefiner(program, session);
  const targetOption = (about: string): [string, string, typeof repeated] => [
    "--target <name>",
    `${about} (repeat for several)`,
    repeated,
  ];
  const force = ["--force", "back up what is in the way, and go on"] as const;

  program.commandsGroup(WRITING);
  define("init", "start a project from a bundled pack", ["start", "initAction"])
    .option("--pack <name>", "the bundled pack (default: starter)")
    .option(...targetOption("a target for the config"));
  define("import [path]", "start a project from a set-up that you have, or add one to it", ["start", "importAction"])
    .option(...targetOption("a target for the config"))
    .option("--dry-run", "show what would be imported, and write nothing")
    .option("--review", "add a workflow in which one role makes a change and another reviews it")
    .option("--author <role>", "the role that makes the change")
    .option("--reviewer <role>", "the role that reviews it");
  define("hire <need>", "find the role that fits a need in a folder of agents, and add it to the pack", [
    "team",
    "hireAction",
  ])
    .requiredOption("--from <folder>", "the talent pool")
    .option("--under <role>", "its manager (default: the lead)")
    .option("--pick <name>", "a candidate's name or number (default: the best)")
    .option("--list", "only rank the pool");
  define("lint", "check the pack and the team as a whole", ["authoring", "lintAction"])
    .option("--fix", "make the safe repairs")
    .option("--strict", "fail on a warning too")
    .addOption(
      new Option("--format <format>", "how to print the findings").choices(["text", "json", "sarif", "github"]),
    );
  define("graph [workflow]", "draw the team and each workflow as Mermaid", ["authoring", "graphAction"]);
  define("explain [role]", "show who enforces each rule on each target, or what one role may do", [
    "authoring",
    "explainAction",
  ]).option(...targetOption("only this target"));

  program.commandsGroup("Build it, and check that it is enforced:");
  define("build", "write each target's files and the shim", ["build", "buildAction"])
    .option(...targetOption("only this target"))
    .option("--check", "write nothing, and fail if a build would change a file")
    .option("--watch", "build again after every change")
    .option("--strict", "fail if any rule is left to the prompt")
    .option(...force);
  define("clean", "undo a build", ["build", "cleanAction"]).option(...force);
  define("plugin <folder>", "write the team as a plugin for Claude Code and Copilot, and a Gemini CLI extension", [
    "plugin",
    "pluginAction",
  ])
    .option("--check", "write nothing, and fail if a file would change")
    .option(...force);
  define("install <target>", "put the team into OpenClaw's or Hermes's own folder, after a preview", [
    "install",
    "installAction",
  ])
    .option("--remove", "undo an install")
    .option("--yes", "go ahead without being asked");
  define("doctor", "say whether enforcement is on for you in this folder", ["verify", "doctorAction"]).option(
    ...targetOption("only this target"),
  );
  define("verify", "prove on the real host that the build enforces the pack", ["verify", "verifyAction"])
    .option(...targetOption("only this target"))
    .option("--plugin <folder>", "prove the plugin in this folder, and not the build")
    .option("--status", "run nothing, and show how the receipts stand")
    .option("--strict", "fail on a pending receipt too");

  program.commandsGroup("Run it unattended:");
  const temporal = ["--temporal <address>", "the Temporal server, as HOST:PORT"] as const;
  define("run [workflow]", "run a workflow unattended; exit 3 when it waits for you", ["unattended", "runAction"])
    .option("--input <json>", "its input, as a JSON object or NAME=TEXT (repeat for several)", repeated)
    .option("--resume [id]", "go on with a task that waited, or whose run died")
    .option("--isolate", "work in a git worktree, and end with a commit on a new branch")
    .option(...temporal);
  define("serve", "fire triggers, resume answered runs, check SLAs and notify", ["unattended", "serveAction"])
    .option("--isolate", "give each triggered run a git worktree and a branch of its own")
    .option(...temporal);
  define("worker", "take steps from Temporal", ["unattended", "workerAction"])
    .requiredOption(...temporal)
    .option("--slots <number>", "how many steps to run at once (default: 8)");
  define("trust", "show what the project would run and reach unattended, and trust it", [
    "unattended",
    "trustAction",
  ]).option("--yes", "trust it without being asked");

  program.commandsGroup("Follow and steer its work:");
  define("dashboard", "see the team at work, and answer it, on a local page", ["dashboard", "dashboardAction"])
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
    .option("--export <file>", "write a read-only page, and serve nothing");
}
