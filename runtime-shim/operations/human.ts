/** The commands that no agent has: they are not in the table of operations. */

import { redact } from "../../core/redact.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { unbind } from "../journal/bindings.ts";
import { execute, refresh } from "../journal/execute.ts";
import { streamOf } from "../journal/ids.ts";
import { PROJECT_STREAM, readHead, TASK_ID } from "../journal/stream.ts";
import { findTask } from "../journal/tasks.ts";
import type { Respond } from "../kernel/commands/answers.ts";
import type { Command } from "../kernel/decide.ts";
import { openBreaches, pendingRequests } from "../kernel/queries.ts";
import type { Ledger, Request, Task } from "../kernel/state.ts";
import { viewRequest } from "../kernel/views/task.ts";
import { undoChanges } from "../tree/tree.lazy.ts";
import { noteUndone } from "./files.ts";
import { command, currentTask, taskIdFor } from "./perform.ts";
import type { Reply } from "./reply.ts";
import { replyTo } from "./reply.ts";

/** How people say that an approval is for the whole task. A note may follow a colon. */
const FOR_TASK =
  /^(?:--)?(?:for[ =])?(?:the (?:rest|remainder) of )?(?:this |the )?(?:whole |entire )?task(?:[.!]?$|[:,] )/i;

function soleRequest(context: CallContext, text: string | undefined, response: Respond["response"]): string {
  const ledger = currentTask(context) ?? readHead(context.project, PROJECT_STREAM).state;
  const ids = pendingRequests(ledger).map(({ id }) => id);
  // Other words after a bare /approve may be a mistyped id, which must not approve something else.
  if (ids.length === 1 && (response !== "approve" || text === undefined)) return ids[0] as string;
  return refuse(
    "request-unknown",
    "It is not clear which request is meant.",
    ids.length > 0 ? `name one of: ${ids.join(", ")}.` : "nothing waits here.",
  );
}

/** The files go back first, so that a request is never closed while the change still stands. */
function rejectBreach(context: CallContext, stream: string, { id, changes = [] }: Request, input: Command): Reply {
  const undone = undoChanges(context.project, changes);
  const reply = replyTo(context, execute(context, stream, input));
  const { next, ...restored } = noteUndone(context, stream, undone);
  return { ...reply, ...restored, next: [`${id} is rejected. ${next.join(" ")}`, ...reply.next] };
}

export function resolveRequest(
  context: CallContext,
  response: Respond["response"],
  given: string | undefined,
  text?: string,
): Reply {
  const scope = response === "approve" && FOR_TASK.test(text?.trim() ?? "") ? "task" : undefined;
  const id = given?.toUpperCase() ?? soleRequest(context, scope ? undefined : text, response);
  return respondTo(context, { id, response, text, scope });
}

/** For a caller that states its scope, so that no word of its note is taken for one. */
export function respondTo(context: CallContext, answer: Respond): Reply {
  const { id, response, text, scope } = answer;
  const stream =
    streamOf(context.project, id) ?? refuse("request-unknown", `There is no request ${id}.`, "see `task status`.");
  const input = { type: "respond", ...answer, text: text && redact(text) } as const;
  const ledger = refresh<Ledger>(context, stream);
  const isUndo = response === "reject" && context.caller.kind === "human";
  const breach = isUndo ? openBreaches(ledger).find((each) => each.id === id) : undefined;
  if (breach) return rejectBreach(context, stream, breach, input);
  const reply = TASK_ID.test(stream) ? command(context, stream, input) : undefined;
  const { requests }: Ledger = reply
    ? readHead(context.project, stream).state
    : execute<Ledger>(context, stream, input).state;
  const request = requests.findLast((each) => each.id === id);
  const afterwards: Record<string, string> = {
    bounds: " The change stays.",
    gate: scope
      ? ` ${request?.gate?.role} may now pass the gate ${request?.gate?.names.join(", ")} until ${stream} ends.`
      : ` That exact call may now be made once.${text && reply ? " Your note gives it no wider scope. To approve for a whole task, put only the word `task` after the id." : ""}`,
    change: ` \`rolepack change apply ${id}\` makes the change.`,
  };
  const retry = (response === "approve" && afterwards[request?.kind ?? ""]) || "";
  const next = [`${id} is ${request?.status}.${retry}`, ...(reply?.next ?? [])];
  return reply ? { ...reply, next } : { approvals: request && [viewRequest(request)], next };
}

export function pause(context: CallContext, task: string | undefined): Reply {
  return command(context, task, { type: "pauseTask" });
}

function readIfWhole(context: CallContext, id: string): Task | undefined {
  try {
    return findTask(context.project, id);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Cancelling a task whose journal is damaged or gone frees its conversation, and leaves the damage as evidence. */
export function cancel(context: CallContext, given: string | undefined): Reply {
  const id = taskIdFor(context, given);
  const whole = readIfWhole(context, id);
  const freed =
    context.caller.kind === "human" && unbind(context.project, id, (createdAt) => createdAt !== whole?.createdAt);
  return freed
    ? { next: [`The lost task ${id} no longer holds its conversation.`] }
    : command(context, id, { type: "cancelTask" });
}
