import { mkdtempSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { BIN, ms, peakMiB, REPO, row, sideBySide, time, writeAll } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";

const SPEEDUP = 2.5;
const BUILD = [process.execPath, BIN, "build"];
const RULER = [
  process.execPath,
  join(REPO, "node_modules/.bin/ruler"),
  ..."apply --agents claude,cursor,codex,opencode,copilot --subagents --no-mcp --no-skills --no-gitignore --local-only".split(
    " ",
  ),
];

const timesOf = (root) =>
  readdirSync(root, { recursive: true })
    .map((path) => statSync(join(root, path)).mtimeMs)
    .join();

function benchBuild(scratch, bodies, count, rounds) {
  const folder = mkdtempSync(join(scratch, "build-"));
  const roles = roleFiles(bodies, count);
  const fresh = () => mkdtempSync(join(folder, "project-"));
  const forRuler = () =>
    writeAll(fresh(), [
      [".ruler/AGENTS.md", "Lead.\n"],
      ...roles.map(([name, text]) => [`.ruler/agents/${name}`, text]),
    ]);
  const built = packAt(fresh(), roles);
  time(BUILD, built);
  const before = timesOf(built);
  // What an earlier case wrote is flushed first, and nothing is deleted until the end, so that no case pays for another.
  const timeIn = (command, root) => time(["sync"], root) && time(command, root);
  const { cold, ruler } = sideBySide(rounds, {
    cold: () => timeIn(BUILD, packAt(fresh(), roles)),
    ruler: () => timeIn(RULER, forRuler()),
  });
  row(
    `Cold build, ${count} roles`,
    `${ms(cold)}, ruler ${ms(ruler)}: ${(ruler / cold).toFixed(2)} times as fast`,
    `at least ${SPEEDUP}`,
    ruler / cold >= SPEEDUP,
  );
  const [peak, rulerPeak] = [peakMiB(BUILD, packAt(fresh(), roles)), peakMiB(RULER, forRuler())];
  time(BUILD, built);
  const isUntouched = timesOf(built) === before;
  return { cold, peak, rulerPeak, isUntouched };
}

export function benchBuilds(scratch, bodies) {
  const small = benchBuild(scratch, bodies, 200, 31);
  const { cold, peak, rulerPeak, isUntouched } = benchBuild(scratch, bodies, 2000, 7);
  row("Peak memory, 2000 roles", `${peak.toFixed(0)} MiB, ruler ${rulerPeak.toFixed(0)} MiB`, "under 300", peak < 300);
  row("A rebuild with no change writes", isUntouched ? "nothing" : "something", "nothing", isUntouched);
  const growth = [cold / small.cold, peak / small.peak];
  row(
    "Ten times the roles",
    `${growth[0].toFixed(1)} times the time, ${growth[1].toFixed(1)} times the memory`,
    "at most 10",
    Math.max(...growth) <= 10,
  );
}
