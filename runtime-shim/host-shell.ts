import { realpathSync } from "node:fs";
import { userInfo } from "node:os";
import { resolve } from "node:path";
import { unlessMissing } from "../core/disk.ts";
import { own } from "../core/json.ts";
import { type CallContext, workingRoot } from "./context.ts";
import type { Shell } from "./kernel/views/run-line.ts";

function usesPowerShell(): boolean {
  try {
    return process.platform === "win32" || /pwsh|powershell/i.test(userInfo().shell ?? "");
  } catch {
    // A user that the system has no entry for, as in some containers, gets `sh`.
    return false;
  }
}

/** Where the caller's host would run a command now. `folder` is the one that the call itself asks for. */
export function shellOf(context: CallContext, folder = "."): Shell {
  const { reportsExit, usesLoginShell } = own(context.project.policy.hosts, context.host) ?? {};
  const cwd = resolve(context.cwd, folder);
  const syntax = usesLoginShell && usesPowerShell() ? "powershell" : "posix";
  return {
    root: workingRoot(context),
    cwd: unlessMissing(() => realpathSync(cwd)) ?? cwd,
    marker: reportsExit ? undefined : syntax,
  };
}
