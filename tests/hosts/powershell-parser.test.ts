import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { COMMON_PARAMETERS, parametersIn } from "../../runtime-shim/guard/powershell/binding.ts";
import { CMDLETS } from "../../runtime-shim/guard/powershell/cmdlets.ts";
import { ALIASES, ALSO_PROGRAMS, cmdletNamed } from "../../runtime-shim/guard/powershell/names.ts";
import { parsePowerShell } from "../../runtime-shim/guard/powershell/parse.ts";
import { Unreadable } from "../../runtime-shim/guard/powershell/syntax.ts";
import { BUILDING, PUSHING, PWSH, READING, TAMPERING, UNREAD } from "../support/powershell.ts";
import { ENV, FIXTURES, scratch } from "../support/project.ts";

function ask(script, input) {
  const options = {
    input: JSON.stringify(input),
    env: { ...ENV, HOME: scratch() },
    encoding: "utf8",
    maxBuffer: 1 << 28,
  };
  const { stdout, stderr } = spawnSync(PWSH, ["-NoProfile", "-File", join(FIXTURES, "powershell", script)], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

/** Only constant text has a value. */
function shown(node) {
  if (node.type === "parameter") return `-${node.name}${node.value ? `:${shown(node.value)}` : ""}`;
  if (node.type === "list") return node.items.map(shown).join(",");
  if (node.document !== undefined && node.parts.length === 1) return shown(node.parts[0]).replace(/^\?.*/, "?");
  return node.type === "text" ? node.value : "?";
}

/** Each command with its arguments, each redirection, each method that is called and each assignment. */
function factsOf(node) {
  if (node === null || typeof node !== "object") return [];
  const own = {
    command: () => [[node.name, ...node.args].map(shown).join("|")],
    redirected: () => node.targets.map((target) => `>${shown(target.path)}`),
    member: () => (node.args ? [`.${node.name}()`] : []),
    assignment: () => ["="],
  }[node.type];
  return [...(own?.() ?? []), ...Object.values(node).flatMap(factsOf)];
}

function read(line) {
  try {
    return factsOf(parsePowerShell(line)).sort();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}

const EVERYDAY = [...READING, ...BUILDING, ...PUSHING, ...TAMPERING];
const PIECES = [
  ...` \t\n\r;|&(){}[]<>,.:=+-*%?!#@$'"\`\\/1a\u00a0\u2013\u2018\u201d`,
  ..."$( @( @{ <# #> && || -- :: .. 2> >> '' \"\" $x $_ -a `n `\n @'\n \n'@ @\"\n \n\"@".split(" "),
  ...[" git push ", " ; rm x", " if ", " 1kb", " -eq "],
];
const edit = fc.record({ at: fc.nat(), cut: fc.nat(2), piece: fc.constantFrom(...PIECES) });
const mutant = fc
  .tuple(fc.constantFrom(...EVERYDAY, ...UNREAD), fc.array(edit, { minLength: 1, maxLength: 3 }))
  .map(([line, edits]) =>
    edits.reduce((text, { at, cut, piece }) => {
      const index = at % (text.length + 1);
      return text.slice(0, index) + piece + text.slice(index + cut);
    }, line),
  );
const soup = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 7 }).map((pieces) => pieces.join(""));

test("whatever both parsers accept, they find the same commands, arguments, redirections and calls in", () => {
  const generated = fc.sample(
    fc.oneof(
      mutant,
      soup,
      soup.map((text) => `git ${text}`),
    ),
    { seed: 1, numRuns: 20_000, unbiased: true },
  );
  const accepted = [...new Set([...EVERYDAY, ...generated])].filter(read);
  expect(accepted.slice(0, EVERYDAY.length)).toEqual(EVERYDAY);
  const answers = ask("parse.ps1", accepted).map((facts, index) => ({ line: accepted[index], facts }));
  // PowerShell runs no part of a line that it cannot parse.
  const valid = answers.filter(({ facts }) => facts !== null);
  expect(valid.slice(0, EVERYDAY.length).map(({ line }) => line)).toEqual(EVERYDAY);
  expect(valid.length).toBeGreaterThan(4000);
  const differing = valid.filter(({ line, facts }) => !isDeepStrictEqual(read(line), facts.sort()));
  expect(differing.map(({ line, facts }) => JSON.stringify([line, read(line), facts]))).toEqual([]);
});

test("the aliases and the parameters in the tables are PowerShell's own", () => {
  const { aliases, cmdlets } = ask(
    "commands.ps1",
    Object.keys(CMDLETS).filter((name) => name !== "mkdir"),
  );
  for (const [alias, cmdlet] of Object.entries(aliases))
    if (cmdlet in CMDLETS || cmdletNamed(alias)) expect([alias, cmdletNamed(alias)]).toEqual([alias, cmdlet]);
  // These are aliases on Windows only.
  const ours = ALIASES.split(/\s+/).flatMap((item) => item.split("|").slice(1));
  expect(ours.filter((alias) => !(alias in aliases) && !ALSO_PROGRAMS.test(alias))).toEqual([
    "write",
    "start",
    "compare",
  ]);

  for (const [name, parameters] of Object.entries(cmdlets)) {
    const listed = parametersIn(`${CMDLETS[name].parameters} ${COMMON_PARAMETERS}`);
    for (const { spellings, takesValue, position = null } of listed)
      expect([name, parameters[spellings[0]]]).toEqual([name, { spellings, takesValue, position }]);
    const positional = Object.keys(parameters).filter((each) => parameters[each].position !== null);
    expect(listed.map(({ spellings }) => spellings[0])).toEqual(expect.arrayContaining(positional));
  }
});
