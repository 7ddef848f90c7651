import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Runs the command line on a scratch project, and keeps what V8 compiled for it. Each run adds to the one before. */
export function saveCompiledCode() {
  const [launcher, cache] = ["dist/rolepack.cjs", "dist/cli.cache"].map((path) => JSON.stringify(resolve(path)));
  const program = `process.argv.splice(1, 0, ${launcher}); const { script } = require(${launcher});
    process.on("exit", () => require("fs").writeFileSync(${cache}, script.createCachedData()));`;
  const cwd = mkdtempSync(join(tmpdir(), "rolepack-build-"));
  try {
    for (const args of [
      "init --target claude-code,cursor,codex,opencode,copilot,gemini-cli",
      "build",
      "task create --title x",
      "task list",
    ])
      execFileSync(process.execPath, ["-e", program, ...args.split(" ")], { cwd, env: {} });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
