#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../core/disk.ts";
import { runScript, scriptOf } from "../runtime-shim/compiled.ts";

const filename = join(__dirname, "cli.cjs");

/** The package's build saves its code after a run. A Node of another version ignores that code. */
export const script = scriptOf(
  filename,
  unlessMissing(() => readFileSync(join(__dirname, "cli.cache"))),
);

// A large pack is thousands of small buffers.
Buffer.poolSize = 1 << 20;
runScript(script, filename, require);
