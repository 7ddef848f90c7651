import { errorCode } from "../../core/disk.ts";

/** Well under the time that the guard allows itself for one command. */
const TIMEOUT_MS = 2500;

/** What git prints, or undefined if it fails, as it does outside a repository. Running out of time is an error. */
export function askGit(cwd: string, args: string[], input = ""): string | undefined {
  // It is loaded here so that a call which needs no git does not pay for it.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const options = { cwd, input, encoding: "utf8", timeout: TIMEOUT_MS, maxBuffer: 1 << 26 } as const;
  const { status, stdout, error } = spawnSync("git", ["--no-optional-locks", ...args], options);
  if (errorCode(error) === "ETIMEDOUT" || errorCode(error) === "ENOBUFS") throw error;
  return status === 0 ? stdout.replace(/\n$/, "") : undefined;
}
