import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "esbuild";

/** Runs the command line on a scratch project, and keeps what V8 compiled for it. Each run adds to the one before. */
export function saveCommandLineCode() {
  const [launcher, cache] = ["dist/rolepack.cjs", "dist/cli.cache"].map((path) => JSON.stringify(resolve(path)));
  // V8 refuses code that was saved under other flags than it starts with.
  const program = `require("v8").setFlagsFromString = () => {};
    process.argv.splice(1, 0, ${launcher}); const { script } = require(${launcher});
    if (script.cachedDataRejected) throw new Error("V8 refused the code that the last run saved.");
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

const SHELL = "dist/runtime/parts/shell.cjs";
const EVERYDAY = [
  "git status --short && npm test 2>&1 | tail -n 20",
  `cd src; for f in a b; do grep -n 'x' "$f" | sed -n 1,5p > "$(pwd)/out"; done`,
  "FOO=1 timeout 5 bash -c 'mkdir -p a && rm -rf b' || find . -name x | xargs cat <<END\ntext\nEND",
];

export function shellDigest() {
  return createHash("sha256").update(readFileSync(SHELL)).digest("hex").slice(0, 12);
}

export async function saveShellCode() {
  const { outputFiles } = await build({ entryPoints: ["runtime-shim/compiled.ts"], format: "esm", write: false });
  const { cacheName, runScript, scriptOf } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
  );
  const script = scriptOf(SHELL);
  const { readShell } = runScript(script, SHELL, createRequire(resolve(SHELL)));
  for (const command of EVERYDAY) for (const call of readShell(command, "/").calls) call.mayMatch("git push");
  mkdirSync("dist/runtime/cache");
  writeFileSync(join("dist/runtime/cache", cacheName("shell", shellDigest())), script.createCachedData());
}
