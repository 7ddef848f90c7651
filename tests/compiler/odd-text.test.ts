import fc from "fast-check";
import { expect, test } from "vitest";
import { outlineOf } from "../../compiler/lint/outline.ts";
import { splitOutside } from "../../compiler/lower/values.ts";
import { lint } from "../../index.ts";
import { Project } from "../support/project.ts";

const role = (fields, body = "") => ({ "team/roles/odd.md": `---\ndescription: Odd.\n${fields}---\n${body}` });
const findings = async (files) => (await lint(new Project("minimal", files).root)).diagnostics;

test("a link is found where it stands, inside any block, and not inside code", () => {
  const text = [
    "# A *title* with `code` [1](one.md) ##",
    "> - [x] quoted\t[2](two.md)",
    "lazy ![3](<thr ee.png>) and [![4](four.png)](five.md)",
    "",
    "\t[code](no.md)",
    "",
    "`[span](no.md)` \\[escaped](no.md) [named][six]",
    "",
    "  [six]: six.md",
  ].join("\n");
  const { headings, links } = outlineOf(text);
  expect(headings).toEqual(["A title with code 1"]);
  expect(links.map(({ url, offset }) => [url, text.slice(offset, offset + 3)])).toEqual([
    ["one.md", "[1]"],
    ["two.md", "[2]"],
    ["thr ee.png", "![3"],
    ["five.md", "[!["],
    ["four.png", "![4"],
    ["six.md", "[si"],
  ]);
});

test("a broken link is found after a long run of unclosed ones", async () => {
  const body = `${"[a](".repeat(50_000)}\n\n  [b](gone.md)`;
  expect(await findings(role("", body))).toMatchObject([{ code: "link-broken", line: 6, column: 3 }]);
});

test("a list is split at every comma that no closing bracket follows before an opening one", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a,{}()"), maxLength: 16 });
  fc.assert(
    fc.property(text, (each) => {
      expect(splitOutside(each, /,/, ["{}", "()"])).toEqual(each.split(/,(?![^{(]*[})])/));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a file reports its first 200 errors of a kind, and every other kind", async () => {
  const tools = Array.from({ length: 300 }, (_each, index) => `tool${index}`);
  const codes = (await findings(role(`tools: [${tools}]\nskills: [gone]\n`))).map(({ code }) => code);
  expect(codes).toEqual([...Array(200).fill("tool-unknown"), "skill-unknown"]);
});

test("a command past the limit is refused, and one at it is taken", async () => {
  const codes = async (length) =>
    (await findings(role(`commands: [git ${"a".repeat(length - 4)}]\n`))).map(({ code }) => code);
  expect([await codes(4096), await codes(4097)]).toEqual([[], ["limit-exceeded"]]);
});
