import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { isLeading } from "../../core/caller.ts";
import { errorCode } from "../../core/disk.ts";
import { randomToken } from "../../core/hash.ts";
import { refuse } from "../../core/refusal.ts";
import { type CallContext, workingRoot } from "../context.ts";
import { passGatesOfStep } from "../hook/admit.ts";
import { readTask } from "../journal/tasks.ts";
import { argumentsOf } from "../kernel/views/run-line.ts";
import { command } from "../operations/perform.ts";
import type { Reply } from "../operations/reply.ts";
import type { Terminal } from "./terminal.ts";

/** Runs a ready `run` step here, where no host's shell is at hand. The exit status decides, as it does there. */
export function runStep(context: CallContext, terminal: Terminal, id: string, wanted: string | undefined): Reply {
  const { project, caller } = context;
  const task = readTask(project, id);
  const step = task.steps.find((each) =>
    wanted === undefined ? each.def.kind === "run" && each.phase === "ready" : each.id === wanted,
  );
  if (step?.def.kind !== "run")
    refuse("step-not-ready", `${id} has no such command to run now.`, `see \`task status ${id}\`.`);
  const { def } = step;
  const root = workingRoot(context);
  const call = randomToken();
  // A human who gives the command has approved it. A claimed role has to pass its gates.
  if (caller.kind === "agent" && isLeading(caller) && step.phase === "ready" && task.conversation === undefined)
    passGatesOfStep({ ...context, caller, cwd: root }, task, step, call);
  command(context, id, { type: "startRun", step: step.id, call });

  const [program = "", ...args] = argumentsOf(def);
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: join(root, def.cwd ?? ""),
    env: { ...terminal.env, ...step.entry.env },
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
    timeout: def.timeoutMs,
    killSignal: "SIGKILL",
    maxBuffer: 1 << 28,
  });
  terminal.err(`${stdout ?? ""}${stderr ?? ""}`);
  const neverStarted = errorCode(error) === "ENOENT" || errorCode(error) === "EACCES";
  const exitCode = neverStarted ? 127 : error ? undefined : (status ?? undefined);
  return command(context, id, {
    type: "endRun",
    call,
    exitCode,
    stdout: stdout ?? "",
    stderr: stderr ?? error?.message,
  });
}
