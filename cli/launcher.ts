#!/usr/bin/env node
/** Checks Node's version before the command line is loaded, because an older Node would fail with a syntax error. */
import { engines } from "../package.json";

const oldest = engines.node.replace(">=", "");

if (process.versions.node.localeCompare(oldest, "en", { numeric: true }) < 0) {
  process.stderr.write(`rolepack needs Node ${oldest} or later, and this is ${process.versions.node}.\n`);
  process.exitCode = 1;
} else {
  require(`${__dirname}/cli.cjs`);
}
