/** The engine's loop. It has no effects of its own, so the same code runs in a process and inside a Temporal workflow. */

export interface Run {
  task: string;
  /** Names this engine in the journal. Once another has taken the task over, the kernel refuses this one. */
  conversation: string;
}

export interface Job {
  /** Stays the same across retries of the job. */
  key: string;
  call: string;
  /** Absent if `role` only has to answer a question. */
  step?: string;
  role?: string;
}

export interface DueJobs {
  jobs: Job[];
  /** True if the task is closed, or another engine has taken it over. */
  isOver: boolean;
}

export interface Engine {
  /** Releases the steps of jobs that are not in `active`, and returns the jobs that can start now. */
  findJobs(active: Job[]): Promise<DueJobs>;
  /** Never rejects. The next `findJobs` picks up whatever a job leaves undone. */
  work(job: Job, tries: number): Promise<void>;
  /** Resolves once `ended` does, or when something else may have changed. */
  pause(ended: Promise<void>): Promise<unknown>;
  /** True if the loop should start nothing more, and return once the active jobs have ended. */
  mustYield?(): boolean;
}

/** Runs jobs until none is active and none can start. */
export async function drive(engine: Engine): Promise<"over" | "waiting" | "yielded"> {
  const active = new Map<Job, Promise<void>>();
  const tries = new Map<string, number>();
  for (let wake = (): void => {}; ; ) {
    if (engine.mustYield?.()) {
      await Promise.all(active.values());
      return "yielded";
    }
    const ended = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const known = [...active.keys()];
    const { jobs, isOver } = await engine.findJobs(known);
    if (known.length + jobs.length === 0) return isOver ? "over" : "waiting";
    for (const job of jobs) {
      tries.set(job.key, (tries.get(job.key) ?? 0) + 1);
      const working = engine.work(job, tries.get(job.key) as number).then(() => {
        active.delete(job);
        wake();
      });
      active.set(job, working);
    }
    await engine.pause(ended);
  }
}
