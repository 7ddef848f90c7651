/** Runs a program so that it cannot outlive the engine, not even after `kill -9`. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { messageOf } from "../core/refusal.ts";
import type { Env } from "./setup.ts";

/** A watcher in the program's process group kills that group when the engine's pipe closes before a line was sent. */
const WATCHDOG_SCRIPT = '(read -r _ <&3 || kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';
const OUTPUT_KEPT = 4_000_000;
/** How long to wait for output after the exit. A background process may keep the pipes open for ever. */
const DRAIN_MS = 500;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ProcessOptions {
  command: string[];
  cwd: string;
  env: Env;
  input?: string;
  signal: AbortSignal;
  onLine?(line: string): void;
}

export interface ProcessResult {
  /** Absent if the signal stopped the program. */
  exitCode?: number;
  stdout: string;
  stderr: string;
}

/** Aborts with `signal`, or with `reason` after `ms`. */
export function deadline(
  signal: AbortSignal,
  ms: number,
  reason: string,
): { signal: AbortSignal; renew(): void; end(): void } {
  const late = new AbortController();
  const timer = globalThis.setTimeout(() => late.abort(new Error(reason)), Math.min(ms, LONGEST_TIMER_MS));
  return {
    signal: AbortSignal.any([signal, late.signal]),
    renew: () => timer.refresh(),
    end: () => clearTimeout(timer),
  };
}

export async function runProcess({ command, cwd, env, input, signal, onLine }: ProcessOptions): Promise<ProcessResult> {
  const printed = { stdout: "", stderr: "" };
  if (signal.aborted) return printed;
  const child = spawn("/bin/sh", ["-c", WATCHDOG_SCRIPT, "rolepack", ...command], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  const lifeline = child.stdio[3] as Writable & Readable;
  // A program may exit without reading its input, which breaks the pipe.
  for (const pipe of [child.stdin, lifeline]) pipe?.on("error", () => {});
  child.stdin?.end(input);
  for (const name of ["stdout", "stderr"] as const) {
    child[name]?.setEncoding("utf8").on("data", (chunk) => {
      printed[name] += chunk;
      if (printed[name].length > 2 * OUTPUT_KEPT) printed[name] = printed[name].slice(-OUTPUT_KEPT);
    });
  }
  if (onLine && child.stdout) createInterface(child.stdout).on("line", onLine);
  const closed = new Promise((resolve) => child.once("close", resolve));
  const stop = (): void => void lifeline.destroy();
  signal.addEventListener("abort", stop);
  try {
    const [status, killedBy] = (await once(child, "exit")) as [number | null, NodeJS.Signals];
    const exitCode = status ?? (signal.aborted ? undefined : 128 + constants.signals[killedBy]);
    lifeline.end("\n");
    await Promise.race([closed, setTimeout(DRAIN_MS, undefined, { ref: false })]);
    return { ...printed, exitCode };
  } catch (error) {
    return { exitCode: 127, stdout: "", stderr: `It did not start in ${cwd}: ${messageOf(error)}` };
  } finally {
    signal.removeEventListener("abort", stop);
    for (const stream of child.stdio) stream?.destroy();
  }
}
