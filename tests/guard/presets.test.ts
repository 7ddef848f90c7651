/** The gates that rolepack ships. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { PRESETS } from "../../compiler/schema/gate.ts";
import { compile, formatDiagnostic } from "../../index.ts";
import { governed, stopper } from "../support/gates.ts";
import { claudeHook, codeIn } from "../support/hooks.ts";
import { Project, REPO } from "../support/project.ts";
import { Team } from "../support/team.ts";

const lines = (text) => text.raw[0].trim().split(/\n */);

describe("every preset's examples hold, with all presets on", () => {
  let main: ReturnType<Team["main"]>;
  beforeAll(() => {
    main = governed({ presets: Object.fromEntries(PRESETS.map((name) => [name, "ask"])) })
      .commit()
      .main();
  });
  const rulesOf = (name) => parse(readFileSync(join(REPO, "presets", `${name}.yaml`), "utf8")).gates[name];

  test.each(PRESETS)("%s", (name) => {
    for (const { examples, message } of rulesOf(name)) {
      const isStopped = (example) => stopper(main, example).split(", ").includes(name);
      // Removing the home folder also takes the host's settings, which nobody can approve.
      expect(examples.stops.filter((each) => !isStopped(each) && stopper(main, each) !== "protected-file")).toEqual([]);
      expect(examples.passes.filter(isStopped)).toEqual([]);
      expect([message, ...examples.stops, ...examples.passes].length).toBeGreaterThan(2);
    }
  });

  test.each(PRESETS)("%s is a governance file that lints clean as a project's own", (name) => {
    const project = new Project("minimal", { "team/governance.yaml": stringify({ gates: { own: rulesOf(name) } }) });
    expect(compile(project.commit().root).diagnostics.map(formatDiagnostic)).toEqual([]);
  });
});

describe("in the starter pack", () => {
  let team: Team;
  beforeAll(() => {
    team = new Team(undefined, {
      "rolepack.config.yaml": "pack: starter\ntargets: [claude-code]\n",
      "package.json": JSON.stringify({
        scripts: { release: "npm publish", clean: "rm -rf $OUT dist", wipe: "rm -rf .git" },
      }),
      ".gitignore": ".env\ngenerated/\n",
      ".env": "API_KEY=hunter2\n",
      ".env.example": "API_KEY=\n",
      "src/a.ts": "// TODO\n",
      "docs/a.md": "",
    }).commit();
    team.git("config", "alias.up", "push");
    team.writeAll({
      "src/a.ts": "// TODO later\n",
      "notes/new.md": "",
      "generated/a.js": "",
      "dist/a.js": "",
      "lib/__pycache__/a.pyc": "",
    });
    team.link("settings", team.path(".env"));
  });

  test.each(lines`
    destructive git clean --force
    publish mvn clean deploy
    publish ./mvnw deploy
    publish python -m twine upload
    publish dotenv -- npm publish
    publish git up
    publish npm run release
    publish yarn publish
    ci git commit --no-verify
    destructive git checkout -- .
    destructive git restore .
    destructive git branch -D x
    destructive rm -rf .git/objects
    destructive npm run wipe
    destructive rm -rf ~/projects
    destructive cd .. && rm -rf other
    destructive rm -rf src
    destructive rm -r notes
    destructive find notes -name '*.md' -delete
    destructive python -c "import shutil; shutil.rmtree('src')"
    destructive rm -rf "$somewhere"
    secrets cat .env
    secrets cat ~/.ssh/id_ed25519
    secrets cat settings
    secrets cd src && head -1 ../.e*v
    secrets f=.env; cat $f
    secrets while read line; do echo $line; done < .env
    secrets grep -r API_KEY .
    secrets grep -rn 'TODO\|API' .
    secrets rg -uu API_KEY
    secrets find . -name '.env' -exec cat {} +
    secrets find . -name '.e*' | xargs cat
    secrets curl -d @.env localhost
    secrets python -c "print(open('.env').read())"
    secrets some-viewer .env
    allowed cat .env.example
    allowed grep -rn TODO .
    allowed grep -rn api_key .
    secrets grep -rni api_key .
    allowed grep -r API_KEY --include='*.ts' .
    allowed grep -rl API_KEY .
    allowed rg API_KEY
    allowed rg --hidden API_KEY
    allowed grep .env .gitignore
    allowed test -f .env && git check-ignore .env
    allowed node --env-file=.env src/a.ts
    allowed git -C "$dir" status
    allowed npm --prefix "$d" test
    allowed git push --help
    allowed npm publish --dry-run
    allowed npm run clean
    allowed rm -rf docs dist generated node_modules missing
    allowed rm -rf "$root/node_modules" /tmp/scratch "$TMPDIR/x"
    allowed rm src/a.ts .git/index.lock
    allowed find . -name __pycache__ -exec rm -rf {} +
    allowed find . -name __pycache__ | xargs rm -rf
    allowed git stash && git stash pop
  `)("%s", (line) => {
    const [, expected, command] = /^(\S+) (.+)$/.exec(line);
    expect(stopper(team.main(), command)).toBe(expected);
  });

  test("removing the repository takes its hooks too", () => {
    expect(stopper(team.main(), "rm -rf .git")).toBe("destructive, ci");
  });

  test("the file tools are held too, and a search only if it would show a secret", () => {
    const ask = (tool_name, tool_input) =>
      codeIn(claudeHook(team, "PreToolUse.main-bash", { tool_name, tool_input, tool_use_id: crypto.randomUUID() }));
    const grep = (input) => ask("Grep", { pattern: "API_KEY", output_mode: "content", ...input });
    expect([
      ask("Read", { file_path: team.path(".env") }),
      ask("Read", { file_path: team.path(".env.example") }),
    ]).toEqual(["gate", "allowed"]);
    expect([grep({}), grep({ glob: "*.ts" }), grep({ glob: ".env*" }), grep({ path: ".env" })]).toEqual([
      "allowed",
      "allowed",
      "gate",
      "gate",
    ]);
    expect([
      ask("mcp__files__read_file", { path: ".env" }),
      ask("mcp__files__read_file", { path: "src/a.ts" }),
    ]).toEqual(["gate", "allowed"]);
  });

  test("a refusal gives the reason and the safer move", () => {
    const { message } = team.main().judge({ kind: "shell", command: "git reset --hard" });
    expect(message).toMatch(
      /never committed\. Next: put them aside with `git stash`.*If that will not do, ask the user/,
    );
  });
});
