/** Texts on which a parser or a regular expression easily takes quadratic time. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { ratioRow, sideBySide, writeAll } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";
import { rolepack, usageOf } from "./usage.mjs";

const MARKDOWN_SIZE = 1_000_000;
/** YAML may have 256 KiB. */
const YAML_SIZE = 250_000;
const ROLE = "team/roles/odd.md";

/** Each has a size, the piece that is repeated, where it stands, the file, and the code that lint must report. */
const CASES = [
  ...["[a](", "[a](b ", "[", "![a][", "*a_ ", "> ", "<a "].map((piece) => [
    MARKDOWN_SIZE,
    piece,
    "a role's body",
    (text) => [ROLE, `---\ndescription: Odd.\n---\n[b](gone.md)\n\n${text}`],
    "link-broken",
  ]),
  [YAML_SIZE, " ", "a description", (text) => [ROLE, `---\ndescription: a${text}b\n---\n[b](gone.md)`], "link-broken"],
  [YAML_SIZE, "a,", "`tools`", (text) => [ROLE, `---\ndescription: Odd.\ntools: ${text}b\n---\n`], "tool-unknown"],
  [
    YAML_SIZE,
    "${{",
    "a brief",
    (text) => ["team/workflows/odd.yaml", `description: Odd.\nsteps:\n  work: { role: role-0, brief: "${text}" }\n`],
    "expression-invalid",
  ],
];

export function benchOddText(scratch, bodies) {
  for (const [size, piece, place, fileOf, code] of CASES) {
    const lint = (length) => {
      const root = packAt(mkdtempSync(join(scratch, "odd-")), roleFiles(bodies, 2));
      writeAll(root, [fileOf(piece.repeat(length / piece.length))]);
      const exit = code === "link-broken" ? 0 : 1;
      return () => usageOf(scratch, ["timeout", "30", ...rolepack("lint")], root, new RegExp(code), exit).cpu;
    };
    const { whole, half } = sideBySide(3, { whole: lint(size), half: lint(size / 2) });
    ratioRow(`\`lint\` on ${size / 1000} KB of \`${piece}\` in ${place}, against half of it`, whole, half, 2);
  }
}
