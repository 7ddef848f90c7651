/** Inputs that are far larger than usual, where work that grows too fast would show. */
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hookCall } from "./hooks.mjs";
import { BIN, ms, ratioRow, row, sideBySide, time, writeAll } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";
import { builtProject } from "./tasks.mjs";

const LINT_SECONDS = 10;

const rolepack = (...args) => [process.execPath, BIN, ...args];

/** The CPU time and the peak memory of a command with its children. Its exit status is of no interest. */
function resources(scratch, command, cwd) {
  const report = join(mkdtempSync(join(scratch, "usage-")), "usage");
  time(["sh", "-c", '"$@" || true', "sh", "/usr/bin/time", "-q", "-f", "%U %S %M", "-o", report, ...command], cwd);
  const [user, system, peak] = readFileSync(report, "utf8").split(" ").map(Number);
  return { cpu: 1000 * (user + system), peak: peak / 1024 };
}

export async function benchEveryTarget(scratch, bodies) {
  const { targetNames } = await import("../dist/index.js");
  const root = packAt(mkdtempSync(join(scratch, "all-")), roleFiles(bodies, 2000));
  writeAll(root, [["rolepack.config.yaml", `pack: ./team\ntargets: [${targetNames}]\n`]]);
  const [build, check, doctor, clean] = [["build"], ["build", "--check"], ["doctor"], ["clean"]].map((args) =>
    resources(scratch, rolepack(...args), root),
  );
  for (const [name, { peak }] of Object.entries({ build, "build --check": check }))
    row(`Peak memory of \`${name}\`, 2000 roles, every target`, `${peak.toFixed(0)} MiB`, "at most 300", peak <= 300);
  for (const [name, { cpu }] of Object.entries({ doctor, clean }))
    ratioRow(`CPU time of \`${name}\` there, against that build`, cpu, build.cpu, 1);
}

export function benchWideGlob(scratch, bodies) {
  const root = builtProject(scratch, bodies);
  writeAll(
    root,
    Array.from({ length: 50_000 }, (_each, n) => [`src/${n % 200}/${n}.js`, ""]),
  );
  for (const args of ["init -q", "add -A"]) time(["git", ...args.split(" ")], root);
  const call = hookCall(root, { tool_name: "Bash", tool_input: { command: "sed -i s/a/b/ src/*/*.js" } });
  const { hook } = sideBySide(3, { hook: call });
  row("Hook on `sed -i src/*/*.js` among 50000 files", ms(hook), "at most 1000", hook <= 1000);
}

export function benchUnclosedLinks(scratch, bodies) {
  for (const piece of ["[a](", "[a](b ", "[", "![a]["]) {
    const lint = (size) => {
      const body = `[b](lead.md) ${piece.repeat(size / piece.length)}`;
      const root = packAt(mkdtempSync(join(scratch, "links-")), roleFiles([body, ...bodies], 2));
      return () => resources(scratch, ["timeout", String(LINT_SECONDS), ...rolepack("lint")], root).cpu;
    };
    const { whole, half } = sideBySide(1, { whole: lint(1_000_000), half: lint(500_000) });
    const what = `\`lint\` on 1 MB of \`${piece}\`, against half of it`;
    // Two runs that were both cut off would look as if they were in proportion.
    if (whole > 900 * LINT_SECONDS) row(what, `about ${LINT_SECONDS} s or more`, "at most 2", false);
    else ratioRow(what, whole, half, 2);
  }
}
