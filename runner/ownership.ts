/** How an engine comes to own a task: by opening it, or by taking it over. */
import { join } from "node:path";
import { sha256 } from "../core/hash.ts";
import { isRefusal, refuse } from "../core/refusal.ts";
import type { CallContext } from "../runtime-shim/context.ts";
import { bind } from "../runtime-shim/journal/bindings.ts";
import { createExclusively, readPublished } from "../runtime-shim/journal/exclusive.ts";
import { execute } from "../runtime-shim/journal/execute.ts";
import { allocateId } from "../runtime-shim/journal/ids.ts";
import { readTask } from "../runtime-shim/journal/tasks.ts";
import { type CreateTask, checkNewTask } from "../runtime-shim/kernel/commands/tasks.ts";
import { isOpen } from "../runtime-shim/kernel/queries.ts";
import type { Task } from "../runtime-shim/kernel/state.ts";
import { ensureStateDir } from "../runtime-shim/state-folder.ts";
import { readNote } from "./isolation/record.ts";
import { isAlive } from "./liveness.ts";

export interface NewTask extends CreateTask {
  /** Requests with the same key open one task, whichever process makes them. */
  idempotencyKey?: string;
  /** The new file that fired a trigger. */
  file?: string;
}

export function idFor({ project }: CallContext, idempotencyKey: string | undefined): string {
  if (idempotencyKey === undefined) return allocateId(project, "T");
  const folder = join(project.stateDir, "occasions");
  const path = join(folder, sha256(idempotencyKey));
  ensureStateDir(project, folder);
  if (readPublished(path) === undefined) createExclusively(path, allocateId(project, "T"));
  return readPublished(path) as string;
}

export function openTask(
  engine: CallContext,
  conversation: string,
  { idempotencyKey, file: _file, ...request }: NewTask,
): Task {
  checkNewTask({ policy: engine.project.policy, caller: engine.caller }, request);
  const id = idFor(engine, idempotencyKey);
  const cwd = readNote(engine.project, id, "isolation")?.root ?? engine.cwd;
  const { state } = execute({ ...engine, cwd }, id, { type: "createTask", ...request, id, run: conversation });
  if (isOpen(state) && state.conversation === conversation) bind(engine.project, conversation, state);
  return state;
}

/** `task` is the task as the caller saw it. If several engines saw the same dead owner, only one takes over. */
export async function takeTask(engine: CallContext, conversation: string, task: Task): Promise<void> {
  const refuseActive = (): never =>
    refuse(
      "run-active",
      `Another process is running ${task.id}.`,
      `follow it with \`rolepack task status ${task.id}\`.`,
    );
  if (task.paused) refuse("task-on-hold", `${task.id} is paused.`, `run \`rolepack task resume ${task.id}\` first.`);
  if (task.workflow === undefined)
    refuse("input-invalid", `${task.id} has no workflow to drive.`, "go on with it in a host.");
  if (await isAlive(task.conversation)) refuseActive();
  try {
    execute(engine, task.id, { type: "takeOver", from: task.conversation, run: conversation });
  } catch (error) {
    if (isRefusal(error) && error.code === "other-conversation") refuseActive();
    if (isRefusal(error) && error.code === "task-closed") return;
    throw error;
  }
  bind(engine.project, conversation, readTask(engine.project, task.id));
}
