import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { median, ratioRow, row, writeAll } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";
import { rolepack, usageOf } from "./usage.mjs";

const ROLES = 2000;
const ROUNDS = 3;

function buildAndClean(scratch, root, targets) {
  const sources = readdirSync(root).join();
  const build = usageOf(scratch, rolepack("build"), root, /^Changed \d{5} files/m);
  const check = usageOf(scratch, rolepack("build", "--check"), root, /^Up to date/m);
  // It exits 1, because the user has not installed the team into Hermes.
  const doctor = usageOf(scratch, rolepack("doctor", "--json"), root, /"enforcement-off"/, 1);
  const current = JSON.parse(doctor.stdout).targets.filter(({ requirements }) =>
    requirements.some(({ id, met }) => id === "built" && met),
  );
  if (current.length !== targets.length) throw new Error("doctor did not find every target built.");
  const clean = usageOf(scratch, rolepack("clean"), root, /^Cleaned \d{5} files/m);
  if (readdirSync(root).join() !== sources) throw new Error("clean left files behind.");
  return { build, "build --check": check, doctor, clean };
}

export async function benchEveryTarget(scratch, bodies) {
  const { targetNames } = await import("../dist/index.js");
  const runs = Array.from({ length: ROUNDS }, () => {
    const root = packAt(mkdtempSync(join(scratch, "all-")), roleFiles(bodies, ROLES));
    writeAll(root, [["rolepack.config.yaml", `pack: ./team\ntargets: [${targetNames}]\n`]]);
    return buildAndClean(scratch, root, targetNames);
  });
  for (const name of ["build", "build --check"]) {
    const peak = Math.max(...runs.map((run) => run[name].peak));
    row(
      `Peak memory of \`${name}\`, ${ROLES} roles, every target`,
      `${peak.toFixed(0)} MiB`,
      "at most 300",
      peak <= 300,
    );
  }
  const cpuOf = (name) => median(runs.map((run) => run[name].cpu));
  for (const name of ["doctor", "clean"])
    ratioRow(`CPU time of \`${name}\` there, against that build`, cpuOf(name), cpuOf("build"), 1);
}
