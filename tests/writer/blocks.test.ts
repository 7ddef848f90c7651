import fc from "fast-check";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { updateBlock } from "../../compiler/write/text-block.ts";
import { build, clean } from "../../index.ts";
import { ALL_TARGETS, Project } from "../support/project.ts";

const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

test("adding and removing a block restores any bytes", () => {
  const text = fc
    .array(fc.constantFrom("a", "\n", "\r\n", "\xff", "<!-- x -->", " "), { maxLength: 8 })
    .map((parts) => parts.join(""));
  const property = fc.property(fc.option(text, { nil: undefined }), text, (original, inner) => {
    const block = `${inner.replaceAll("\r", "")}\n<!-- rolepack:end -->\n`;
    const built = updateBlock("AGENTS.md", original, undefined, block);
    expect(updateBlock("AGENTS.md", built.text, built.record, block)).toEqual(built);
    expect(updateBlock("AGENTS.md", built.text, built.record, undefined)).toEqual({ text: original, conflicts: [] });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the user's text around a block survives a rebuild and a clean, and an edit inside it stops the build", () => {
  const project = new Project("ship", {
    ...ALL_TARGETS,
    "AGENTS.md": "Before.\n",
    ".codex/config.toml": '# Mine.\nmodel = "x"\n',
  }).build();
  expect(parse(project.read(".codex/config.toml"))).toMatchObject({
    model: "x",
    mcp_servers: { rolepack: { command: "node" } },
  });
  project.edit("AGENTS.md", /$/, "After.\n").edit("team/workflows/ship.yaml", "Plan, review", "You steer").build();
  expect(project.read("AGENTS.md")).toMatch(/^Before\.\n.*You steer.*After\.\n$/s);
  expect(codes(build(project.edit("AGENTS.md", "You steer", "Mine").root))).toEqual(["output-entry"]);
  clean(project.root, { force: true });
  expect([project.read("AGENTS.md"), project.read(".codex/config.toml"), project.has("GEMINI.md")]).toEqual([
    "Before.\n\nAfter.\n",
    '# Mine.\nmodel = "x"\n',
    false,
  ]);
});

test("a block that would make the user's TOML invalid stops the build", () => {
  const project = new Project("ship", {
    ...ALL_TARGETS,
    ".codex/config.toml": '[mcp_servers.rolepack]\ncommand = "mine"\n',
  });
  expect(codes(build(project.root))).toEqual(["output-entry"]);
});

test("GEMINI.md may be a link to AGENTS.md, and a target that goes leaves the other's block", async () => {
  const project = new Project("ship", { ...ALL_TARGETS, "AGENTS.md": "Mine.\n" });
  project.link("GEMINI.md", "AGENTS.md");
  expect(
    project
      .build()
      .read("AGENTS.md")
      .match(/rolepack:begin/g),
  ).toHaveLength(1);
  expect((await project.command("build", "--check")).ok).toBe(true);
  project.write("rolepack.config.yaml", "pack: ./team\ntargets: [gemini-cli]\n").build();
  expect(project.read("GEMINI.md")).toContain("rolepack:begin");
  await project.command("clean");
  expect(project.read("AGENTS.md")).toBe("Mine.\n");
});

test("with every target built, each target alone is no drift, and clean leaves nothing", () => {
  const project = new Project("ship", ALL_TARGETS);
  const before = project.tree();
  for (const { target } of build(project.root).explanation.targets)
    expect(codes(build(project.root, { targets: [target], check: true }))).toEqual([]);
  clean(project.root);
  expect(project.tree()).toEqual(before);
});
