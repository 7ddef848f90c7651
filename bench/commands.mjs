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

/** They run in this order. `pack` is one project throughout, `full` has more than roles, and `agents` a new folder that holds only a host's agents. */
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
  command("build", /^Changed/m, "full").with(0, "`build` with workflows, skills, rules and gates in proportion"),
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

/** For every ten roles: a workflow with a step for each, a skill, a rule, a command and a gate. */
function partsFor(bodies, roles) {
  const tens = Array.from({ length: roles.length / 10 }, (_each, n) => n);
  const step = (n) => `  step-${n}: { role: role-${n}, brief: "Work on \${{ input.goal }}." }\n`;
  const steps = (n) => Array.from({ length: 10 }, (_each, index) => step(10 * n + index)).join("");
  const files = tens.flatMap((n) => {
    const body = bodies[n % bodies.length];
    return [
      [`team/workflows/flow-${n}.yaml`, `description: Work.\ninput: { goal: { type: string } }\nsteps:\n${steps(n)}`],
      [`team/skills/skill-${n}/SKILL.md`, `---\ndescription: A skill.\n---\n${body}`],
      [`team/rules/rule-${n}.md`, `---\nglobs: [src/${n}/**]\n---\n${body}`],
      [`team/commands/command-${n}.md`, body],
    ];
  });
  const gates = tens.map((n) => `  gate-${n}: { commands: [tool-${n} deploy], decision: deny }\n`);
  return [...files, ["team/governance.yaml", `gates:\n${gates.join("")}`]];
}

function placesFor(scratch, bodies, count) {
  const roles = roleFiles(bodies, count);
  const folder = mkdtempSync(join(scratch, "commands-"));
  const under = (path) => roles.map(([name, text]) => [`${path}/${name}`, text]);
  const pack = packAt(join(writeAll(folder, under("pool")), "project"), roles);
  return {
    pack: () => pack,
    full: () => writeAll(packAt(join(folder, "full"), roles), partsFor(bodies, roles)),
    agents: () => writeAll(mkdtempSync(join(folder, "agents-")), under(".claude/agents")),
  };
}

export function benchCommands(scratch, bodies) {
  const sizes = [ROLES, SCALE * ROLES].map((count) => placesFor(scratch, bodies, count));
  for (const [name, place, run, expected] of CASES) {
    const [usual, larger] = sizes.map((places) => usageOf(scratch, run, places[place](), expected).cpu);
    ratioRow(`CPU time of ${name}, ${SCALE * ROLES} roles against ${ROLES}`, larger, usual, SCALE);
  }
}
