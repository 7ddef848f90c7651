/** Ties the lead's shell calls to the `run` steps that they carry out. */
import type { Action } from "../../core/action.ts";
import { refuse } from "../../core/refusal.ts";
import { shellOf } from "../caller-shell.ts";
import { execute } from "../journal/execute.ts";
import type { StepRun, Task } from "../kernel/state.ts";
import { isLineOf, readMarker, runLine, writtenLine } from "../kernel/views/run-line.ts";
import type { HookContext } from "./context.ts";
import type { ToolResult } from "./events.ts";

type ShellAction = Action & { kind: "shell" };

/** Returns the step that this call would start. A call that is nearly a ready step's line is told the line itself. */
export function findRunStep(context: HookContext, task: Task, action: ShellAction): StepRun | undefined {
  const { command, powershell } = action;
  const shell = shellOf(context, action);
  const inPhase = (...phases: StepRun["phase"][]): StepRun[] =>
    task.steps.filter(({ phase }) => phases.includes(phase));
  const found = [...inPhase("ready"), ...inPhase("running", "blocked")].find((step) => isLineOf(step, command, shell));
  if (found) return found;
  for (const step of inPhase("ready")) {
    const { id, def } = step;
    if (def.kind !== "run") continue;
    // Until the lead picks one of a host's two shell tools, it is given the line for bash.
    const isForBash = isLineOf(step, command, { ...shell, syntax: "posix" });
    if (!isForBash && command.trim() !== writtenLine(step, def) && !/rolepack-exit:\w+:/.test(command)) continue;
    const line = runLine(step, def, shellOf(context, { powershell }));
    refuse(
      "step-is-command",
      `Run in this way, the command would not count for step ${id}.`,
      `run exactly this line:\n${line}\n`,
    );
  }
  return undefined;
}

/** Returns the running step that a result belongs to. A host that gives its calls no id names only the command. */
export function runningStepFor(context: HookContext, task: Task, call: string | ShellAction): StepRun | undefined {
  return task.steps.find((step) => {
    if (step.def.kind !== "run" || step.owner === undefined) return false;
    return typeof call === "string" ? step.owner === call : isLineOf(step, call.command, shellOf(context, call));
  });
}

export function endRunStep(context: HookContext, task: Task, step: StepRun, { output, exitCode }: ToolResult): Task {
  const stdout = output?.() ?? "";
  // A line with a marker ends in an `echo`, so the host's own word on how it ended would say nothing.
  const ending = shellOf(context).needsMarker ? readMarker(step, stdout) : { exitCode, stdout };
  return execute(context, task.id, { type: "endRun", call: step.owner as string, ...ending }).state;
}
