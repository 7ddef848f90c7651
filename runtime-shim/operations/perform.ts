import { isLed } from "../../core/caller.ts";
import type { JsonObject } from "../../core/json.ts";
import { own } from "../../core/json.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import type { CallContext } from "../context.ts";
import { bind, boundTask } from "../journal/bindings.ts";
import { execute, recordRefusal, refresh } from "../journal/execute.ts";
import { allocateId, streamOf } from "../journal/ids.ts";
import { RECORDS_STREAM } from "../journal/stream.ts";
import { readSummaries } from "../journal/summaries.ts";
import { latestTaskId, readTask } from "../journal/tasks.ts";
import { requireRole } from "../kernel/commands/access.ts";
import { inboxOf } from "../kernel/commands/messages.ts";
import { type CreateTask, checkNewTask } from "../kernel/commands/tasks.ts";
import type { Command } from "../kernel/decide.ts";
import { isOpen } from "../kernel/queries.ts";
import type { Memory } from "../kernel/records.ts";
import type { Task } from "../kernel/state.ts";
import { taskCommand } from "../kernel/views/human-command.ts";
import { describeUnreviewed } from "../kernel/views/next.ts";
import { type MemoryQuery, readMemory } from "../records/memory.ts";
import { presentCoverage, readReceipt } from "../records/present.ts";
import { screenText } from "../screens/screen.ts";
import { pruneSnapshots } from "../tree/tree.lazy.ts";
import { readArguments } from "./arguments.ts";
import { type DiffQuery, restoreOwnBreaches, showDiff } from "./files.ts";
import { leadBrief } from "./lead-texts.ts";
import { isLesson, proposeLessons } from "./lessons.ts";
import { type Proposal, proposeChange } from "./proposals.ts";
import { listTasks, type Reply, replyTo } from "./reply.ts";
import { OPERATION_NAMES, type OperationName } from "./table.ts";

type Arguments = Record<string, unknown> & { task?: string };
type Handler = (context: CallContext, args: Arguments) => Reply;

function conversationOf({ caller }: CallContext): string | undefined {
  return caller.kind === "system" ? undefined : caller.conversation;
}

export function currentTask(context: CallContext): Task | undefined {
  const task = boundTask(context.project, conversationOf(context));
  return task?.conversation === conversationOf(context) ? task : undefined;
}

export function taskIdFor(context: CallContext, given: string | undefined): string {
  const id = given?.toUpperCase() ?? currentTask(context)?.id;
  return (
    id ??
    refuse(
      "task-unknown",
      "No task was named, and none is open here.",
      isLed(context.caller)
        ? "go on without it, and say so in your report."
        : "name a task, or open one with task_create.",
    )
  );
}

/** Gives a task a command. A refusal changes nothing, but it goes on the task's record. */
export function command(context: CallContext, given: string | undefined, input: Command): Reply {
  const { id } = readTask(context.project, taskIdFor(context, given));
  refresh(context, id);
  try {
    return replyTo(context, execute(context, id, input));
  } catch (error) {
    if (isRefusal(error)) recordRefusal(context, id, error);
    throw error;
  }
}

function onTask(type: Command["type"]): Handler {
  return (context, { task, ...args }) => command(context, task, { type, ...args } as Command);
}

/** A decision or a risk is found by its own id, in its task or among the imported records. */
function onRecord(type: "updateDecision" | "updateRisk", key: string): Handler {
  return (context, { task, ...args }) => {
    const id = String(args[key]).toUpperCase();
    const input = { type, ...args, [key]: id } as Command;
    const stream =
      streamOf(context.project, id) ??
      refuse(
        "record-unknown",
        `There is no ${key} ${id}.`,
        context.caller.kind === "agent" ? "give the id that it got when it was recorded." : `see \`${key} list\`.`,
      );
    return stream === RECORDS_STREAM
      ? replyTo(context, execute(context, stream, input))
      : command(context, task ?? stream, input);
  };
}

function requireFreeConversation(context: CallContext, wanted?: string): void {
  const open = currentTask(context);
  const { policy } = context.project;
  if (!open || open.paused || open.id === wanted) return;
  refuse(
    "task-already-open",
    `${open.id} is still open in this conversation.`,
    `finish it, or call step_reopen if it is to be done differently. To set it aside, the user gives ${taskCommand(policy, open, "pause")} or ${taskCommand(policy, open, "cancel")}.`,
  );
}

function bindHere(context: CallContext, id: string): void {
  const conversation = conversationOf(context);
  const task = readTask(context.project, id);
  if (conversation !== undefined && isOpen(task)) bind(context.project, conversation, task);
}

const createTask: Handler = (context, args) => {
  const { project, caller, host } = context;
  const request = args as CreateTask;
  requireFreeConversation(context);
  if (caller.kind === "agent" && caller.evidence === "claimed") requireRole(project, caller.role);
  checkNewTask({ policy: project.policy, caller }, request);
  pruneSnapshots(project, () =>
    Math.min(
      Date.now(),
      ...readSummaries(project)
        .summaries.filter(isOpen)
        .map(({ createdAt }) => createdAt),
    ),
  );
  const id = allocateId(project, "T");
  const outcome = execute(context, id, { type: "createTask", id, host, ...request });
  bindHere(context, id);
  return { ...replyTo(context, outcome), brief: leadBrief(context) };
};

