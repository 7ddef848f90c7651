/** Finds and runs a real host, with an environment made from nothing. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, mkdirSync, statSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";

const OUTPUT_KEPT = 4000;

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

export interface HostRun {
  program: string;
  args: string[];
  env?: Record<string, string>;
  cwd: string;
  /** Holds the throw-away home and temporary folder, and `bin`, which comes first on the path. */
  scratch: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export function hostEnvironment(scratch: string): Record<string, string> {
  const [home, temporary] = [join(scratch, "home"), join(scratch, "tmp")];
  for (const folder of [home, temporary]) mkdirSync(folder, { recursive: true });
  return {
    HOME: home,
    TMPDIR: temporary,
    PATH: [join(scratch, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
  };
}

/** `problem` says why the run did not end well. No process of the host outlives it. */
export async function runHost({
  program,
  args,
  env,
  cwd,
  scratch,
  timeoutMs,
  signal,
}: HostRun): Promise<{ output: string; problem?: string }> {
  const child = spawn(program, args, {
    cwd,
    env: { ...hostEnvironment(scratch), ...env },
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-OUTPUT_KEPT);
    });
  }
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    const [code] = await once(child, "close", { signal: signal ? AbortSignal.any([deadline, signal]) : deadline });
    return {
      output,
      problem: code === 0 ? undefined : `it exited with status ${code}: ${output.trim().split("\n").at(-1)}`,
    };
  } catch (error) {
    if (signal?.aborted) throw error;
    return {
      output,
      problem: deadline.aborted ? `it did not finish in ${timeoutMs / 1000} s` : `it did not start (${error})`,
    };
  } finally {
    try {
      if (child.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // Nothing of its process group was left.
    }
  }
}
