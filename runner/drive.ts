/** The engine's loop. It touches nothing itself, so the same code runs in a process and inside a Temporal workflow. */

export interface Run {
  task: string;
  /** Names this engine in the journal. Once another has taken the task over, the kernel refuses this one. */
  conversation: string;
}

export interface Job {
  /** The same for every try at the same thing. */
  key: string;
  call: string;
  /** Absent if `role` is only consulted. */
  step?: string;
  role?: string;
}

export interface Survey {
  jobs: Job[];
  /** The task is closed, or no longer this engine's. */
  isOver: boolean;
}

export interface Engine {
  /** Takes back what is not among `active`, and says what can start now. */
  survey(active: Job[]): Promise<Survey>;
  /** Never rejects. What a job leaves undone, the next survey finds. */
  work(job: Job, tries: number): Promise<void>;
  /** Resolves once `ended` does, or when something else may have changed. */
  pause(ended: Promise<void>): Promise<unknown>;
}

/** Goes on until nothing runs and nothing can start. */
export async function drive(engine: Engine): Promise<"over" | "waiting"> {
  const active = new Set<Job>();
  const tries = new Map<string, number>();
  for (let wake = (): void => {}; ; ) {
    const ended = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const known = [...active];
    const { jobs, isOver } = await engine.survey(known);
    if (known.length + jobs.length === 0) return isOver ? "over" : "waiting";
    for (const job of jobs) {
      tries.set(job.key, (tries.get(job.key) ?? 0) + 1);
      active.add(job);
      void engine.work(job, tries.get(job.key) as number).then(() => {
        active.delete(job);
        wake();
      });
    }
    await engine.pause(ended);
  }
}
