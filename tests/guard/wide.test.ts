/** Commands that name many files, of which only one matters. */
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { effectsOf } from "../../runtime-shim/guard/effects.ts";
import { gatesFor } from "../../runtime-shim/guard/gates.ts";
import { checkProtection } from "../../runtime-shim/guard/protection.ts";
import { openProject } from "../../runtime-shim/project.ts";
import { Project } from "../support/project.ts";

function starter(files) {
  const project = new Project(undefined, files);
  project.cli("init", "--target", "claude-code");
  return project.build().commit();
}

/** The refusal's code, or else the gates that stop the command. */
function verdict({ root }, command) {
  const project = openProject(root);
  const effects = effectsOf(project, { kind: "shell", command }, root);
  const gates = gatesFor(project, effects, () => true).map(({ name }) => name);
  return checkProtection(project, effects)?.code ?? (gates.join() || "allowed");
}

const manyIn = (folder) => Object.fromEntries(Array.from({ length: 80 }, (_each, n) => [`${folder}/${n}.js`, "a\n"]));

describe("among the matches of a glob", () => {
  test("a link counts by where it leads", () => {
    const project = starter({ ...manyIn("src/a"), ".env": "KEY=1\n", ".github/workflows/ci.yml": "" });
    const commands = ["sed -i s/a/b/ src/*/*.js", "cat src/*/*.js", "grep -r KEY src/*/*.js"];
    const verdictsWithLinkTo = (target) => {
      project.link("src/a/z.js", target);
      const verdicts = commands.map((command) => verdict(project, command));
      project.remove("src/a/z.js");
      return verdicts;
    };
    expect(verdictsWithLinkTo("1.js")).toEqual(["allowed", "allowed", "allowed"]);
    expect(verdictsWithLinkTo("../../.env")).toEqual(["secrets", "secrets", "secrets"]);
    expect(verdictsWithLinkTo("../../.github/workflows/ci.yml")).toEqual(["ci", "allowed", "allowed"]);
    for (const target of [".rolepack/policy.json", ".claude/agents/builder.md", ".claude/settings.json"])
      expect(verdictsWithLinkTo(`../../${target}`)).toEqual(["protected-file", "allowed", "allowed"]);
  });

  test("a gated or generated file is found, behind a linked folder too", () => {
    const files = { ...manyIn("keys"), "keys/z.key": "", ...manyIn(".github/workflows"), ...manyIn(".claude/agents") };
    const project = starter(files);
    project.link("flows", ".github/workflows");
    expect(verdict(project, "cat keys/*.js")).toBe("allowed");
    expect(verdict(project, "cat keys/*")).toBe("secrets");
    expect(verdict(project, "rm flows/*.js")).toBe("ci");
    expect(verdict(project, "rm .claude/agents/*.js")).toBe("allowed");
    expect(verdict(project, "rm .claude/agents/*")).toBe("protected-file");
  });

  test("a removal is stopped only if it takes uncommitted work", () => {
    const project = starter({ ...manyIn("src/a"), "src/a/z.js/kept.txt": "" });
    project.write("src/a/notes.md", "Not matched.");
    expect(verdict(project, "rm -rf src/*/*.js")).toBe("allowed");
    for (const path of ["src/a/79.js", "src/a/z.js/new.txt"]) {
      project.write(path, "new\n");
      expect(verdict(project, "rm -rf src/*/*.js")).toBe("destructive");
      project.git("add", path);
      project.git("commit", "-qm", "more");
    }
    expect(verdict(project, "rm -rf src/*/*.js")).toBe("allowed");
  });
});

test("a search that is told to look in an ignored folder is held to the gates there", () => {
  const project = starter({ ".gitignore": "local\n", "local/server.key": "KEY\n" });
  expect(["rg KEY", "rg KEY local", "rg TODO local"].map((command) => verdict(project, command))).toEqual([
    "allowed",
    "secrets",
    "allowed",
  ]);
});

test("a search of more than 50,000 files is checked to its end, or else refused", () => {
  const project = starter({ ".gitignore": "many\n", "z/z/z/.env": "KEY=1\n", "z/z/z/server.key": "PRIVATE\n" });
  mkdirSync(project.path("many"));
  for (let n = 0; n <= 50_000; n++) {
    // A link is quicker to make than a file, but a file can have only so many.
    const first = project.path(`many/${n - (n % 500)}`);
    if (n % 500 === 0) writeFileSync(first, "");
    else linkSync(first, project.path(`many/${n}`));
  }
  const commands = ["grep -r KEY .", "rg PRIVATE", "grep -r TODO .", "rg KEY"];
  expect(commands.map((command) => verdict(project, command))).toEqual(["secrets", "secrets", "allowed", "allowed"]);

  const clock = vi.spyOn(Date, "now").mockReturnValueOnce(0);
  try {
    expect(() => verdict(project, "grep -r TODO .")).toThrow("search a smaller folder");
  } finally {
    clock.mockRestore();
  }
});
