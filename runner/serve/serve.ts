/** Once a second: look after the open tasks, then fire what is due. */

import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { listFolder } from "../../core/disk.ts";
import { isRefusal, messageOf } from "../../core/refusal.ts";
import { readCards } from "../../runtime-shim/journal/cards.ts";
import { ORIGIN } from "../../runtime-shim/journal/commit.ts";
import { refresh } from "../../runtime-shim/journal/execute.ts";
import { PROJECT_STREAM, readHead, TASK_ID } from "../../runtime-shim/journal/stream.ts";
import { findTask } from "../../runtime-shim/journal/tasks.ts";
import { isOpen, isUnattended } from "../../runtime-shim/kernel/queries.ts";
import type { Task } from "../../runtime-shim/kernel/state.ts";
import { readReceipt } from "../../runtime-shim/records/receipt-file.ts";
import type { Venue } from "../local.ts";
import type { Opening } from "../ownership.ts";
import { following } from "../progress.ts";
import { mask } from "../secrets.ts";
import { engineIn, type Setup } from "../setup.ts";
import { hasWork } from "../survey.ts";
import { type Notice, Notifier, noticesFor } from "./notify.ts";
import { cronOf, dueFiring } from "./triggers.ts";

const LOOK_MS = 1000;

export interface Service {
  current(): Setup;
  venue: Venue;
  signal: AbortSignal;
  tell(line: string): void;
}

export class Server {
  private readonly service: Service;
  private readonly notifier: Notifier;
  private readonly running = new Map<string, Promise<void>>();
  private readonly closed = new Set<string>();
  private readonly seenOpen = new Set<string>();
  private readonly told = new Set<string>();
  private setup: Setup;
  private scheduled?: Setup;

  constructor(service: Service) {
    this.service = service;
    this.notifier = new Notifier(service.signal, service.tell);
    this.setup = service.current();
  }

  async serve(): Promise<void> {
    const { signal, tell } = this.service;
    for (const card of readCards(engineIn(this.setup).project).cards) if (!isOpen(card)) this.closed.add(card.id);
    await this.look();
    tell(`Serving ${this.setup.ir.workflows.flatMap(({ triggers }) => triggers).length} trigger(s).`);
    while (!signal.aborted) {
      await setTimeout(LOOK_MS, undefined, { signal }).then(
        () => this.guarded(undefined, () => this.look()),
        () => {},
      );
    }
    await Promise.all(this.running.values());
  }

  private notify(notice: Notice): void {
    this.notifier.send(this.setup, notice).catch((error) => this.service.tell(messageOf(error)));
  }

  /** One task's or trigger's trouble must not stop the others. */
  private async guarded(task: string | undefined, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (isRefusal(error) && error.code === "run-active") return;
      const message = mask(this.setup, messageOf(error));
      if (this.told.size < this.told.add(message).size) this.service.tell(message);
      this.notify({ event: "failed", task, message });
    }
  }

  private async start(what: Opening | Task): Promise<void> {
    const { venue, signal, tell } = this.service;
    const { project } = engineIn(this.setup);
    const from = "id" in what ? readHead(project, what.id) : ORIGIN;
    const { task, settled } = await venue.start(this.setup, what, signal);
    const run = this.guarded(task, () => following(project, task, settled, tell, from));
    this.seenOpen.add(task);
    this.running.set(
      task,
      run.finally(() => this.running.delete(task)),
    );
  }

  /** Returns the task if an engine is, or should be, at work on it. */
  private async tend(id: string): Promise<Task | undefined> {
    const engine = engineIn(this.setup);
    const { project } = engine;
    const found = findTask(project, id);
    if (!found) return undefined;
    if (!isOpen(found)) {
      const receipt = this.seenOpen.delete(id) ? readReceipt(project, id).receipt : undefined;
      this.closed.add(id);
      if (receipt?.status === "failed") this.notify({ event: "failed", task: id, message: receipt.reasons.join(" ") });
      return undefined;
    }
    this.seenOpen.add(id);
    const task = refresh(engine, id);
    for (const notice of noticesFor(project.policy, task, id)) this.notify(notice);
    if (!isUnattended(task) || !hasWork(project.policy, task)) return undefined;
    if (!this.running.has(id) && this.service.venue.keeps(task)) await this.guarded(id, () => this.start(task));
    return task;
  }

  private async look(): Promise<void> {
    const { current, venue } = this.service;
    this.setup = current();
    const { project } = engineIn(this.setup);
    if (this.scheduled !== this.setup) await venue.schedule?.(this.setup);
    this.scheduled = this.setup;

    const busy = new Set<string | undefined>();
    for (const id of listFolder(join(project.stateDir, "tasks")).filter(
      (name) => TASK_ID.test(name) && !this.closed.has(name),
    ))
      await this.guarded(id, async () => void busy.add((await this.tend(id))?.workflow));
    await this.guarded(undefined, async () => {
      for (const notice of noticesFor(project.policy, readHead(project, PROJECT_STREAM).state)) this.notify(notice);
    });
    for (const workflow of this.setup.ir.workflows) {
      for (const trigger of workflow.triggers.filter((each) => !venue.schedule || cronOf(each) === undefined)) {
        await this.guarded(undefined, async () => {
          const firing = dueFiring(project, workflow, trigger, Date.now());
          if (!firing || busy.has(workflow.name)) return;
          const { done, ...opening } = firing;
          await this.start(opening);
          busy.add(workflow.name);
          done();
        });
      }
    }
  }
}
