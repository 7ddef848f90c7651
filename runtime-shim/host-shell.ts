import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { unlessMissing } from "../core/disk.ts";
import { own } from "../core/json.ts";
import { type CallContext, workingRoot } from "./context.ts";
import type { Shell } from "./kernel/views/run-line.ts";

const IS_WINDOWS = process.platform === "win32";

/** Whether a host that is set to this shell runs PowerShell. With none set, it does on Windows. */
export function isPowerShell(shell: string | null | undefined): true | undefined {
  return (shell ? /(?:pwsh|powershell)[^/\\]*$/i.test(shell) : IS_WINDOWS) || undefined;
}

/** Whether the user's login shell is PowerShell. */
export function usesPowerShell(): true | undefined {
  try {
    return isPowerShell(process.getBuiltinModule("node:os").userInfo().shell);
  } catch {
    // A user that the system has no entry for, as in some containers, gets `sh`.
    return undefined;
  }
}

/** Where the caller's host would run a command now. A call may itself name a folder, and shows which shell it is for. */
export function shellOf(context: CallContext, call?: { cwd?: string; powershell?: boolean }): Shell {
  const { reportsExit, usesLoginShell } = own(context.project.policy.hosts, context.host) ?? {};
  const cwd = resolve(context.cwd, call?.cwd ?? ".");
  const powershell = call ? call.powershell : usesLoginShell && usesPowerShell();
  return {
    root: workingRoot(context),
    cwd: unlessMissing(() => realpathSync(cwd)) ?? cwd,
    syntax: powershell ? (IS_WINDOWS ? "powershell-without-sh" : "powershell") : "posix",
    needsMarker: !reportsExit,
  };
}
