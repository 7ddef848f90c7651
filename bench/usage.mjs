import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BIN, ENV } from "./measure.mjs";

export const rolepack = (...args) => [process.execPath, BIN, ...args];

/**
 * The CPU time and the peak memory of a command with its children. One that did not do its job stops the benchmark:
 * it has to end with `exit`, and to print what `expected` matches.
 */
export function usageOf(scratch, command, cwd, expected, exit = 0) {
  const report = join(mkdtempSync(join(scratch, "usage-")), "usage");
  const { status, stdout, stderr } = spawnSync("/usr/bin/time", ["-q", "-f", "%U %S %M", "-o", report, ...command], {
    cwd,
    env: ENV,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== exit || !expected.test(stdout))
    throw new Error(`${command.slice(2).join(" ")} exited with ${status}: ${(stdout + stderr).slice(-2000)}`);
  const [user, system, peak] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: 1000 * (user + system), peak: peak / 1024, stdout };
}
