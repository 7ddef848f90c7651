/** The reference pages are made from the code's own tables. `vitest --update` writes them. */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { LINT_RULES, MESSAGES } from "../../compiler/diagnostics/messages.ts";
import { LIMITS } from "../../compiler/limits.ts";
import { REFUSAL_CODES } from "../../core/refusal-codes.ts";
import { compile, explain, formatDiagnostic, init, lint, schemas, targetNames } from "../../index.ts";
import { MAX_ROUNDS } from "../../runtime-shim/kernel/flow/enter.ts";
import { OPERATIONS } from "../../runtime-shim/operations/table.ts";
import { TARGETS } from "../../targets/index.ts";
import { BIN, ENV, GIT_ENV, Project, REPO, scratch } from "../support/project.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(REPO, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(REPO, page), "utf8");
const blocksIn = (page) =>
  [...read(page).matchAll(/^```(\w*)(?: file=(\S+))?\n(.*?)^```$/gms)].map(([, kind, file, text]) => ({
    kind,
    file,
    text,
  }));
const code = (text) => `\`${text}\``;

function table(head, rows) {
  return [head, head.map(() => "---"), ...rows]
    .map((cells) => `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

function hostTables() {
  const { ir } = compile(new Project("ship").root);
  const { rules } = explain(ir, targetNames);
  const kinds = {
    tools: "tools",
    writes: "writes",
    delegates: "delegates",
    gate: "gates",
    order: "step order",
    frozen: "frozen files",
    protection: "own files",
  };
  const enforcers = (name, kind) =>
    [...new Set(rules.flatMap((rule) => (rule.kind === kind ? rule.enforcedBy[name] : [])))].sort().join(", ");
  const proof = ({ driver, replay }) =>
    driver
      ? driver.isBundled
        ? "a tool loop"
        : "the real host"
      : replay
        ? "replayed payloads, `pending`"
        : "none, `pending`";
  return [
    table(
      ["Target", "Host", "Caller", "Mode", "Human's commands", "`verify` runs", "`run`"],
      TARGETS.map((each) => [
        code(each.name),
        each.title,
        each.caller,
        each.mode(ir).mode,
        each.policy.chat ? code(`${each.policy.chat}approve`) : "terminal",
        proof(each),
        each.headless ? "yes" : "",
      ]),
    ),
    table(
      ["Target", ...Object.values(kinds)],
      TARGETS.map(({ name }) => [code(name), ...Object.keys(kinds).map((kind) => enforcers(name, kind))]),
    ),
  ].join("\n\n");
}

function inputsOf({ parameters }) {
  return Object.entries(parameters)
    .map(
      ([name, { required, values }]) =>
        (required ? `**${code(name)}**` : code(name)) + (values ? ` (${values.join(", ")})` : ""),
    )
    .join(", ");
}

function keyTables() {
  const { governance, ...others } = schemas();
  const { step } = others.workflow.definitions;
  return Object.entries({ ...others, step, "governance file": governance })
    .map(([kind, { properties, required = [] }]) => {
      const rows = Object.entries(properties).map(([key, { description }]) => [
        required.includes(key) ? `**${code(key)}**` : code(key),
        description,
      ]);
      return `### Keys of a ${kind}\n\n${table(["Key", "Meaning"], rows)}`;
    })
    .join("\n\n");
}
const GENERATED = {
  hosts: hostTables,
  keys: keyTables,
  operations: () =>
    table(
      ["Operation", "It does", "Input"],
      Object.entries(OPERATIONS).map(([name, operation]) => [code(name), operation.about, inputsOf(operation)]),
    ),
  limits: () =>
    table(
      ["Limit", "Value"],
      Object.entries({ ...LIMITS, loopRounds: MAX_ROUNDS }).map(([name, value]) => [
        name.replace(/[A-Z]/g, " $&").toLowerCase(),
        value.toLocaleString("en"),
      ]),
    ),
  refusals: () =>
    table(
      ["Code", "Meaning"],
      Object.entries(REFUSAL_CODES).map(([name, meaning]) => [code(name), meaning]),
    ),
  diagnostics: () =>
    table(
      ["Code", "Kind", "Message", "Fix"],
      Object.entries(MESSAGES).map(([name, { severity, message, fix }]) => [
        code(name),
        LINT_RULES.includes(name) ? `lint ${severity}` : severity,
        message,
        fix,
      ]),
    ),
};

test.each(PAGES.filter((page) => read(page).includes("<!-- generated")))(
  "the tables of %s are current",
  async (page) => {
    const fresh = read(page).replace(
      /(<!-- generated: (\w+) -->).*?(<!-- end -->)/gs,
      (_all, start, name, end) => `${start}\n${GENERATED[name]()}\n${end}`,
    );
    await expect(fresh).toMatchFileSnapshot(join(REPO, page));
  },
);

test.each(PAGES)("the links of %s lead somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => path);
  expect(links.filter((path) => !existsSync(join(REPO, dirname(page), path)))).toEqual([]);
});

test.each(PAGES.filter((page) => blocksIn(page).some(({ file }) => file)))(
  "the examples of %s lint, laid over the starter pack",
  async (page) => {
    const project = new Project();
    init(project.root);
    for (const { file, text } of blocksIn(page)) if (file) project.write(file, text);
    expect((await lint(project.root)).diagnostics.map(formatDiagnostic)).toEqual([]);
  },
);

test("the tutorial does what it says", () => {
  const project = new Project();
  const bin = new Project(undefined, {}, "bin");
  bin.link("rolepack", BIN);
  const env = { ...GIT_ENV, PATH: `${bin.root}:${ENV.PATH}`, HOME: scratch() };
  let printed = "";
  for (const { kind, file, text } of blocksIn("docs/tutorial.md")) {
    if (file) project.write(file, text);
    if (kind === "text") for (const line of text.trim().split("\n")) expect(printed).toContain(line);
    if (kind !== "sh" || file) continue;
    const { status, stdout } = spawnSync("sh", ["-ec", `exec 2>&1\n${text}`], {
      cwd: project.root,
      env,
      encoding: "utf8",
    });
    expect(status, text + stdout).toBe(text.includes("# refused") ? 1 : 0);
    printed = stdout;
  }
  expect(project.shim("task", "list").tasks).toMatchObject([{ state: "completed" }, { state: "completed" }]);
});

test("what the README shows is the demo's output", () => {
  const { stdout } = spawnSync(process.execPath, ["scripts/demo.mjs"], { cwd: REPO, env: ENV, encoding: "utf8" });
  const shown = blocksIn("README.md").filter(({ kind }) => kind === "text");
  expect(shown).toHaveLength(2);
  for (const { text } of shown) expect(stdout).toContain(text);
});

test("docs/hosts.md names the versions and modes that the host tests run", () => {
  for (const { title, driver } of TARGETS.filter(({ driver }) => driver?.testedVersion)) {
    const [first, ...others] = driver.modes.map(code);
    expect(read("docs/hosts.md")).toContain(`| ${title} | ${driver.testedVersion} |`);
    expect(read("docs/hosts.md")).toContain(`| ${title} | ${first} | ${others.join(", ")}`);
    expect(read("scripts/test-hosts.sh")).toContain(`@${driver.testedVersion}`);
  }
});
