import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const REPO = fileURLToPath(new URL("..", import.meta.url));
export const BIN = join(REPO, "dist/rolepack.cjs");
/** Inherited variables slow a bare Node start, which would flatter every ratio. */
export const ENV = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, HOME: "/nonexistent" };

export function writeAll(root, files) {
  for (const [path, content] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** Milliseconds of wall time. A command that fails stops the benchmark. */
export function time([program, ...args], cwd, input = undefined) {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, input, env: ENV, maxBuffer: 1 << 28 });
  if (status !== 0) throw new Error(`${args.at(-1)} exited with ${status}: ${stdout}${stderr}`);
  return performance.now() - start;
}

export function commitAll(root) {
  time(
    ["sh", "-c", "git init -q && git add -A && git -c user.name=b -c user.email=b@example.invalid commit -qm b"],
    root,
  );
}

/** Times the hook of cc-safety-net, a guard of shell commands, on one of Claude Code's payloads. */
export function timePeer(home, root, payload) {
  return time(
    ["env", `HOME=${home}`, join(REPO, "node_modules/.bin/cc-safety-net"), "hook", "--coding-cli"],
    root,
    payload,
  );
}

export function peakMiB([node, ...args], cwd) {
  const file = join(cwd, "../peak");
  const report = `process.on("exit", () => require("fs").writeFileSync(${JSON.stringify(file)}, String(process.resourceUsage().maxRSS)))`;
  writeFileSync(`${file}.cjs`, report);
  time([node, "--require", `${file}.cjs`, ...args], cwd);
  return Number(readFileSync(file, "utf8")) / 1024;
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The cases take turns, so that a noisy moment falls on all of them. Returns each one's median. */
export function sideBySide(rounds, cases) {
  const runs = Array.from({ length: rounds }, () => Object.values(cases).map((measure) => measure()));
  return Object.fromEntries(Object.keys(cases).map((name, index) => [name, median(runs.map((run) => run[index]))]));
}

export const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;

export function row(what, measured, goal, isMet) {
  console.log(`| ${what} | ${measured} | ${goal} | ${isMet ? "yes" : "NO"} |`);
  if (!isMet) process.exitCode = 1;
}

export function ratioRow(what, value, base, most) {
  row(what, `${ms(value)} against ${ms(base)}: ${(value / base).toFixed(2)}`, `at most ${most}`, value / base <= most);
}
