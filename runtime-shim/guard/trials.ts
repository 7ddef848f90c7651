/** Puts an action to the guard without running or recording it, for `rolepack try` and for a gate's examples. */
import { realpathSync } from "node:fs";
import type { Action } from "../../core/action.ts";
import type { GateRule } from "../../core/gates.ts";
import type { Policy } from "../../core/policy.ts";
import type { Programs } from "../../core/program.ts";
import { projectWith } from "../project.ts";
import { effectsOf } from "./effects.ts";
import { matcherFor } from "./gates.ts";

export const TRIAL_KINDS = ["command", "read", "write", "web", "tool"] as const;
export type Trial = Partial<Record<(typeof TRIAL_KINDS)[number], string>>;

/** Returns what is wrong with the trial, as text, if it names no one action. */
export function actionToTry(trial: Trial): Action | string {
  const [kind, other] = TRIAL_KINDS.filter((each) => trial[each] !== undefined);
  const text = kind && trial[kind];
  if (!text || other) return `give exactly one of ${TRIAL_KINDS.join(", ")}`;
  if (kind === "command") return { kind: "shell", command: text };
  if (kind === "read" || kind === "write") return { kind, paths: [text] };
  if (kind === "web") return { kind, tool: "web", input: { url: text } };
  const [, server, tool] = /^mcp:([^/]+)\/(.+)$/.exec(text) ?? /^mcp__(.+?)__(.+)$/.exec(text) ?? [];
  return tool ? { kind: "mcp", server, tool } : "name the tool as mcp:SERVER/TOOL";
}

/** Whether any of these rules names the action, in a project that need not be built. Returns text if it cannot be read. */
export function rulesStop(root: string, programs: Programs, rules: GateRule[], action: Action): boolean | string {
  // Gates ask nothing else of a policy.
  const project = projectWith(realpathSync(root), { programs, hosts: {} } as Policy);
  const effects = effectsOf(project, action, project.root);
  if (effects.shell?.parseError) return `it is not a shell command (${effects.shell.parseError})`;
  return rules.some(matcherFor(project, effects));
}
