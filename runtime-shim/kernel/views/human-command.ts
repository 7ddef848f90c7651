/** The user's own commands, spelt for the place where the user is. */
import { own } from "../../../core/json.ts";
import type { Policy } from "../../../core/policy.ts";
import type { Task } from "../state.ts";

/** `words` are the command as a terminal takes it. `inChat` is its form in a chat, if that differs. */
export function humanCommand(policy: Policy, host: string | undefined, words: string, inChat = words): string {
  const chat = own(policy.hosts, host)?.chat;
  const { shim = ".rolepack/shim.cjs" } = policy;
  return `\`${chat === undefined ? `node ${shim} ${words}` : chat + policy.prefix + inChat}\``;
}

/** The host in whose chat the task is led, if it is led in one. */
export function chatHostOf(task: Task): string | undefined {
  return task.conversation === undefined ? undefined : task.host;
}

export function taskCommand(policy: Policy, task: Task, verb: "pause" | "resume" | "cancel"): string {
  // A task may be resumed from another conversation, where it has to be named.
  const words = `task ${verb} ${task.id}`;
  return humanCommand(policy, chatHostOf(task), words, verb === "resume" ? words : `task ${verb}`);
}

export function reopenCommand(policy: Policy, task: Task, step: string): string {
  const words = `step reopen ${task.id} --step ${step} --reason TEXT`;
  return humanCommand(policy, chatHostOf(task), words, `task reopen ${step} TEXT`);
}
