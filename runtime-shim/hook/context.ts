import type { Agent } from "../../core/caller.ts";
import type { CallContext } from "../context.ts";
import { boundTask } from "../journal/bindings.ts";
import { childOf } from "../journal/heads.lazy.ts";
import type { Task } from "../kernel/state.ts";

/** An agent's call, once it is known who makes it and on which host. */
export type HookContext = CallContext<Agent> & { host: string };

/** The open task that binds this agent. A conversation that lost its task keeps only the task's former children. */
export function taskOf({ project, caller }: CallContext<Agent>): Task | undefined {
  const task = boundTask(project, caller.conversation);
  return task && (task.conversation === caller.conversation || childOf(task, caller)) ? task : undefined;
}
