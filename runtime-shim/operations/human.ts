/** The commands that no agent has: they are not in the table of operations. */

import { redact } from "../../core/redact.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import { unbind } from "../journal/bindings.ts";
import { type Caller, execute } from "../journal/execute.ts";
import { streamOf } from "../journal/ids.ts";
import { PROJECT_STREAM, readHead, TASK_ID } from "../journal/stream.ts";
import { findTask } from "../journal/tasks.ts";
import type { Respond } from "../kernel/commands/answers.ts";
import { pendingRequests } from "../kernel/queries.ts";
import type { Ledger, Task } from "../kernel/state.ts";
import { viewRequest } from "../kernel/views/task.ts";
import { command, currentTask, taskIdFor } from "./perform.ts";
import type { Reply } from "./reply.ts";

function soleRequest(caller: Caller, text: string | undefined, response: Respond["response"]): string {
  const ledger = currentTask(caller) ?? readHead(caller.project, PROJECT_STREAM).state;
  const ids = pendingRequests(ledger).map(({ id }) => id);
  // Other words after a bare /approve may be a mistyped id, which must not approve something else.
  if (ids.length === 1 && (response !== "approve" || text === undefined)) return ids[0] as string;
  return refuse(
    "request-unknown",
    "It is not clear which request is meant.",
    ids.length > 0 ? `name one of: ${ids.join(", ")}.` : "nothing waits here.",
  );
}

export function resolveRequest(
  caller: Caller,
  response: Respond["response"],
  given: string | undefined,
  text?: string,
): Reply {
  const id = given?.toUpperCase() ?? soleRequest(caller, text, response);
  const stream =
    streamOf(caller.project, id) ?? refuse("request-unknown", `There is no request ${id}.`, "see `task status`.");
  const input = { type: "respond", id, response, text: text && redact(text) } as const;
  const reply = TASK_ID.test(stream) ? command(caller, stream, input) : undefined;
  const { requests }: Ledger = reply
    ? readHead(caller.project, stream).state
    : execute<Ledger>(caller, stream, input).state;
  const request = requests.findLast((each) => each.id === id);
  const afterwards: Record<string, string> = {
    gate: " That exact call may now be made once.",
    change: ` \`rolepack change apply ${id}\` makes the change.`,
  };
  const retry = (response === "approve" && afterwards[request?.kind ?? ""]) || "";
  const next = [`${id} is ${request?.status}.${retry}`, ...(reply?.next ?? [])];
  return reply ? { ...reply, next } : { approvals: request && [viewRequest(request)], next };
}

export function pause(caller: Caller, task: string | undefined): Reply {
  return command(caller, task, { type: "pauseTask" });
}

function readIfWhole(caller: Caller, id: string): Task | undefined {
  try {
    return findTask(caller.project, id);
  } catch (error) {
    if (isRefusal(error)) return undefined;
    throw error;
  }
}

/** Cancelling a task whose journal is damaged or gone frees its conversation, and leaves the damage as evidence. */
export function cancel(caller: Caller, given: string | undefined): Reply {
  const id = taskIdFor(caller, given);
  const whole = readIfWhole(caller, id);
  const freed =
    caller.actor.kind === "human" && unbind(caller.project, id, (createdAt) => createdAt !== whole?.createdAt);
  return freed
    ? { next: [`The lost task ${id} no longer holds its conversation.`] }
    : command(caller, id, { type: "cancelTask" });
}
