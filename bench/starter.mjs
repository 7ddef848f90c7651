/** What `starter` adds to a repository and to each tool call on Claude Code, with its presets on. */
import { execFileSync } from "node:child_process";
import { mkdtempSync, statSync } from "node:fs";
import { join } from "node:path";
import { CALLS, hookCall, payloadOf } from "./hooks.mjs";
import { BIN, commitAll, ENV, ms, ratioRow, row, sideBySide, time, timePeer, writeAll } from "./measure.mjs";

const READING = { tool_name: "Bash", tool_input: { command: "git status --short && ls | head" } };

function sizeRow(what, root, path, most) {
  const files = execFileSync("git", ["ls-files", path], { cwd: root, env: ENV, encoding: "utf8" }).trim().split("\n");
  const size = files.reduce((sum, file) => sum + statSync(join(root, file)).size, 0) / 1000;
  row(what, `${size.toFixed(1)} KB`, `at most ${most}`, size <= most);
}

export function benchStarter(scratch) {
  const [root, home] = ["starter-", "home-"].map((name) => mkdtempSync(join(scratch, name)));
  writeAll(root, [
    ["README.md", "# A project\n"],
    ...Array.from({ length: 200 }, (_each, n) => [`src/${n}.js`, `// ${n}\n`]),
  ]);
  for (const args of [["init", "--target", "claude-code"], ["build"]]) time([process.execPath, BIN, ...args], root);
  commitAll(root);
  sizeRow("Committed under `.rolepack/`", root, ".rolepack", 900);
  sizeRow("`shim.cjs`", root, ".rolepack/shim.cjs", 60);

  const { node, read, reading, writing, peer } = sideBySide(101, {
    node: () => time(["sh", "-c", "node -e 0"], root, ""),
    read: hookCall(root, CALLS.read(root)),
    reading: hookCall(root, READING),
    writing: hookCall(root, CALLS.shell()),
    peer: () => timePeer(home, root, payloadOf(root, READING)),
  });
  ratioRow("Hook on a read, against `node -e 0`", read, node, 1.3);
  ratioRow("Hook on a reading command, against `node -e 0`", reading, node, 1.6);
  const speed = `${ms(reading)} against ${ms(peer)}: ${(peer / reading).toFixed(2)} times the speed`;
  row("Hook on a reading command, against cc-safety-net's", speed, "at least 1.7", peer / reading >= 1.7);
  ratioRow("Hook on a command that may write, against `node -e 0`", writing, node, 1.6);
}
