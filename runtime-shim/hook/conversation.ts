/** Tells a talk between the lead and the user from work that the lead has walked away from. */
import { own } from "../../core/json.ts";
import { withoutPrefix } from "../../core/plugin.ts";
import type { Policy } from "../../core/policy.ts";

const QUESTION =
  /\?(?=$|[\s"'*_)”’])|[？؟]|\b(?:let me know|tell me|please (?:confirm|choose|decide|say))\b|请(?:确认|告诉|选择)/i;

/** A command that only the user can give, in a chat or in a terminal. */
const USERS_COMMAND =
  /(?:(?<![\w./])\/[\w-]*|shim\.cjs |rolepack )(?:task (?:pause|resume|cancel|reopen)|step reopen)\b/;

/** Whether an agent's message puts a question to the user, or a command for them to give. A question mark inside code is none. */
export function asksUser(message = ""): boolean {
  return USERS_COMMAND.test(message) || QUESTION.test(message.replace(/```.*?```|`[^`\n]*`/gs, ""));
}

/** Whether a prompt is the user's own words, and not a command that sets the task going or a text of rolepack's. */
export function isConversation(policy: Policy, prompt: string): boolean {
  const [, typed = "", verb = ""] = /^\s*\/(\S+)\s*(\w*)/.exec(prompt) ?? [];
  const name = withoutPrefix(policy, typed) ?? "";
  const drivesTask =
    name === "task" ? /^(?:reopen|resume)$/i.test(verb) : ["approve", "reject", "answer"].includes(name);
  return !drivesTask && !own(policy.workflows, name) && !/^rolepack: /m.test(prompt);
}
