#!/usr/bin/env node
/** Starts the bundled command line with V8's compiled code for it. A Node of another version ignores that, and compiles. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { unlessMissing } from "../runtime-shim/disk.ts";

const filename = join(__dirname, "cli.cjs");
const cachedData = unlessMissing(() => readFileSync(join(__dirname, "cli.cache")));

/** The build saves its code after a run. */
export const script = new Script(`(function (require, __filename) {${readFileSync(filename, "utf8")}\n})`, {
  filename,
  cachedData,
});

script.runInThisContext()(require, filename);
