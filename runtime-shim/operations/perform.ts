import type { JsonObject } from "../../core/json.ts";
import { own } from "../../core/json.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import { bind, boundTask } from "../journal/bindings.ts";
import { type Caller, execute, recordRefusal, refresh } from "../journal/execute.ts";
import { allocateId, streamOf } from "../journal/ids.ts";
import { RECORDS_STREAM } from "../journal/stream.ts";
import { readTask } from "../journal/tasks.ts";
import { requireRole } from "../kernel/commands/access.ts";
import { inboxOf } from "../kernel/commands/messages.ts";
import { type CreateTask, checkNewTask } from "../kernel/commands/tasks.ts";
import type { Command } from "../kernel/decide.ts";
import { isOpen } from "../kernel/queries.ts";
import type { Memory } from "../kernel/records.ts";
import type { Task } from "../kernel/state.ts";
import { type MemoryQuery, readMemory } from "../records/memory.ts";
import { screenText } from "../screens/screen.ts";
import { readArguments } from "./arguments.ts";
import { isLesson, proposeLessons } from "./lessons.ts";
import { type Proposal, proposeChange } from "./proposals.ts";
import { listTasks, type Reply, replyTo } from "./reply.ts";
import { OPERATION_NAMES, type OperationName } from "./table.ts";

type Arguments = Record<string, unknown> & { task?: string };
type Handler = (caller: Caller, args: Arguments) => Reply;

function conversationOf({ actor }: Caller): string | undefined {
  return actor.kind === "system" ? undefined : actor.conversation;
}

export function currentTask(caller: Caller): Task | undefined {
  const task = boundTask(caller.project, conversationOf(caller));
  return task?.conversation === conversationOf(caller) ? task : undefined;
}

export function taskIdFor(caller: Caller, given: string | undefined): string {
  const id = given?.toUpperCase() ?? currentTask(caller)?.id;
  return (
    id ??
    refuse("task-unknown", "No task was named, and none is open here.", "name a task, or open one with task_create.")
  );
}

/** Gives a task a command. A refusal changes nothing, but it goes on the task's record. */
export function command(caller: Caller, given: string | undefined, input: Command): Reply {
  const { id } = readTask(caller.project, taskIdFor(caller, given));
  refresh(caller, id);
  try {
    return replyTo(caller, execute(caller, id, input));
  } catch (error) {
    if (isRefusal(error)) recordRefusal(caller, id, error);
    throw error;
  }
}

function onTask(type: Command["type"]): Handler {
  return (caller, { task, ...args }) => command(caller, task, { type, ...args } as Command);
}

/** A decision or a risk is found by its own id, in its task or among the imported records. */
function onRecord(type: "updateDecision" | "updateRisk", key: string): Handler {
  return (caller, { task, ...args }) => {
    const id = String(args[key]).toUpperCase();
    const input = { type, ...args, [key]: id } as Command;
    const stream =
      streamOf(caller.project, id) ?? refuse("record-unknown", `There is no ${key} ${id}.`, `see \`${key} list\`.`);
    return stream === RECORDS_STREAM
      ? replyTo(caller, execute(caller, stream, input))
      : command(caller, task ?? stream, input);
  };
}

function requireFreeConversation(caller: Caller, wanted?: string): void {
  const open = currentTask(caller);
  if (!open || open.paused || open.id === wanted) return;
  refuse(
    "task-already-open",
    `${open.id} is still open in this conversation.`,
    "finish it. Only the user can pause or cancel it.",
  );
}

function bindHere(caller: Caller, id: string): void {
  const conversation = conversationOf(caller);
  const task = readTask(caller.project, id);
  if (conversation !== undefined && isOpen(task)) bind(caller.project, conversation, task);
}

const createTask: Handler = (caller, args) => {
  const { project, actor, host } = caller;
  const request = args as CreateTask;
  requireFreeConversation(caller);
  if (actor.kind === "agent" && actor.evidence === "claimed") requireRole(project, actor.role);
  checkNewTask({ policy: project.policy, actor }, request);
  const id = allocateId(project, "T");
  const outcome = execute(caller, id, { type: "createTask", id, host, ...request });
  bindHere(caller, id);
  return replyTo(caller, outcome);
};

const resumeTask: Handler = (caller, { task }) => {
  const id = taskIdFor(caller, task);
  requireFreeConversation(caller, id);
  const reply = command(caller, id, { type: "resumeTask", host: caller.host });
  bindHere(caller, id);
  return reply;
};

const showStatus: Handler = (caller, { task }) => {
  if (task === undefined && !currentTask(caller)) return listTasks(caller, isOpen);
  const { id } = readTask(caller.project, taskIdFor(caller, task));
  return replyTo(caller, { state: refresh(caller, id), events: [] });
};

const writeMemory: Handler = (caller, args) => {
  const { text, category } = args as Pick<Memory, "text" | "category">;
  const named = args.task ?? currentTask(caller)?.id;
  const tier = (args.tier as Memory["tier"] | undefined) ?? (category || named === undefined ? "long" : "note");
  const task =
    tier === "long" && named === undefined ? undefined : readTask(caller.project, taskIdFor(caller, named)).id;
  const input: Command = {
    type: "writeMemory",
    tier,
    text,
    task,
    category: tier === "long" ? (category ?? "general") : category,
  };
  return tier === "note" ? command(caller, task, input) : replyTo(caller, execute(caller, RECORDS_STREAM, input));
};

const readMessages: Handler = (caller, { task }) => {
  const messages = inboxOf(readTask(caller.project, taskIdFor(caller, task)), caller.actor);
  return { ...command(caller, task, { type: "readMessages" }), messages };
};

/** For an operation that can record a lesson. */
function learning(handler: Handler): Handler {
  return (caller, args) => {
    const reply = handler(caller, args);
    const lessons =
      (args.lessons as string[] | undefined) ?? (isLesson(args as Partial<Memory>) ? [args.text as string] : []);
    return { ...reply, next: [...proposeLessons(caller, lessons), ...reply.next] };
  };
}

const HANDLERS: Record<OperationName, Handler> = {
  task_create: createTask,
  task_resume: resumeTask,
  task_status: showStatus,
  task_assess: onTask("assessTask"),
  task_move: onTask("moveTask"),
  task_progress: onTask("reportProgress"),
  step_assign: onTask("assignStep"),
  step_submit: onTask("submitStep"),
  decision_record: onTask("recordDecision"),
  decision_update: learning(onRecord("updateDecision", "decision")),
  risk_record: onTask("recordRisk"),
  risk_update: onRecord("updateRisk", "risk"),
  memory_write: learning(writeMemory),
  memory_read: (caller, { task, ...query }) => {
    const named = task === undefined ? currentTask(caller) : readTask(caller.project, task.toUpperCase());
    return { memories: readMemory(caller.project, named, query as MemoryQuery), next: [] };
  },
  message_send: onTask("sendMessage"),
  message_read: readMessages,
  change_propose: (caller, args) => proposeChange(caller, args as unknown as Proposal),
  screen_text: ({ project }, { text, facts }) => ({
    screen: screenText(project.policy, text as string, facts as JsonObject),
    next: [],
  }),
};

/** Runs an operation of the table for a caller whose identity is already established. Throws a `Refusal`. */
export function perform(caller: Caller, name: string, args: unknown): Reply {
  const handler = own<Handler>(HANDLERS, name);
  if (!handler)
    refuse("input-invalid", `There is no operation "${name}".`, `use one of: ${OPERATION_NAMES.join(", ")}.`);
  return handler(caller, readArguments(name as OperationName, args));
}
