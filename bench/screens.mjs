/** Precision and recall of the company pack's screens: `node bench/screens.mjs [tuning|held-out] [--misses]`. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build, init } from "../dist/index.js";

const [set = "held-out", flag] = process.argv.slice(2);
const lines = readFileSync(new URL(`screens/${set}.jsonl`, import.meta.url), "utf8")
  .trim()
  .split("\n");

const root = mkdtempSync(join(tmpdir(), "rolepack-screens-"));
init(root, { pack: "company", targets: ["generic"] });
build(root);
const shim = createRequire(import.meta.url)(join(root, ".rolepack/shim.cjs"));
const context = { project: shim.openProject(root), caller: { kind: "system" }, cwd: root };
const results = lines
  .map((line) => JSON.parse(line))
  .map((row) => ({
    ...row,
    found: shim.perform(context, "screen_text", { text: row.text }).screen.findings.map(({ id }) => id),
  }));
rmSync(root, { recursive: true });

for (const lang of ["en", "zh", undefined]) {
  const rows = results.filter((row) => (lang ?? row.lang) === row.lang);
  const [found, labelled] = [rows.flatMap((row) => row.found).length, rows.flatMap((row) => row.labels).length];
  const right = rows.flatMap((row) => row.found.filter((id) => row.labels.includes(id))).length;
  const share = (whole) => `${(right / whole).toFixed(2)} (${right}/${whole})`;
  console.log(`${lang ?? "all"}: precision ${share(found)}, recall ${share(labelled)}`);
}
if (flag === "--misses") {
  for (const { text, labels, found } of results)
    if (String(labels.toSorted()) !== String(found.toSorted())) console.log(`[${labels}] found [${found}]: ${text}`);
}
