/** Finds and runs a real host, in an environment that inherits nothing from the user. */
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Driver } from "../targets/shared/driver.ts";

const OUTPUT_KEPT = 4_000_000;
const GRACE_MS = 5000;

export function findProgram(name: string, path = ""): string | undefined {
  const candidates = path
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, name));
  return candidates.find((candidate) => {
    try {
      accessSync(candidate, constants.X_OK);
      return statSync(candidate).isFile();
    } catch {
      return false;
    }
  });
}

/** The command that starts a driver's host, or nothing if it is not installed. */
export function commandFor(
  { program, isBundled }: Driver,
  runtime: string,
  path: string | undefined,
): string[] | undefined {
  if (isBundled) return [process.execPath, join(runtime, "..", program)];
  const found = findProgram(program, path);
  return found === undefined ? undefined : [found];
}

export interface HostRun {
  command: string[];
  env?: Record<string, string>;
  cwd: string;
  /** Holds the throw-away home and temporary folder. */
  scratch: string;
  /** The user's `PATH`, from which only the folder of `node` is kept: a host may need a newer one than rolepack's. */
  path?: string;
}

export function hostEnvironment({
  scratch,
  path,
  command: [program = ""],
}: Omit<HostRun, "cwd">): Record<string, string> {
  const [home, temporary] = [join(scratch, "home"), join(scratch, "tmp")];
  for (const folder of [home, temporary]) mkdirSync(folder, { recursive: true });
  const folders = [program, findProgram("node", path) ?? process.execPath].map(dirname);
  return { HOME: home, TMPDIR: temporary, PATH: [...folders, "/usr/bin", "/bin"].join(delimiter) };
}

export class HostProcess {
  output = "";
  private readonly child: ChildProcess;
  /** Resolves to why it did not end well, if it did not. */
  private readonly ended: Promise<string | undefined>;

  constructor(run: HostRun) {
    const [program = "", ...args] = run.command;
    const env = { ...hostEnvironment(run), ...run.env };
    this.child = spawn(program, args, { cwd: run.cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream?.on("data", (chunk) => {
        this.output = (this.output + chunk).slice(-OUTPUT_KEPT);
      });
    }
    this.ended = once(this.child, "close").then(
      ([code]) =>
        code === 0
          ? undefined
          : `it exited with status ${code}: ${this.output.trim().split("\n").slice(-3).join(" ").slice(-400)}`,
      (error) => `it did not start (${error})`,
    );
  }

  /** Waits until it ends or prints `ready`. Returns what went wrong, if anything did. */
  async wait(timeoutMs: number, signal?: AbortSignal, ready?: RegExp): Promise<string | undefined> {
    const deadline = Date.now() + timeoutMs;
    while (!ready?.test(this.output)) {
      signal?.throwIfAborted();
      if (Date.now() > deadline) return `it did not finish in ${timeoutMs / 1000} s`;
      const ending = await Promise.race([this.ended.then((problem) => ({ problem })), setTimeout(50)]);
      if (ending) return ending.problem ?? (ready && "it ended before it was ready");
    }
    return undefined;
  }

  /** A server is asked first, so that it can end the processes that it started outside its own group. */
  async stop(): Promise<void> {
    for (const signal of ["SIGTERM", "SIGKILL"]) {
      try {
        if (this.child.pid) process.kill(-this.child.pid, signal);
      } catch {
        // The process group has already ended.
        return;
      }
      await this.wait(GRACE_MS);
    }
  }
}

export async function runHost(
  run: HostRun,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<{ output: string; problem?: string }> {
  const host = new HostProcess(run);
  try {
    const problem = await host.wait(timeoutMs, signal);
    return { output: host.output, problem };
  } finally {
    await host.stop();
  }
}
