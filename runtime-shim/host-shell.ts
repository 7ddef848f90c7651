export const IS_WINDOWS = process.platform === "win32";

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
