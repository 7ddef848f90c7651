import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { unlessMissing } from "../core/disk.ts";
import { own } from "../core/json.ts";
import { type CallContext, workingRoot } from "./context.ts";
import { IS_WINDOWS, usesPowerShell } from "./host-shell.ts";
import type { Shell } from "./kernel/views/run-line.ts";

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
