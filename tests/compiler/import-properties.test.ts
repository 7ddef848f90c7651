/** Random layouts: every file that a host would load is accounted for, and no limit is widened. */
import fc from "fast-check";
import { expect, test } from "vitest";
import { hasTool } from "../../core/policy.ts";
import { importFolder } from "../../index.ts";
import { built, imported } from "../support/importing.ts";
import { Project } from "../support/project.ts";

const RIGHTS = ["read", "write", "shell", "web"];
const markdown = (fields, body) => `---\ndescription: A thing.\n${fields}\n---\n${body}\n`;
const listed = (names) => (rights) => `tools: [${rights.map((right) => names[RIGHTS.indexOf(right)])}]`;
const claudeTools = listed(["Read", "Edit", "Bash", "WebFetch"]);
const opencodeTools = (rights) =>
  `permission: { ${["read", "edit", "bash", "webfetch"].flatMap((name, index) => (rights.includes(RIGHTS[index]) ? [] : `${name}: deny`)).join(", ")} }`;

/** Each gives a file's path and text. `mark` is a word that no other file holds. */
const KINDS = {
  agent: [
    ({ name, rights, mark }) => [`.claude/agents/${name}.md`, markdown(claudeTools(rights), mark)],
    ({ name, rights, mark }) => [
      `.claude/agents/group/${name}.md`,
      markdown(`name: ${name}\n${claudeTools(rights)}`, mark),
    ],
    ({ name, rights, mark }) => [`.opencode/agent/${name}.md`, markdown(opencodeTools(rights), mark)],
    ({ name, rights, mark }) => [
      `.gemini/agents/${name}.md`,
      markdown(listed(["read_file", "replace", "run_shell_command", "web_fetch"])(rights), mark),
    ],
    ({ name, rights, mark }) => [
      `.github/agents/${name}.agent.md`,
      markdown(listed(["read", "edit", "execute", "web"])(rights), mark),
    ],
    ({ name, rights, mark }) => [`plugins/p/agents/${name}.md`, markdown(claudeTools(rights), mark)],
    ({ name, rights, mark }) => [`app/.claude/agents/${name}.md`, markdown(claudeTools(rights), mark)],
    ({ name, rights, mark }) => [`agents/${name}.md`, markdown(claudeTools(rights), mark)],
  ],
  carried: [
    ({ name, mark }) => [`.claude/skills/${name}/SKILL.md`, markdown("", mark)],
    ({ name, mark }) => [`.agents/skills/${name}/SKILL.md`, markdown("", mark)],
    ({ name, mark }) => [`.claude/commands/${name}.md`, mark],
    ({ name, mark }) => [`.claude/commands/git/${name}.md`, mark],
    ({ name, mark }) => [`.gemini/commands/${name}.toml`, `prompt = "${mark}"`],
    ({ name, mark }) => [`plugins/p/commands/${name}.md`, mark],
    ({ name, mark }) => [`.cursor/rules/deep/${name}.mdc`, markdown("globs: src/**", mark)],
    ({ name, mark }) => [`app/.cursor/rules/${name}.mdc`, markdown("alwaysApply: false", mark)],
    ({ mark }) => ["SKILL.md", markdown("name: top", mark)],
  ],
  left: [
    ({ name, mark }) => [`docs/agents/${name}.md`, markdown(`name: ${name}`, mark)],
    ({ name, mark }) => [`${name}/AGENTS.md`, mark],
    ({ name, mark }) => [`.claude/hooks/${name}.sh`, mark],
    ({ mark }) => ["CLAUDE.md", mark],
  ],
  skipped: [
    ({ name, mark }) => [`.claude/agents/broken/${name}.md`, markdown("tools: [Read", mark)],
    ({ name, mark }) => [`.gemini/commands/broken/${name}.toml`, `prompt = ${mark}`],
  ],
};

const file = fc.record({
  shape: fc.constantFrom(...Object.entries(KINDS).flatMap(([kind, makers]) => makers.map((make) => ({ kind, make })))),
  name: fc.constantFrom("one", "two", "plan", "task"),
  rights: fc.subarray(RIGHTS),
  // Two hosts may hold one text under different limits.
  isCopy: fc.boolean(),
  isLink: fc.boolean(),
});

test("every file is accounted for, no limit is widened, and no link's target changes", () => {
  const property = fc.property(
    fc.array(file, { minLength: 1, maxLength: 12 }),
    fc.subarray(["make deploy", "rm -r"]),
    (given, denied) => {
      const project = new Project(undefined, {
        "plugins/p/.claude-plugin/plugin.json": '{ "name": "p" }',
        ".claude/settings.json": JSON.stringify({
          permissions: { deny: denied.map((command) => `Bash(${command}:*)`) },
        }),
      });
      const targets = {};
      const files = given.flatMap(({ shape: { kind, make }, name, rights, isCopy, isLink }, index) => {
        const mark = isCopy && kind === "agent" ? `copy-of-${name}` : `mark-${index}-`;
        const [path, text] = make({ name, rights, mark });
        if (project.has(path)) return [];
        if (isLink && path.startsWith(".")) {
          targets[`store/${index}.md`] = text;
          project.write(`store/${index}.md`, text).link(path, project.path(`store/${index}.md`));
        } else project.write(path, text);
        return { kind, path, mark, rights };
      });
      const dry = importFolder(project.root, ".", undefined, { dryRun: true });
      const result = imported(project);
      expect(result).toMatchObject(dry);

      for (const { kind, path, mark, rights } of files) {
        const { status, into = [] } = result.files.find((each) => each.path === path) ?? {};
        expect([path, status]).toEqual([path, kind === "agent" || kind === "carried" ? "imported" : kind]);
        for (const each of into) expect(project.read(each)).toContain(mark);
        const role = kind === "agent" && result.role(/roles\/(.*)\.md/.exec(into[0])[1]);
        if (role) expect(rights).toEqual(expect.arrayContaining(RIGHTS.filter((right) => hasTool(role, right))));
      }
      expect(result.roles.length).toBeLessThanOrEqual(files.filter(({ kind }) => kind === "agent").length + 1);
      expect(result.ir.governance.gates["claude-code-deny"]?.rules[0].commands ?? []).toEqual(denied);
      built(project);
      for (const [path, text] of Object.entries(targets)) expect(project.read(path)).toBe(text);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 30 });
});
