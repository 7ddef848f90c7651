#!/usr/bin/env node
/** Checks Node's version before the command line is loaded, because an older Node would fail with a syntax error. */
import { engines } from "../package.json";

const oldest = engines.node.replace(">=", "");
/** Text order is then version order. `localeCompare` could do that, but takes several milliseconds to start. */
const padded = (version: string): string => version.replace(/\d+/g, (number) => number.padStart(4, "0"));

if (padded(process.versions.node) < padded(oldest)) {
  process.stderr.write(`rolepack needs Node ${oldest} or later, and this is ${process.versions.node}.\n`);
  process.exitCode = 1;
} else {
  require(`${__dirname}/cli.cjs`);
}
