import { RUN_PREFIX } from "../../runtime-shim/kernel/queries.ts";

export const WORKFLOW_TYPE = "rolepackTask";
export const ANSWER = "answer";
export const WAKE = "wake";
export const RESTED = "rested";

const PREFIX = `${RUN_PREFIX}temporal:`;

export function conversationOf(workflowId: string): string {
  return PREFIX + workflowId;
}

export function workflowIdIn(conversation: string | undefined): string | undefined {
  return conversation?.startsWith(PREFIX) ? conversation.slice(PREFIX.length) : undefined;
}
