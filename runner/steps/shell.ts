/** Runs a role's command once the guard has let it through. */
import { readTask } from "../../runtime-shim/journal/tasks.ts";
import { hasSeen } from "../../runtime-shim/kernel/fold.ts";
import { deadline, runProcess } from "../processes.ts";
import { boundsOf } from "../sandbox/bounds.ts";
import { contain } from "../sandbox/contain.ts";
import { mask, shellEnv } from "../secrets.ts";
import { engineContext } from "../setup.ts";
import type { RoleRun } from "./role-run.ts";

export const RESULT_CHARS = 30_000;
const SHELL_MS = 600_000;

export interface ShellCall {
  /** The id under which the guard judged it. */
  id: string;
  command: string;
  powershell?: boolean;
  cwd?: string;
}

/** The journal shows whether the guard spent a human's approval on this call. */
function wasApproved({ setup, task }: RoleRun, id: string): boolean {
  const state = readTask(engineContext(setup).project, task);
  return state.requests.some(({ usedBy }) => usedBy === id) || hasSeen(state, "step.granted", id);
}

/** `output` is what the model is shown. */
export async function runShell(roleRun: RoleRun, call: ShellCall): Promise<{ output: string; isApproved: boolean }> {
  const { setup, signal, bounds } = roleRun;
  const isApproved = wasApproved(roleRun, call.id);
  const command = [...(call.powershell ? ["pwsh", "-NoProfile", "-Command"] : ["bash", "-c"]), call.command];
  const limit = deadline(signal, SHELL_MS, "timeout");
  const { exitCode, stdout, stderr } = await runProcess({
    command: bounds && !isApproved ? contain(setup, bounds, command) : command,
    cwd: call.cwd ?? setup.root,
    env: shellEnv(setup),
    signal: limit.signal,
  }).finally(limit.end);
  // It may have fetched a secret into a new file.
  if (bounds && isApproved) roleRun.bounds = boundsOf(setup);
  const printed = mask(setup, stdout + stderr);
  const shown =
    printed.length > RESULT_CHARS
      ? `${printed.slice(0, RESULT_CHARS / 2)}\n[…]\n${printed.slice(-RESULT_CHARS / 2)}`
      : printed;
  const ending = exitCode === undefined ? `Stopped after ${SHELL_MS / 1000} s` : `Exit status ${exitCode}`;
  return { output: `${shown}\n[${ending}.]`, isApproved };
}
