import type { RunStep } from "../../../core/policy.ts";
import { shellQuote } from "../../../core/shell-quote.ts";
import type { StepRun, Task } from "../state.ts";

export function argumentsOf({ command }: RunStep): string[] {
  return typeof command === "string" ? ["sh", "-c", command] : command;
}

function markerOf(step: StepRun): string {
  return `rolepack-exit:${step.entry.marker}:`;
}

/** The exact line for the host's shell. It opens with a bracket because a host may strip a leading `cd`. */
export function runLine(root: string, step: StepRun, def: RunStep): string {
  const env = Object.entries(step.entry.env ?? {}).map(([name, value]) => `${name}=${shellQuote(value)}`);
  const folder = shellQuote(def.cwd ? `${root}/${def.cwd}` : root);
  // Plain words need no `sh -c`, and the user's own rules for that command then apply in the host.
  const isPlain = typeof def.command === "string" && /^[\w@%+:,./ -]+$/.test(def.command);
  const words = isPlain ? [def.command] : argumentsOf(def).map(shellQuote);
  // Hosts join the two streams in any order. They stay apart only where JSON is read from one.
  const joined = Object.keys(def.output).length > 0 ? "" : " 2>&1";
  return `(cd ${folder} && ${[...env, ...words].join(" ")})${joined}; echo "${markerOf(step)}$?"`;
}

export function stepForLine(task: Task, root: string, command: string): StepRun | undefined {
  return task.steps.find(
    (step) =>
      step.def.kind === "run" &&
      (step.phase === "ready" || step.phase === "running" || step.phase === "blocked") &&
      runLine(root, step, step.def) === command.trim(),
  );
}

/** The last marker counts: the line prints its own after anything that the command printed. */
export function readMarker(step: StepRun, output: string): { exitCode?: number; stdout: string } {
  const index = output.lastIndexOf(markerOf(step));
  const digits = index < 0 ? null : /^\d+/.exec(output.slice(index + markerOf(step).length));
  return digits ? { exitCode: Number(digits[0]), stdout: output.slice(0, index) } : { stdout: output };
}
