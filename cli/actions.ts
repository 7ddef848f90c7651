import type { Command } from "commander";
import type { Result, Session } from "../runtime-shim/cli/terminal.ts";
import { buildAction, cleanAction } from "./build.lazy.ts";
import type { Flags } from "./flags.ts";

/** Each command loads only its own code. */
const ACTIONS = {
  authoring: () => import("./authoring.ts"),
  start: () => import("./start.ts"),
  // A build is run most often, so it is one file that holds only what it uses.
  build: async () => ({ buildAction, cleanAction }),
  plugin: () => import("./plugin.ts"),
  verify: () => import("./verify.ts"),
  team: () => import("./team-changes.ts"),
  install: () => import("./install.ts"),
  dashboard: () => import("./dashboard.ts"),
  unattended: () => import("./unattended.ts"),
};

type Action = (session: Session, flags: Flags, argument: string) => Result | Promise<Result>;
type ActionIn<Group extends keyof typeof ACTIONS> = keyof Awaited<ReturnType<(typeof ACTIONS)[Group]>>;

/** Returns a function that adds a command to `parent`, with one of the actions above. */
export function commandDefiner(parent: Command, session: Session) {
  return <Group extends keyof typeof ACTIONS>(
    usage: string,
    about: string,
    [group, name]: [Group, ActionIn<Group>],
  ): Command => {
    const command = parent.command(usage).description(about);
    const run = async (): Promise<Result> => {
      const actions = (await ACTIONS[group]()) as unknown as Record<typeof name, Action>;
      return actions[name](session, command.opts(), command.args[0] ?? "");
    };
    return command.action(session.action(run));
  };
}
