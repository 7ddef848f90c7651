import { randomToken } from "../core/hash.ts";
import type { Policy } from "../core/policy.ts";
import { execute } from "../runtime-shim/journal/execute.ts";
import { awaitsAssignments, isOpen, pendingRequests, roleOf } from "../runtime-shim/kernel/queries.ts";
import type { StepRun, Task } from "../runtime-shim/kernel/state.ts";
import type { DueJobs, Job, Run } from "./drive.ts";
import { engineContext, type Setup } from "./setup.ts";

type PlannedJob = Omit<Job, "call">;

function startable({ maxConcurrent = Number.POSITIVE_INFINITY }: Policy, task: Task, active: Job[]): PlannedJob[] {
  const isBusy = (id: string | undefined): boolean => id !== undefined && active.some(({ step }) => step === id);
  // A manager's assignments start after its own run ends, and it runs again when they are done.
  const isDue = (step: StepRun): boolean =>
    step.phase === "ready" && !isBusy(step.id) && !isBusy(step.parent) && !awaitsAssignments(task, step);
  const steps = task.steps
    .filter(isDue)
    .map((step) => ({ key: `${step.id} ${step.entry.marker ?? step.entries}`, step: step.id, role: roleOf(step) }));
  const replies = task.messages
    .filter(({ id }) => task.steps.some(({ waitsOn }) => waitsOn?.id === id) && !active.some(({ key }) => key === id))
    .map(({ id, to }) => ({ key: id, role: to }));
  const startedByHosts = task.steps.filter((step) => step.owner && step.phase === "running" && !isBusy(step.id));
  return [...replies, ...steps].slice(0, Math.max(0, maxConcurrent - active.length - startedByHosts.length));
}

function jobsFor(policy: Policy, task: Task, active: Job[]): PlannedJob[] {
  if (!isOpen(task) || task.paused || task.state === "escalated" || task.state === "blocked") return [];
  const jobs = startable(policy, task, active);
  // With nothing to do and nobody to wait for, a guard is unmet, and the lead may supply what is missing.
  return jobs.length + active.length + pendingRequests(task).length > 0 ? jobs : [{ key: "conclude", role: task.lead }];
}

/** Returns true if a step is running, was running when its engine died, or could start. */
export function hasWork(policy: Policy, task: Task): boolean {
  const isRunning = task.steps.some(({ owner, phase }) => owner && phase === "running");
  return isOpen(task) && !task.paused && (isRunning || jobsFor(policy, task, []).length > 0);
}

export function findJobs(setup: Pick<Setup, "root" | "heads">, run: Run, active: Job[]): DueJobs {
  const engine = engineContext(setup);
  const { state } = execute(engine, run.task, {
    type: "sweep",
    run: run.conversation,
    live: active.map(({ call }) => call),
  });
  const isOver = !isOpen(state) || state.conversation !== run.conversation;
  const wanted = isOver ? [] : jobsFor(engine.project.policy, state, active);
  return { isOver, jobs: wanted.map((job) => ({ ...job, call: randomToken() })) };
}
