/** `npm run bench -- [FOLDER] [--only NAME]`, with a NAME from the list below. It prints a Markdown table, and exits 1 if a goal is missed. */

import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { benchBuilds } from "./builds.mjs";
import { benchCommands } from "./commands.mjs";
import { benchEveryTarget } from "./every-target.mjs";
import { benchFeatures } from "./features.mjs";
import { benchHooks } from "./hooks.mjs";
import { benchLists } from "./lists.mjs";
import { benchMemories } from "./memories.mjs";
import { benchOddText } from "./odd-text.mjs";
import { benchPlugin } from "./plugin.mjs";
import { bodiesFrom } from "./roles.mjs";
import { benchWideGlob } from "./scale.mjs";
import { benchSnapshots } from "./snapshots.mjs";
import { benchStarter } from "./starter.mjs";
import { benchSteps } from "./steps.mjs";
import { benchTokens } from "./tokens.mjs";

const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: "string" } } });
const bodies = bodiesFrom(positionals[0]);
if (bodies.length === 0) throw new Error(`${positionals[0]} holds no agent files.`);
const size = Buffer.byteLength(bodies.join("")) / bodies.length / 1000;
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}, ${bodies.length} bodies of ${size.toFixed(1)} KB on average\n`,
);
console.log("| What | Measured | Goal | Met |\n| --- | --- | --- | --- |");

const scratch = mkdtempSync(join(tmpdir(), "rolepack-bench-"));
try {
  for (const [name, bench] of Object.entries({
    builds: benchBuilds,
    starter: benchStarter,
    hooks: benchHooks,
    lists: benchLists,
    plugin: benchPlugin,
    snapshots: benchSnapshots,
    tokens: benchTokens,
    targets: benchEveryTarget,
    glob: benchWideGlob,
    memories: benchMemories,
    steps: benchSteps,
    features: benchFeatures,
    links: benchOddText,
    commands: benchCommands,
  }))
    if ((values.only ?? name) === name) await bench(scratch, bodies);
} finally {
  rmSync(scratch, { recursive: true });
}
