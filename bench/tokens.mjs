/** What `starter` adds to the requests of the real Claude Code. The host test plays and counts, and this prints its figures. */

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { REPO, row } from "./measure.mjs";

const kb = (bytes) => `${(bytes / 1000).toFixed(2)} KB`;

function figuresOfHostTest(scratch) {
  if (!existsSync(join(REPO, ".hosts/pins"))) throw new Error("`npm run test:hosts` has to install Claude Code first.");
  const report = join(scratch, "tokens.json");
  const args = ["scripts/run-host-tests.sh", "tests/hosts/tokens", "--reporter=json", `--outputFile=${report}`];
  // A test that is over its budget fails, and has still recorded its figures.
  const { stderr } = spawnSync("bash", args, { cwd: REPO, encoding: "utf8" });
  if (!existsSync(report)) throw new Error(`The host test did not run: ${stderr}`);
  const tests = JSON.parse(readFileSync(report, "utf8")).testResults.flatMap((file) => file.assertionResults);
  const figures = Object.assign({}, ...tests.map(({ meta }) => meta));
  if (figures.idleBytes === undefined || figures.roleBytes === undefined)
    throw new Error(`The host test broke off: ${tests.flatMap(({ failureMessages }) => failureMessages).join("\n")}`);
  return figures;
}

export function benchTokens(scratch) {
  const { idleBytes, roleBytes, bookkeeping, requests } = figuresOfHostTest(scratch);
  row("Added to each request of an idle main agent", kb(idleBytes), "at most 4 KB", idleBytes <= 4000);
  row(
    "Added to each request of a role, beside its brief and packet",
    roleBytes.map(([role, bytes]) => `${role} ${kb(bytes)}`).join(", "),
    "at most 3 KB",
    roleBytes.every(([, bytes]) => bytes <= 3000),
  );
  row("Requests spent on bookkeeping in one `/change`", `${bookkeeping} of ${requests}`, "at most 4", bookkeeping <= 4);
}
