import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { frontMatter } from "../../compiler/emit/formats.ts";
import { readFlat } from "../../compiler/flat-yaml.ts";
import { compile } from "../../index.ts";
import { emit } from "../../targets/codex/emit.ts";
import { Project } from "../support/project.ts";

const PIECES = [
  ..."aZe5 ,.:#-'\"()[]\\\t\n\u0085\u2028é",
  "no",
  "True",
  "null",
  "read",
  "word",
  ", ",
  "\\n",
  "'''",
  "\0",
];
const piece = fc.oneof(fc.constantFrom(...PIECES), fc.constantFrom("a", "word", " b"));
const text = fc.array(piece, { minLength: 1, maxLength: 4 }).map((pieces) => pieces.join(""));
const texts = fc.array(text, { minLength: 1, maxLength: 2 });
const value = fc.oneof(
  text.map((each) => ` ${each}`),
  text.map((each) => ` ${JSON.stringify(each)}`),
  text.map((each) => ` "${each}"`),
  texts.map((items) => ` [${items.join(", ")}]`),
  texts.map((items) => items.map((item) => `\n  - ${item}`).join("")),
);

test("what the shortcut reads, the YAML library reads alike", () => {
  const entry = fc
    .tuple(fc.constantFrom("name", "tools", "title", "no", "toString"), value)
    .map((pair) => `${pair.join(":")}\n`);
  const documents = fc
    .sample(fc.array(entry, { minLength: 1, maxLength: 2 }), { seed: 3, numRuns: 20_000 })
    .map((lines) => `\n${lines.join("")}`);
  const taken = documents.filter((yaml) => readFlat(yaml));
  expect(taken.length).toBeGreaterThan(2000);
  for (const yaml of taken) expect(readFlat(yaml), yaml).toEqual(parse(yaml));
});

test("any text comes back from emitted front matter, in either YAML version, and from Codex's TOML", () => {
  const { ir } = compile(new Project("minimal").root);
  for (const description of fc.sample(text, { seed: 4, numRuns: 3000 })) {
    const yaml = frontMatter({ description }).slice(4, -4);
    expect([parse(yaml), parse(yaml, { version: "1.1" })]).toEqual([{ description }, { description }]);
    const agent = emit({ ...ir, roles: ir.roles.map((role) => ({ ...role, body: description })) }).find(({ path }) =>
      path.startsWith(".codex/agents/"),
    );
    expect(parseToml(agent.content.join("")).developer_instructions.slice(-description.length)).toBe(description);
  }
});
