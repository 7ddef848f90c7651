import { cpSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { build, clean } from "../../index.ts";
import { BIN, Project, run, scratch } from "../support/project.ts";
import { role } from "../support/team.ts";

/** Kills the process at its nth change to the disk, and in the middle of it if that is a write. */
const SABOTEUR = `const fs = require("fs");
let left = Number(process.env.KILL_AT);
for (const name of ["writeFileSync", "renameSync", "rmSync"]) {
  const real = fs[name];
  fs[name] = (target, data, ...rest) => {
    if (--left !== 0) return real(target, data, ...rest);
    if (name.startsWith("write")) real(target, data.slice(0, 9));
    process.kill(process.pid, "SIGKILL");
  };
}`;
const USERS = {
  ".claude/settings.json": '{\n  // Mine.\n  "model": "opus"\n}\n',
  ".claude/agents/mine.md": "Mine.",
  "AGENTS.md": "# Mine\n",
  "rolepack.config.yaml": "pack: ./team\ntargets: [claude-code, codex]\n",
};
const withoutBackups = (project) =>
  Object.entries(project.tree()).filter(([path]) => !path.startsWith(".rolepack/backups/"));

function changePack(project, word) {
  project
    .write("team/roles/writer.md", `${role({})}${word}`)
    .write("team/roles/lead.md", `${role({})}${word}`)
    .write(`team/roles/${word}.md`, role({}));
  for (const other of ["one", "two"])
    if (other !== word && project.has(`team/roles/${other}.md`)) project.remove(`team/roles/${other}.md`);
  return project;
}

test.each([
  ["a first build", (project) => project, 3],
  ["a later build", (project) => changePack(project.build(), "two"), 1],
])("%s that is killed at any write is finished by the next, even of a changed pack", (_which, prepare, stride) => {
  const start = prepare(changePack(new Project("minimal", USERS), "one"));
  const whole = changePack(new Project("minimal", USERS), "three");
  const unbuilt = withoutBackups(whole);
  const built = withoutBackups(whole.build());
  const saboteur = new Project(undefined, { "s.cjs": SABOTEUR }).path("s.cjs");
  let point = 1;
  for (; ; point += stride) {
    const project = new Project();
    cpSync(start.root, project.root, { recursive: true });
    if (run(BIN, ["build"], project.root, { NODE_OPTIONS: `--require ${saboteur}`, KILL_AT: point }).status === 0)
      break;
    expect(build(changePack(project, "three").root).diagnostics, `at ${point}`).toEqual([]);
    expect(withoutBackups(project), `at ${point}`).toEqual(built);
    clean(project.root);
    expect(withoutBackups(project), `at ${point}`).toEqual(unbuilt);
  }
  expect(point).toBeGreaterThan(10);
});

test("a large build is whole, and the next misses no edit, loss or change of the pack", () => {
  const roles = Array.from({ length: 800 }, (_, n) => [`team/roles/r${n}.md`, role({}) + `Body ${n} é. `.repeat(150)]);
  const config = "pack: ./team\ntargets: [claude-code, cursor, codex, opencode]\n";
  const project = new Project("minimal", { ...Object.fromEntries(roles), "rolepack.config.yaml": config }).build();
  expect([project.cli("build", "--check").ok, project.cli("build").changes]).toEqual([true, []]);

  project.remove(".codex/agents/r7.toml");
  expect(project.cli("build").changes).toEqual([{ path: ".codex/agents/r7.toml", action: "create" }]);
  expect(project.edit("team/roles/r9.md", "Body", "Text").cli("build").changes).toHaveLength(5);
  utimesSync(project.edit(".claude/agents/r5.md", "Body", "Mine").path(".claude/agents/r5.md"), 1, 1);
  expect(project.cli("build").error.code).toBe("output-edited");
  const copy = scratch();
  cpSync(project.root, copy, { recursive: true });
  expect(run(BIN, ["build", "--json"], copy).error.code).toBe("output-edited");
});

test("build and --check agree when a linked role is pointed at an older file of equal length", () => {
  const roles = Array.from({ length: 700 }, (_, n) => [`team/roles/r${n}.md`, `${role({})}Body.`]);
  const project = new Project("minimal", {
    ...Object.fromEntries(roles),
    "team/old.md": `${role({})}Old.`,
    "team/new.md": `${role({})}New.`,
    "rolepack.config.yaml": "pack: ./team\ntargets: [claude-code, cursor, codex, opencode, copilot]\n",
  });
  project.link("team/roles/linked.md", "../new.md");
  project.build().remove("team/roles/linked.md");
  project.link("team/roles/linked.md", "../old.md");
  const { changes } = project.cli("build", "--check");
  expect(changes).toContainEqual({ path: ".claude/agents/linked.md", action: "change" });
  expect(project.cli("build").changes).toEqual(changes);
  expect(project.read(".claude/agents/linked.md")).toContain("Old.");
});