const resumeTask: Handler = (context, { task }) => {
  const id = taskIdFor(context, task);
  requireFreeConversation(context, id);
  const reply = command(context, id, { type: "resumeTask", host: context.host });
  bindHere(context, id);
  return { ...reply, brief: leadBrief(context) };
};

const showStatus: Handler = (context, { task }) => {
  if (task === undefined && !currentTask(context)) return listTasks(context, isOpen);
  const { id } = readTask(context.project, taskIdFor(context, task));
  const state = refresh(context, id);
  const reply = replyTo(context, { state, events: [] });
  return { ...reply, task: reply.task && { ...reply.task, ...presentCoverage(context, state) } };
};

/** The lead hears of an unreviewed file before the task completes, even if it changed only a moment ago. */
const moveTask: Handler = (context, { task, ...args }) => {
  const known = readTask(context.project, taskIdFor(context, task));
  const present = args.to === "completed" && context.caller.kind === "agent" ? refresh(context, known.id) : known;
  if (present.unreviewed?.some((path) => !known.unreviewed?.includes(path)))
    refuse("guard-unmet", `Files have changed since you last heard of ${known.id}.`, describeUnreviewed(present));
  return command(context, task, { type: "moveTask", ...args } as Command);
};

const submitStep: Handler = (context, { task, restore, ...args }) => {
  const restored = restore ? restoreOwnBreaches(context, taskIdFor(context, task)) : undefined;
  if (restored && args.summary === undefined && args.blocked === undefined) return restored;
  const reply = command(context, task, { type: "submitStep", ...args } as Command);
  return { ...restored, ...reply, next: [...(restored?.next ?? []), ...reply.next] };
};

const showReceipt: Handler = (context, { task }) => {
  const latest = (): string | undefined =>
    latestTaskId(context.project, ({ conversation }) => conversation === conversationOf(context));
  const id = taskIdFor(context, task ?? currentTask(context)?.id ?? latest());
  return { receipt: readReceipt(context.project, id).receipt, next: [] };
};

const writeMemory: Handler = (context, args) => {
  const { text, category } = args as Pick<Memory, "text" | "category">;
  const named = args.task ?? currentTask(context)?.id;
  const tier = (args.tier as Memory["tier"] | undefined) ?? (category || named === undefined ? "long" : "note");
  const task =
    tier === "long" && named === undefined ? undefined : readTask(context.project, taskIdFor(context, named)).id;
  const input: Command = {
    type: "writeMemory",
    tier,
    text,
    task,
    category: tier === "long" ? (category ?? "general") : category,
  };
  return tier === "note" ? command(context, task, input) : replyTo(context, execute(context, RECORDS_STREAM, input));
};

const readMessages: Handler = (context, { task }) => {
  const messages = inboxOf(readTask(context.project, taskIdFor(context, task)), context.caller);
  return { ...command(context, task, { type: "readMessages" }), messages };
};

/** Wraps an operation that can record a lesson. */
function learning(handler: Handler): Handler {
  return (context, args) => {
    const reply = handler(context, args);
    const lessons =
      (args.lessons as string[] | undefined) ?? (isLesson(args as Partial<Memory>) ? [args.text as string] : []);
    return { ...reply, next: [...proposeLessons(context, lessons), ...reply.next] };
  };
}

const HANDLERS: Record<OperationName, Handler> = {
  task_create: createTask,
  task_resume: resumeTask,
  task_status: (context, args) => (args.receipt ? showReceipt : showStatus)(context, args),
  task_assess: onTask("assessTask"),
  task_move: moveTask,
  task_diff: (context, { task, ...query }) => showDiff(context, taskIdFor(context, task), query as DiffQuery),
  task_progress: onTask("reportProgress"),
  step_assign: onTask("assignStep"),
  step_submit: submitStep,
  step_reopen: onTask("reopenStep"),
  decision_record: onTask("recordDecision"),
  decision_update: learning(onRecord("updateDecision", "decision")),
  risk_record: onTask("recordRisk"),
  risk_update: onRecord("updateRisk", "risk"),
  memory_write: learning(writeMemory),
  memory_read: (context, { task, ...query }) => {
    const named = task === undefined ? currentTask(context) : readTask(context.project, task.toUpperCase());
    return { memories: readMemory(context.project, named, query as MemoryQuery), next: [] };
  },
  message_send: onTask("sendMessage"),
  message_read: readMessages,
  change_propose: (context, args) => proposeChange(context, args as unknown as Proposal),
  screen_text: ({ project }, { text, facts, answers }) => ({
    screen: screenText(project.policy, text as string, facts as JsonObject, answers as JsonObject),
    next: [],
  }),
};

/** Runs an operation of the table for a caller whose identity is already established. Throws a `Refusal`. */
export function perform(context: CallContext, name: string, args: unknown): Reply {
  const handler = own<Handler>(HANDLERS, name);
  if (!handler)
    refuse("input-invalid", `There is no operation "${name}".`, `use one of: ${OPERATION_NAMES.join(", ")}.`);
  return handler(context, readArguments(name as OperationName, args));
}
