import { agentInRole } from "../../core/caller.ts";
import { refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { findProject } from "../find-project.ts";
import type { Terminal } from "./terminal.ts";

/** This serves the commands that change nothing, which anyone may give. */
export function onlooker({ cwd, root, plugin }: Terminal): CallContext {
  return { project: findProject(root ?? cwd, plugin), caller: { kind: "system" }, cwd };
}

/** The human, or the role that `--as` claims. */
export function contextAt(terminal: Terminal, claimed?: string): CallContext {
  const context = onlooker(terminal);
  if (claimed !== undefined) {
    return { ...context, caller: agentInRole(claimed, context.project.policy.lead, "claimed") };
  }
  requireOwnTerminal(terminal, context.project.policy.agentMarkers);
  return { ...context, caller: { kind: "human", channel: "terminal" } };
}

export function requireOwnTerminal(terminal: Terminal, agentMarkers: string[]): void {
  const marker = agentMarkers.find((name) => terminal.env[name]);
  if (marker) {
    refuse(
      "human-only",
      `This shell belongs to an agent (${marker} is set), so it cannot act as the human.`,
      "the user gives this command in a terminal of their own.",
    );
  }
}
