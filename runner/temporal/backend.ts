/** Starts tasks on Temporal, follows them in the shared journal, and passes a human's answers on. */
import { setTimeout } from "node:timers/promises";
import { Client, Connection } from "@temporalio/client";
import { randomToken } from "../../core/hash.ts";
import { isRefusal, refuse } from "../../core/refusal.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { isOpen } from "../../runtime-shim/kernel/queries.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { hasWork } from "../jobs.ts";
import type { RunBackend, StartedRun } from "../local.ts";
import { type NewTask, openTask, takeTask } from "../ownership.ts";
import { engineContext, type Setup } from "../setup.ts";
import type { Answer, Answered } from "./activities.ts";
import { type Cluster, refuseUnreachable } from "./cluster.ts";
import { ANSWER, conversationOf, WAKE, WORKFLOW_TYPE, workflowIdIn } from "./names.ts";
import { syncSchedules } from "./schedules.ts";

const POLL_MS = 250;
const CHECK_MS = 5000;
/** How long the server may be away, or the queue have no worker, before waiting for it ends. */
const UNAVAILABLE_MS = 60_000;

export class TemporalBackend implements RunBackend {
  private readonly cluster: Cluster;
  private readonly client: Client;

  private constructor(cluster: Cluster, connection: Connection) {
    this.cluster = cluster;
    this.client = new Client({ connection, namespace: cluster.namespace });
  }

  static async connect(cluster: Cluster): Promise<TemporalBackend> {
    return new TemporalBackend(
      cluster,
      await Connection.connect(cluster.connection).catch((error) => refuseUnreachable(cluster, error)),
    );
  }

  close(): Promise<void> {
    return this.client.connection.close();
  }

  owns({ conversation }: Task): boolean {
    return workflowIdIn(conversation) !== undefined;
  }

  schedule({ ir }: Setup): Promise<void> {
    return this.withDeadline(() => syncSchedules(this.client, this.cluster.taskQueue, ir));
  }

  private withDeadline<Result>(call: () => Promise<Result>): Promise<Result> {
    return this.client
      .withDeadline(Date.now() + UNAVAILABLE_MS, call)
      .catch((error) =>
        isRefusal(error) ? Promise.reject(error) : refuseUnreachable(this.cluster, error.cause ?? error),
      );
  }

  /** Starts the task's workflow if it is not running, so this is safe to repeat. */
  private async wake({ id, conversation }: Task): Promise<void> {
    const workflowId = workflowIdIn(conversation);
    const options = { taskQueue: this.cluster.taskQueue, args: [{ task: id }], signal: WAKE, signalArgs: [] as [] };
    if (workflowId)
      await this.withDeadline(() => this.client.workflow.signalWithStart(WORKFLOW_TYPE, { ...options, workflowId }));
  }

  async start(setup: Setup, what: NewTask | Task, signal: AbortSignal): Promise<StartedRun> {
    const engine = engineContext(setup);
    const conversation = conversationOf(`${this.cluster.taskQueue}-${randomToken()}`);
    const { id } = "id" in what ? what : openTask(engine, conversation, what);
    if ("id" in what && !this.owns(what)) await takeTask(engine, conversation, what);
    const task = readTask(engine.project, id);
    await this.wake(task);
    return { task: id, settled: () => this.follow(setup, task, signal) };
  }

  async answer(task: Task, answer: Answer): Promise<Answered> {
    const workflowId =
      workflowIdIn(task.conversation) ??
      refuse("run-unready", `${task.id} does not run on Temporal.`, "leave out --temporal.");
    await this.wake(task);
    return this.withDeadline(() =>
      this.client.workflow.getHandle(workflowId).executeUpdate<Answered, [Answer]>(ANSWER, { args: [answer] }),
    );
  }

  private async hasLiveWorker(workflowId: string): Promise<boolean> {
    const { namespace, taskQueue: name } = this.cluster;
    const ask = async (): Promise<boolean> => {
      const { pollers } = await this.client.workflowService.describeTaskQueue({ namespace, taskQueue: { name } });
      return (
        pollers.length > 0 && (await this.client.workflow.getHandle(workflowId).describe()).status.name === "RUNNING"
      );
    };
    return this.client.withDeadline(Date.now() + CHECK_MS, ask).catch(() => false);
  }

  private async follow(setup: Setup, { id, conversation }: Task, signal: AbortSignal): Promise<void> {
    const { project } = engineContext(setup);
    let [checkedAt, servedAt] = [Date.now(), Date.now()];
    for (; !signal.aborted; await setTimeout(POLL_MS)) {
      const task = readTask(project, id);
      // A role reports its tokens a moment after its step.
      const awaitsTokens = task.children.some(({ route, tokens, gone }) => route && !tokens && !gone);
      if (task.conversation !== conversation || (!hasWork(project.policy, task) && !awaitsTokens)) return;
      if (Date.now() - checkedAt < CHECK_MS) continue;
      checkedAt = Date.now();
      if (await this.hasLiveWorker(workflowIdIn(conversation) as string)) servedAt = checkedAt;
      else if (!isOpen(task)) return;
      if (checkedAt - servedAt > UNAVAILABLE_MS)
        refuse(
          "run-unready",
          `For a minute, ${id} has had no server, no worker or no running workflow.`,
          `start \`rolepack worker\`, then \`rolepack run --resume ${id}\`, both with --temporal.`,
        );
    }
  }
}
