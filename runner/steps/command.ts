import { join } from "node:path";
import { agentInRole } from "../../core/caller.ts";
import { passGatesOfStep } from "../../runtime-shim/hook/admit.ts";
import { execute } from "../../runtime-shim/journal/execute.ts";
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { findStep } from "../../runtime-shim/kernel/queries.ts";
import { argumentsOf } from "../../runtime-shim/kernel/views/run-line.ts";
import type { Job, Run } from "../drive.ts";
import { deadline, runProcess } from "../processes.ts";
import { boundsOf } from "../sandbox/bounds.ts";
import { contain, isContained, requireSandbox } from "../sandbox/contain.ts";
import { hintFor } from "../sandbox/notice.ts";
import { agentEnv, mask } from "../secrets.ts";
import { engineContext, type Setup } from "../setup.ts";
import { describeCommand, requireTrusted } from "../trust.ts";

export async function runCommand(setup: Setup, run: Run, { call, step: id }: Job, signal: AbortSignal): Promise<void> {
  const { conversation } = run;
  const engine = engineContext(setup);
  const task = readTask(engine.project, run.task);
  const step = findStep(task, id);
  if (step?.def.kind !== "run" || step.phase !== "ready" || task.conversation !== conversation) return;
  const { def } = step;
  // The task has its own copy of the workflow, which may be older than what was trusted.
  requireTrusted(setup, [describeCommand(def)]);
  // A check runs code that a role wrote. Any other command is the pack's own, and the user has trusted it.
  const bounds = def.checks && isContained(setup) ? boundsOf(setup) : undefined;
  if (bounds) requireSandbox(setup, `Step ${step.id}`);
  const lead = agentInRole(task.lead, task.lead, "observed", conversation);
  passGatesOfStep({ ...engine, caller: lead }, task, step, call, true);
  execute(engine, task.id, { type: "dispatchCommand", run: conversation, step: step.id, call });

  const limit = deadline(signal, def.timeoutMs, "timeout");
  const { exitCode, stdout, stderr } = await runProcess({
    command: bounds ? contain(setup, bounds, argumentsOf(def)) : argumentsOf(def),
    cwd: join(setup.root, def.cwd ?? ""),
    env: { ...agentEnv(setup), ...step.entry.env },
    signal: limit.signal,
  }).finally(limit.end);
  if (exitCode === undefined && !signal.aborted)
    throw new Error(`Its command was stopped after ${def.timeoutMs / 1000} s, and may have happened in part.`);
  execute(engine, task.id, {
    type: "endRun",
    call,
    exitCode,
    stdout: mask(setup, stdout),
    stderr: mask(setup, stderr) + (bounds && exitCode !== 0 ? hintFor(stdout + stderr) : ""),
  });
}
