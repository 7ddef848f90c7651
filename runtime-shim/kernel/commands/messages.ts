import type { Caller } from "../../../core/caller.ts";
import { nameOf } from "../../../core/caller.ts";
import { refuse } from "../../../core/refusal.ts";
import type { Draft } from "../draft.ts";
import { stepsHeldBy, stepsOpenTo } from "../queries.ts";
import type { Message } from "../records.ts";
import { requireStaffed } from "../staffing.ts";
import type { Task } from "../state.ts";
import { requireOpen, requireRole } from "./access.ts";
import { actingAgent } from "./steps.ts";

export interface SendMessage {
  to?: string;
  text: string;
  blocking?: boolean;
  replyTo?: string;
}

/** A human, and a caller whom the host does not name, may see and answer every message. */
function isFor(caller: Caller, message: Message): boolean {
  return caller.kind !== "agent" || caller.position === "unnamed" || message.to === caller.role;
}

export function inboxOf(task: Task, caller: Caller): Message[] {
  return task.messages.filter((message) => isFor(caller, message));
}

export function sendMessage(draft: Draft, { text, blocking = false, replyTo, ...command }: SendMessage): void {
  const task = draft.state;
  const { caller } = draft.world;
  requireOpen(draft);
  const question = inboxOf(task, caller).find(({ id }) => id === replyTo);
  if (replyTo !== undefined && !question)
    refuse("record-unknown", `${replyTo} is not in your inbox.`, "call message_read.");
  const to =
    question?.by ?? command.to ?? refuse("input-invalid", "`to` is missing.", "name a role, or give `reply_to`.");
  if (!question) {
    requireRole(draft.world, to);
    requireStaffed(draft, to);
  }
  const agent = actingAgent(draft);
  const [sender] = [...stepsHeldBy(task, agent), ...stepsOpenTo(task, agent)].filter(
    ({ phase }) => phase !== "blocked",
  );
  if (blocking && (!sender || to === nameOf(caller))) {
    refuse(
      "input-invalid",
      "A blocking message goes from a running step to another role.",
      "send it without `blocking`.",
    );
  }
  const id = draft.world.newId("M");
  draft.emit({ type: "message.sent", message: { id, ...draft.stamp, to, text, blocking, replyTo } });
  const parked = question && task.steps.find(({ waitsOn }) => waitsOn?.id === question.id);
  if (parked)
    draft.emit({
      type: "step.unparked",
      step: parked.id,
      feedback: `${nameOf(caller)} replied to ${replyTo}: ${text}`,
    });
  if (blocking && sender) draft.emit({ type: "step.parked", step: sender.id, on: id });
}

export function readMessages(draft: Draft): void {
  const reader = nameOf(draft.world.caller);
  const ids = draft.state.messages.filter(({ to, read }) => to === reader && !read).map(({ id }) => id);
  if (ids.length > 0) draft.emit({ type: "message.read", ids });
}
