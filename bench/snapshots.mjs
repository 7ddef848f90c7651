import {
  appendFileSync,
  copyFileSync,
  mkdtempSync,
  readFileSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { ENV, ratioRow, row, sideBySide, time, writeAll } from "./measure.mjs";
import { builtProject } from "./tasks.mjs";

const EDITED = 20;
const GIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"];

const pathOf = (n) => `src/${n % 50}/${Math.floor(n / 1000)}/${n}.js`;

/** A committed project of `count` files of 4 KB, and a function that takes one snapshot of it. */
function repository(scratch, bodies, count) {
  const root = builtProject(scratch, bodies);
  writeAll(
    root,
    Array.from({ length: count }, (_each, n) => [pathOf(n), `${n}\n`.padEnd(4096, "x")]),
  );
  // Git reads a file again for as long as it is no older than the index, which would flatter the ratio.
  for (let n = 0; n < count; n++) utimesSync(join(root, pathOf(n)), 1e9, 1e9);
  for (const args of ["init -q", "add -A", "commit -qm start", "gc -q"]) time([...GIT, ...args.split(" ")], root);
  const load = (name) => createRequire(import.meta.url)(join(root, ".rolepack", name));
  const project = load("shim.cjs").openProject(root);
  const snapshot = () => {
    const start = performance.now();
    const { kind, problem } = load("parts/tree.cjs").filesAt(project, "").snapshot(0);
    if (kind !== "taken") throw new Error(problem);
    return performance.now() - start;
  };
  snapshot();
  return { root, snapshot };
}

/** The least that git needs to store the changed files and name the tree, with an index and objects of its own. */
function stagerOf(scratch, root) {
  const folder = mkdtempSync(join(scratch, "staged-"));
  copyFileSync(join(root, ".git/index"), join(folder, "index"));
  const git = ["env", `GIT_INDEX_FILE=${folder}/index`, `GIT_OBJECT_DIRECTORY=${folder}`, "git"];
  return () => time([...git, "add", "-A"], root) + time([...git, "write-tree", "--missing-ok"], root);
}

/** The most memory that Node or any git below it used, in MiB, as the system counts it for a shell's children. */
function peakWithFile(scratch, root, mebibytes) {
  const path = join(root, "large.bin");
  writeFileSync(path, String(mebibytes));
  truncateSync(path, mebibytes * 2 ** 20);
  const report = join(mkdtempSync(join(scratch, "peak-")), "peak");
  const program = `require("./.rolepack/parts/tree.cjs").filesAt(require("./.rolepack/shim.cjs").openProject("."), "").snapshot(0)`;
  time(["/usr/bin/time", "-f", "%M", "-o", report, process.execPath, "-e", program], root);
  return Number(readFileSync(report, "utf8")) / 1024;
}

export function benchSnapshots(scratch, bodies) {
  Object.assign(process.env, ENV);
  for (const count of [5000, 50_000]) {
    const { root, snapshot } = repository(scratch, bodies, count);
    const status = () => time(["git", "status"], root);
    const idle = sideBySide(15, { snapshot, status });
    ratioRow(`Snapshot of ${count} files, against \`git status\``, idle.snapshot, idle.status, 1.5);
    const edit = () => {
      for (let n = 0; n < EDITED; n++) appendFileSync(join(root, pathOf(n)), "more\n");
      return 0;
    };
    const stage = stagerOf(scratch, root);
    const busy = sideBySide(15, { edit, snapshot, status });
    ratioRow(`The same, with ${EDITED} files changed since the last`, busy.snapshot, busy.status, 1.5);
    const staged = sideBySide(15, { edit, stage, snapshot });
    ratioRow("That one, against `git add -A` and `git write-tree`", staged.snapshot, staged.stage, 1.5);
    if (count > 5000) continue;
    const peaks = [64, 1000, 3000].map((size) => peakWithFile(scratch, root, size));
    const measured = `${peaks.map((peak) => peak.toFixed(0)).join(", ")} MiB`;
    row(
      "Peak memory of a snapshot with a changed file of 64, 1000 and 3000 MiB",
      measured,
      "no growth",
      Math.max(...peaks) < 1.1 * peaks[0],
    );
  }
}
