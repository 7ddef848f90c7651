/** The loop of `rolepack serve`. Once a second it resumes open tasks and fires the triggers that are due. */

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { cronOf } from "../../compiler/schedule.ts";
import { listFolder } from "../../core/disk.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import { ORIGIN } from "../../runtime-shim/journal/commit.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { PROJECT_STREAM, readHead, TASK_ID } from "../../runtime-shim/journal/stream.ts";
import { readSummaries } from "../../runtime-shim/journal/summaries.ts";
import { findTask } from "../../runtime-shim/journal/tasks.ts";
import { isOpen, isUnattended } from "../../runtime-shim/kernel/queries.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { readReceipt } from "../../runtime-shim/records/present.ts";
import { awaitsDelivery, deliver, describeIsolation } from "../isolation/deliver.ts";
import { openIsolated } from "../isolation/worktree.ts";
import { hasWork } from "../jobs.ts";
import { isAlive } from "../liveness.ts";
import type { RunBackend, StartedRun } from "../local.ts";
import type { NewTask } from "../ownership.ts";
import { logProgress } from "../progress.ts";
import { mask } from "../secrets.ts";
import { engineContext, type Setup } from "../setup.ts";
import { type Notice, Notifier, noticesFor } from "./notify.ts";
import { dueFiring } from "./triggers.ts";

const POLL_MS = 1000;

export interface ServerOptions {
  current(): Setup;
  backend: RunBackend;
  /** Each triggered run gets a worktree of its own. */
  isolate?: boolean;
  signal: AbortSignal;
  log(line: string): void;
}

export class Server {
  private readonly options: ServerOptions;
  private readonly notifier: Notifier;
  private readonly running = new Map<string, Promise<void>>();
  private readonly closed = new Set<string>();
  private readonly seenOpen = new Set<string>();
  private readonly loggedErrors = new Set<string>();
  private setup: Setup;
  private scheduled?: Setup;

  constructor(options: ServerOptions) {
    this.options = options;
    this.notifier = new Notifier(options.signal, options.log);
    this.setup = options.current();
  }

  async serve(): Promise<void> {
    const { signal, log } = this.options;
    const { project } = engineContext(this.setup);
    for (const summary of readSummaries(project).summaries)
      if (!isOpen(summary) && !awaitsDelivery(project, summary)) this.closed.add(summary.id);
    await this.poll();
    log(`Serving ${this.setup.ir.workflows.flatMap(({ triggers }) => triggers).length} trigger(s).`);
    while (!signal.aborted) {
      await setTimeout(POLL_MS, undefined, { signal }).then(
        () => this.reportingErrors(undefined, () => this.poll()),
        () => {},
      );
    }
    await Promise.all(this.running.values());
  }

  private notify(notice: Notice): void {
    this.notifier.send(this.setup, notice).catch((error) => this.options.log(messageOf(error)));
  }

  /** An error in one task or trigger must not stop the others. */
  private async reportingErrors(task: string | undefined, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (isRefusal(error) && error.code === "run-active") return;
      const message = mask(this.setup, messageOf(error));
      if (!this.loggedErrors.has(message)) this.options.log(message);
      this.loggedErrors.add(message);
      this.notify({ event: "failed", task, message });
    }
  }

  private async start(what: NewTask | Task): Promise<void> {
    const { backend, isolate, signal, log } = this.options;
    const { project } = engineContext(this.setup);
    const from = "id" in what ? readHead(project, what.id) : ORIGIN;
    const start = (each: NewTask | Task): Promise<StartedRun> => backend.start(this.setup, each, signal);
    const { task, settled } = await (isolate && !("id" in what) ? openIsolated(this.setup, what, start) : start(what));
    const run = this.reportingErrors(task, () => logProgress(project, task, settled, log, from));
    this.seenOpen.add(task);
    this.running.set(
      task,
      run.finally(() => this.running.delete(task)),
    );
  }

  /** Returns the task if an engine is, or should be, at work on it. */
  private async supervise(id: string): Promise<Task | undefined> {
    const engine = engineContext(this.setup);
    const { project } = engine;
    const found = findTask(project, id);
    if (!found) return undefined;
    if (!isOpen(found)) {
      if (awaitsDelivery(project, found)) {
        // Its last role may still be reporting its tokens, which belong in the receipt.
        if (this.running.has(id) || (await isAlive(found.conversation))) return undefined;
        await deliver(this.setup, id);
        for (const line of describeIsolation(project, id).lines) this.options.log(line);
      }
      const receipt = this.seenOpen.delete(id) ? readReceipt(project, id).receipt : undefined;
      this.closed.add(id);
      if (receipt?.status === "failed") this.notify({ event: "failed", task: id, message: receipt.reasons.join(" ") });
      return undefined;
    }
    this.seenOpen.add(id);
    const task = refresh(engine, id);
    for (const notice of noticesFor(project.policy, task, id)) this.notify(notice);
    if (!isUnattended(task) || !hasWork(project.policy, task)) return undefined;
    if (!this.running.has(id) && this.options.backend.owns(task))
      await this.reportingErrors(id, () => this.start(task));
    return task;
  }

  private async poll(): Promise<void> {
    const { current, backend, isolate } = this.options;
    this.setup = current();
    const { project } = engineContext(this.setup);
    // A backend's own schedule would open its task in the checkout, so for isolated runs it is given none.
    const workflows = isolate ? [] : this.setup.ir.workflows;
    if (this.scheduled !== this.setup) await backend.schedule?.({ ...this.setup, ir: { ...this.setup.ir, workflows } });
    this.scheduled = this.setup;

    const busy = new Set<string | undefined>();
    for (const id of listFolder(join(project.stateDir, "tasks")).filter(
      (name) => TASK_ID.test(name) && !this.closed.has(name),
    ))
      await this.reportingErrors(id, async () => void busy.add((await this.supervise(id))?.workflow));
    await this.reportingErrors(undefined, async () => {
      for (const notice of noticesFor(project.policy, readHead(project, PROJECT_STREAM).state)) this.notify(notice);
    });
    for (const workflow of this.setup.ir.workflows) {
      for (const trigger of workflow.triggers.filter(
        (each) => isolate || !backend.schedule || cronOf(each) === undefined,
      )) {
        await this.reportingErrors(undefined, async () => {
          const firing = dueFiring(project, workflow, trigger, Date.now());
          if (!firing || busy.has(workflow.name)) return;
          const { done, ...newTask } = firing;
          await this.start(newTask);
          busy.add(workflow.name);
          done();
        });
      }
    }
  }
}
