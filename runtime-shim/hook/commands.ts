/** Operations and chat commands that a host hands to the pipeline itself. */
import { type Human, isLeading } from "../../core/caller.ts";
import { perform } from "../operations/perform.ts";
import { type Reply, replyText } from "../operations/reply.ts";
import { chatCommand } from "./chat.ts";
import type { HookContext } from "./context.ts";
import type { HookEvent, Outcome } from "./events.ts";

function typedByHuman(context: HookContext, name: string, args: string): Reply | undefined {
  // A child's prompt is written by an agent, whatever it looks like.
  if (!isLeading(context.caller)) return undefined;
  const human: Human = { kind: "human", channel: "chat", conversation: context.caller.conversation };
  return chatCommand({ ...context, caller: human }, name, args);
}

export function answerCommand(
  context: HookContext,
  event: HookEvent & { kind: "operation" | "chat-command" },
): Outcome {
  const reply =
    event.kind === "operation"
      ? perform(context, event.name, event.args)
      : typedByHuman(context, event.name, event.args);
  if (!reply) return { kind: "pass" };
  const summary = replyText(reply.task ? { ...reply, next: [], packets: [], brief: undefined } : reply);
  return { kind: "reply", reply, text: replyText(reply), summary };
}
