/** The compiler's commands and the library's functions, on a team and on one of ten times its size. */
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPO, ratioRow, writeAll } from "./measure.mjs";
import { packAt, roleFiles } from "./roles.mjs";
import { rolepack, usageOf } from "./usage.mjs";

const ROLES = 200;
const SCALE = 10;

/** Runs an expression over the library's exports, and prints the number of errors in its result. */
function library(expression) {
  const code = `import * as rolepack from "${pathToFileURL(join(REPO, "dist/index.js"))}";
    const { diagnostics } = await ${expression};
    console.log(diagnostics.filter(({ severity }) => severity === "error").length, "errors");`;
  return [process.execPath, "--input-type=module", "-e", code];
}

const inLibrary = (expression, place = "pack") => [
  `the library's \`${expression}\``,
  place,
  library(`rolepack.${expression}`),
  /^0 errors/,
];
const command = (line, expected, place = "pack") => [`\`${line}\``, place, rolepack(...line.split(" ")), expected];

/** They run in this order. `pack` is one project throughout, and `agents` a new folder that holds only a host's agents. */
const CASES = [
  command("init --pack starter", /Next: rolepack build/, "agents"),
  command("import", /Next: rolepack build/, "agents"),
  command("lint", /^bench: \d+ roles/m),
  command("graph", /role-199/),
  command("explain", /role-199 tools/),
  command("explain role-7", /reports to/),
  command("try --as role-7 --write a.txt", /^deny/m),
  command("plugin plugin", /^Changed/m),
  command("plugin plugin --check", /^Up to date/m),
  command("build", /^Changed/m),
  command("build", /^Up to date/m).with(0, "`build` with no change"),
  command("verify --status", /^cursor: pending/m),
  command("doctor --target cursor", /^cursor: nothing is wrong/m),
  command("hire security --from ../pool --list", /role-\d+/),
  command("clean", /^Cleaned/m),
  inLibrary('init(".")', "agents"),
  inLibrary('importFolder(".", ".")', "agents"),
  inLibrary('compile(".")'),
  inLibrary('explain(rolepack.compile(".").ir)'),
  inLibrary('lint(".")'),
  inLibrary('plugin(".", "second-plugin")'),
  inLibrary('build(".")'),
  inLibrary('doctor(".")'),
  inLibrary('clean(".")'),
];

function placesFor(scratch, roles) {
  const folder = mkdtempSync(join(scratch, "commands-"));
  const under = (path) => roles.map(([name, text]) => [`${path}/${name}`, text]);
  const pack = packAt(join(writeAll(folder, under("pool")), "project"), roles);
  return { pack: () => pack, agents: () => writeAll(mkdtempSync(join(folder, "agents-")), under(".claude/agents")) };
}

export function benchCommands(scratch, bodies) {
  const sizes = [ROLES, SCALE * ROLES].map((count) => placesFor(scratch, roleFiles(bodies, count)));
  for (const [name, place, run, expected] of CASES) {
    const [usual, larger] = sizes.map((places) => usageOf(scratch, run, places[place](), expected).cpu);
    ratioRow(`CPU time of ${name}, ${SCALE * ROLES} roles against ${ROLES}`, larger, usual, SCALE);
  }
}
