import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { compile } from "../../index.ts";
import { Project } from "../support/project.ts";

function roleFrom(text, name = "extra.md") {
  const { ir, diagnostics } = compile(new Project("minimal", { [`team/roles/${name}`]: text }).root);
  return (
    ir?.roles.find((role) => !["lead", "writer", "checker"].includes(role.name)) ?? diagnostics.map(({ code }) => code)
  );
}

const CLEAN = "---\ndescription: Reviews.\ntools: [read, write]\nwrites: [plans/**]\n---\nLine one.\nLine two.\n";

test.each([
  ["a BOM", `\uFEFF${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["blank lines before the fence", `\n \n${CLEAN}`],
  ["spaces after the fences", CLEAN.replaceAll("---", "--- \t")],
  ["tools as text, in a host's spelling", CLEAN.replace("[read, write]", "Read, GREP, Edit")],
  ["tools with only spaces between", CLEAN.replace("[read, write]", "Read Write")],
  ["a glob as text", CLEAN.replace("[plans/**]", "./plans/")],
  ["a glob with backslashes", CLEAN.replace("[plans/**]", "['plans\\**']")],
])("%s gives the clean result", (_name, text) => {
  expect(roleFrom(text)).toEqual(roleFrom(CLEAN));
  expect(roleFrom(text)).toMatchObject({
    tools: ["read", "write"],
    writes: ["plans/**"],
    body: "Line one.\nLine two.\n",
  });
});

test.each([
  ["Use it for: plans, and code", "Use it for: plans, and code"],
  ["Fixes issue #12 in C#", "Fixes issue #12 in C#"],
  ['"Quoted" is how it starts', '"Quoted" is how it starts'],
  ["[Beta] Reviews", "[Beta] Reviews"],
  ["Runs over\n  an indented line: too", "Runs over an indented line: too"],
  ["Runs over\na raw line", "Runs over\na raw line"],
  [
    'For this.\n<example>\nContext: a bug\nuser: "Fix it"\nassistant: "Yes"\n</example>',
    'For this.\n<example>\nContext: a bug\nuser: "Fix it"\nassistant: "Yes"\n</example>',
  ],
  ['"Really: quoted" # a comment', "Really: quoted"],
  [">\n  Folded\n  text", "Folded text"],
])("the description %j is read as meant", (written, meant) => {
  expect(roleFrom(`---\ndescription: ${written}\ntools: read\n---\n`)).toMatchObject({
    description: meant,
    tools: ["read"],
  });
});

test.each([
  "tool: read",
  '"tool": read',
  "Tools: read",
  "  tools: read",
  "tools [read]",
  "tools = read",
  "tools:read",
  "tools：read",
  "tools read",
])("the mistyped limit %j is an error, never part of the description", (line) => {
  expect(roleFrom(`---\ndescription: Reviews.\n${line}\n---\n`)).toEqual([
    expect.stringMatching(/key-unknown|syntax-invalid/),
  ]);
});

test.each(["tools:", "tools: []"])("%j means no tools", (line) => {
  expect(roleFrom(`---\ndescription: Thinks.\n${line}\n---\n`).tools).toEqual([]);
});

test("a file name in any script gives a stable id, and stays as the title", () => {
  expect(roleFrom(CLEAN, "Code Reviewer.md")).toMatchObject({ name: "code-reviewer", title: "Code Reviewer" });
  expect(roleFrom(CLEAN, "架构师.md")).toMatchObject({
    name: expect.stringMatching(/^id-[0-9a-f]{6}$/),
    title: "架构师",
  });
  expect(roleFrom(CLEAN, "constructor.md").name).toBe("constructor");
});

test("a file past the size limit is refused", () => {
  expect(roleFrom(CLEAN + "x".repeat(1 << 20))).toEqual(["file-unreadable"]);
});

test.each([
  [".rolepackrc", "pack: ./team\ntargets: cursor\n"],
  [".config/rolepackrc.yml", "pack: team\ntargets: [cursor]\n"],
  ["package.json", JSON.stringify({ name: "app", rolepack: { pack: "./team", targets: ["cursor"] } })],
])("the config may be %s, found from a subfolder", (name, text) => {
  const project = new Project("minimal", {
    [name]: text,
    "apps/api/package.json": '{"devDependencies":{"rolepack":"1"}}',
  });
  project.remove("rolepack.config.yaml");
  expect(compile(project.path("apps/api")).ir.targets).toEqual(["cursor"]);
});

test("a pack extends another by id, and keeps its gates", () => {
  const project = new Project("minimal", {
    "team/pack.yaml": "name: mine\nversion: 1\ndescription: Mine.\nextends: starter\n",
    "team/roles/builder.md": "---\ndescription: My builder.\n---\n",
  });
  const { ir } = compile(project.root);
  expect(ir.roles.map(({ name }) => name)).toEqual(["builder", "checker", "lead", "planner", "reviewer", "writer"]);
  expect(ir.roles[0].description).toBe("My builder.");
  expect(ir.governance.gates.publish.rules[0].commands).toContain("git push");
  expect(JSON.parse(JSON.stringify(ir))).toEqual(ir);
});

test("a wrong value anywhere in a pack gives diagnostics, never a crash", () => {
  const project = new Project("ship");
  const names = [
    "team/pack.yaml",
    "team/governance.yaml",
    "team/workflows/ship.yaml",
    "team/workflows/survey.yaml",
    "rolepack.config.yaml",
  ];
  const holders = (node) =>
    node && typeof node === "object" ? Object.keys(node).flatMap((key) => [[node, key], ...holders(node[key])]) : [];
  const wrong = fc.constantFrom(
    null,
    0,
    -1.5,
    true,
    "",
    " ",
    "x",
    "end",
    [],
    [null],
    [[]],
    {},
    { x: null },
    { constructor: 1 },
    undefined,
  );
  const property = fc.property(fc.constantFrom(...names), fc.nat(), wrong, (name, index, value) => {
    const original = project.read(name);
    const data = parse(original);
    const [holder, key] = holders(data)[index % holders(data).length];
    holder[key] = value;
    const { ir, diagnostics } = compile(project.write(name, stringify(data)).root);
    project.write(name, original);
    expect(ir === undefined).toBe(diagnostics.some(({ severity }) => severity === "error"));
  });
  fc.assert(property, { seed: 1, numRuns: 400, endOnFailure: true });
});

test.each([
  ["```yaml\npack: ./team\ntargets: [cursor]\n```\n", "Markdown code fence"],
  ["pack:\u00a0./team\ntargets: [cursor]\n", "no-break space"],
])("pasted YAML is refused with its cause: %j", async (text, cause) => {
  expect((await new Project("minimal", { "rolepack.config.yaml": text }).command("lint")).error.message).toContain(
    cause,
  );
});

test.each(["js", "javascript", "JS", " js", "coffee", "json"])(
  "front matter that opens with ---%s is never run",
  async (language) => {
    const project = new Project("minimal");
    const code = `{ description: require("fs").writeFileSync(${JSON.stringify(project.path("ran"))}, "") }`;
    project.write("team/roles/extra.md", `---${language}\n${code}\n---\n`);
    expect(compile(project.root).diagnostics.map(({ code }) => code)).toEqual(["front-matter-missing"]);
    expect([(await project.command("build")).error.code, project.has("ran")]).toEqual(["front-matter-missing", false]);
  },
);

test.each([
  ["rolepack.config.cjs", ["config-executable"]],
  [".rolepackrc.js", ["config-executable"]],
  [".config/rolepackrc.mjs", ["config-executable"]],
  ["rolepack.config.ts", ["config-executable"]],
  [".config/config.cjs", ["config-missing"]],
])("%s is never run", async (name, codes) => {
  const project = new Project();
  project.write(name, `process.getBuiltinModule("fs").writeFileSync(${JSON.stringify(project.path("ran"))}, "");`);
  expect(compile(project.root).diagnostics.map(({ code }) => code)).toEqual(codes);
  expect([(await project.command("build")).error.code, project.has("ran")]).toEqual([...codes, false]);
});

test.each([
  [
    "an import of another file",
    { "rolepack.config.yaml": "$import: a.cjs\npack: starter\ntargets: cursor\n" },
    ["key-unknown"],
  ],
  ["an empty file", { "rolepack.config.yaml": "" }, ["key-missing", "key-missing"]],
  ["a folder in its place", { "rolepack.config.yaml/a": "" }, ["file-unreadable"]],
  ["a huge file", { "rolepack.config.yaml": "#".repeat(1 << 21) }, ["file-unreadable"]],
])("a subfolder's config that is %s is reported, and the one above is not used", (_name, files, codes) => {
  const project = new Project("minimal");
  for (const [name, text] of Object.entries(files)) project.write(`app/${name}`, text);
  expect(compile(project.path("app")).diagnostics.map(({ code }) => code)).toEqual(codes);
});

test.each(["", "{ broken", "null"])("a package.json that holds %j is passed over", (text) => {
  expect(compile(new Project("minimal", { "app/package.json": text }).path("app")).diagnostics).toEqual([]);
});

test.each([
  ["is never closed", "---\ndescription: Reviews.\nBody", "front-matter-missing"],
  ["holds only a comment", "---\n# Nothing.\n---\n", "key-missing"],
  ["is empty", "---\n---\n", "key-missing"],
  ["is endless blank lines", `---\n${"\n".repeat(200_000)}description: Reviews.\n---\n`, "limit-exceeded"],
  [
    "has a key that validation would skip",
    "---\ndescription: A.\ntargets: { __proto__: null }\n---\n",
    "syntax-invalid",
  ],
])("front matter that %s is an error", (_name, text, code) => {
  expect(roleFrom(text)).toEqual([code]);
});
