import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { PRESETS } from "../../compiler/schema/gate.ts";
import { compile, explain, formatDiagnostic } from "../../index.ts";
import { actionToTry } from "../../runtime-shim/index.ts";
import { claudeHook, codeIn, typed } from "../support/hooks.ts";
import { Project, REPO } from "../support/project.ts";
import { role, Team } from "../support/team.ts";

const lines = (text) => text.raw[0].trim().split(/\n */);
const governed = (governance, files = {}) => new Team("minimal", { "team/governance.yaml": governance, ...files });
/** The gate that stops an action, or else the refusal's code, or "allowed". */
function stopper(party, given) {
  const action =
    typeof given === "string" ? { kind: "shell", command: given } : given.kind ? given : actionToTry(given);
  const { code = "allowed", message } = party.judge(action);
  return /^gate/.test(code) ? /\(gate: (.+?)\)\.|The gate (\S+) lets/.exec(message).slice(1).join("") : code;
}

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

test("a denial raises no request, and its keys hold for every kind of action", () => {
  const team = governed({
    gates: {
      production: {
        decision: "deny",
        commands: ["terraform destroy", "deploy"],
        except: ["deploy staging"],
        reads: ["~/.kube/**", "private/**", "!private/README.md"],
        writes: ["infra/prod/**"],
        tools: ["mcp:stripe/create_*"],
        message: "Use the pipeline",
      },
      outside: { web: ["*", "!docs.example.com"] },
    },
  });
  const main = team.main();
  const stopped = [
    "terraform -chdir=a destroy",
    "deploy $where",
    "deploy staging && deploy prod",
    "tar czf a.tgz private",
    { read: join(homedir(), ".kube/x") },
    { write: "infra/prod/a.tf" },
    { tool: "mcp:stripe/create_refund" },
  ];
  expect(stopped.map((each) => stopper(main, each))).toEqual(stopped.map(() => "production"));
  expect(main.judge({ kind: "shell", command: "deploy" }).message).toMatch(/\[gate-denied\].*Use the pipeline\. Next:/);
  expect(team.shim("task", "list").approvals ?? []).toEqual([]);
  const passing = [
    "terraform destroy -help",
    "deploy staging",
    { read: "private/README.md" },
    { tool: "mcp:stripe/list_charges" },
    { web: "https://docs.example.com/a" },
    'curl "https://DOCS.example.com:443/$page"',
  ];
  expect(passing.map((each) => stopper(main, each))).toEqual(passing.map(() => "allowed"));
  const outside = [
    { web: "https://docs.example.com.evil.test" },
    "curl https://docs.example.com@evil.test",
    "wget evil.test/a",
    "curl $url",
    'curl "https://docs.example.com$rest"',
    "git clone git@evil.test:a/b",
  ];
  expect(outside.map((each) => stopper(main, each))).toEqual(outside.map(() => "outside"));
});

test("commands that were pasted with wide commas and curly quotes gate as the clean ones do", () => {
  const main = governed("gates:\n  out:\n    commands: [git push，npm publish, “docker push”]\n").main();
  expect(["git push", "npm publish", "docker push a"].map((each) => stopper(main, each))).toEqual([
    "out",
    "out",
    "out",
  ]);
});

test.each(["git push –force", "$ git push", "git push; npm publish", "git\u200bpush", "--force", "git {push"])(
  "%j is no command",
  (command) => {
    const project = new Project("minimal", {
      "team/governance.yaml": stringify({ gates: { out: { commands: [command] } } }),
    });
    expect(compile(project.root).diagnostics.map(({ code }) => code)).toEqual(["prefix-invalid"]);
  },
);

test("a project's own program is matched by meaning, and its reading forms are a reader's", () => {
  const team = governed({
    programs: {
      "shipit|si": {
        flags: ["-e|--env="],
        dryRun: ["--plan"],
        subcommands: { status: { access: "read" }, "deploy|d": {} },
      },
    },
    gates: { live: { commands: ["shipit deploy --env prod"] } },
  });
  const commands = ["si -e prod d", "shipit deploy --env=test", "shipit deploy -e prod --plan"];
  expect(commands.map((each) => stopper(team.main(), each))).toEqual(["live", "allowed", "allowed"]);
  expect(["shipit status", "shipit deploy"].map((each) => team.as("checker").mayRun(each))).toEqual([
    "allowed",
    "tool-limit",
  ]);
});

describe("packs that extend others", () => {
  const manifest = (bases) => `name: mine\nversion: 1\ndescription: Mine.\nlead: lead\nextends: [${bases}]\n`;
  const files = (org, own) => ({
    "team/pack.yaml": manifest("../org, ../unit"),
    "org/governance.yaml": stringify(org),
    "unit/pack.yaml": "name: unit\nversion: 1\ndescription: A unit.\nextends: ../org\n",
    "team/governance.yaml": stringify(own),
  });
  const codesOf = (org, own) =>
    compile(new Project("minimal", files(org, own)).root).diagnostics.map(({ code }) => code);

  test("gates of one name add up, the stricter decision wins, and explain names each pack", () => {
    const team = new Team(
      "minimal",
      files(
        { gates: { publish: { commands: ["git push"], decision: "deny" } } },
        { gates: { publish: { commands: ["npm publish"], decision: "ask", except: ["git push origin"] } } },
      ),
    );
    expect(["git push origin", "npm publish"].map((each) => team.main().mayRun(each))).toEqual([
      "gate-denied",
      "gate-denied",
    ]);
    const rules = explain(compile(team.root).ir).rules.filter(({ rule }) => rule.startsWith("gate publish"));
    expect(rules.map(({ rule }) => rule)).toEqual([
      "gate publish: git push (deny; from org)",
      "gate publish: npm publish (deny; from mine)",
    ]);
  });

  test("a gate or a preset is dropped by `off`, and narrowed by exceptions alone", () => {
    const own = { presets: { secrets: "off" }, gates: { publish: "off", destructive: { except: ["git stash drop"] } } };
    const main = new Team("minimal", files({ gates: { publish: { commands: ["git push"] } } }, own)).main();
    expect(["git push", "cat .env", "git stash drop", "git stash clear"].map((each) => stopper(main, each))).toEqual([
      "allowed",
      "allowed",
      "allowed",
      "destructive",
    ]);
  });

  test.each([
    { gates: { secrets: "off" } },
    { presets: { secrets: "off" } },
    { gates: { secrets: { reads: ["!.env"] } } },
    { gates: { secrets: { except: ["gh auth token"] } } },
  ])("a locked gate refuses %j", (own) => {
    expect(codesOf({ gates: { secrets: { locked: true } } }, own)).toEqual(["gate-locked"]);
    expect(codesOf({}, own)).toEqual([]);
  });

  test("governance alone is a whole project", () => {
    const team = new Team(undefined, {
      "rolepack.config.yaml": "pack: ./policy\ntargets: [claude-code]\n",
      "policy/governance.yaml": { presets: { publish: "deny" } },
    });
    expect(["git push", "npm test"].map((each) => team.main().mayRun(each))).toEqual(["gate-denied", "allowed"]);
  });
});

test("a denial goes into each host's own rules, as far as they can say it", () => {
  const governance = {
    presets: { secrets: "deny" },
    gates: {
      production: {
        decision: "deny",
        commands: ["terraform destroy", "deploy"],
        except: ["deploy staging"],
        writes: ["infra/prod/**"],
        tools: ["mcp:stripe"],
      },
      asked: { commands: ["git push"] },
    },
  };
  const config = "pack: ./team\ntargets: [claude-code, opencode, codex]\n";
  const project = new Project("minimal", {
    "team/governance.yaml": stringify(governance),
    "rolepack.config.yaml": config,
  }).build();
  const denied = () => JSON.parse(project.read(".claude/settings.json")).permissions?.deny ?? [];
  expect(denied()).toEqual(
    expect.arrayContaining([
      "Bash(terraform destroy *)",
      "Read(/**/.env)",
      "Read(~/.aws/credentials)",
      "Edit(/infra/prod/**)",
      "mcp__stripe",
    ]),
  );
  expect(denied().filter((rule) => /deploy|git push|\.env\.\*|Read\(~\/\.ssh\/\*\*/.test(rule))).toEqual([]);
  expect(JSON.parse(project.read(".opencode/opencode.json")).permission).toMatchObject({
    "bash*": { "terraform destroy *": "deny" },
    "read*": { ".env": "deny" },
  });
  expect(project.read(".codex/rules/rolepack.rules")).toContain(
    'pattern = ["terraform","destroy"], decision = "forbidden"',
  );
  project.write("rolepack.config.yaml", `${config}enforce: warn\n`).build();
  expect([denied(), project.has(".codex/rules/rolepack.rules")]).toEqual([[], false]);
});

test("try says what would happen, by the pack as written, and records nothing", async () => {
  const team = governed({ presets: { publish: "ask" } }, { "team/roles/fetcher.md": role({ tools: ["web"] }) });
  const tried = (...args) =>
    team.command("try", ...args).then(({ status, decision, rule }) => [status, decision, rule]);
  expect(await tried("--command", "git push")).toEqual([0, "ask", "publish"]);
  expect(await tried("--as", "checker", "--write", "a.txt")).toEqual([0, "deny", "tool-limit"]);
  expect(await tried("--as", "fetcher", "--web", "https://example.com")).toEqual([0, "allow", null]);
  expect(await tried("--read", ".env")).toEqual([0, "ask", "secrets"]);
  expect([
    (await team.command("try")).status,
    (await team.command("try", "--as", "nobody", "--read", "a")).error.code,
  ]).toEqual([2, "role-unknown"]);
  team.write("team/governance.yaml", "presets: { publish: deny }\n");
  expect((await team.commandText("try", "--command", "git push")).stdout).toMatch(
    /^deny \(publish, from minimal\).*Run `rolepack build`/s,
  );
  expect(team.shim("try", "--command", "git push").decision).toBe("ask");
  expect((await team.command("report")).rules).toEqual([]);
});

test("report counts by rule and role, with what `enforce: warn` let through and how long approvals waited", async () => {
  const team = governed({ presets: { publish: "ask" } });
  const bash = (command) =>
    claudeHook(team, "PreToolUse.main-bash", { tool_input: { command }, tool_use_id: crypto.randomUUID() });
  bash("git push");
  team.shim("approve", "A001");
  team.write("rolepack.config.yaml", "pack: ./team\ntargets: [claude-code]\nenforce: warn\n").build();
  expect(["git push --tags", "cat .env", "rm .rolepack/policy.json"].map((each) => codeIn(bash(each)))).toEqual([
    "allowed",
    "allowed",
    "allowed",
  ]);
  const { rules, approvals } = await team.command("report", "--since", "1h");
  expect(rules).toEqual([
    { rule: "publish", count: 2, wouldRefuse: 1, roles: { lead: 2 } },
    { rule: "protected-file", count: 1, wouldRefuse: 1, roles: { lead: 1 } },
    { rule: "secrets", count: 1, wouldRefuse: 1, roles: { lead: 1 } },
  ]);
  expect(approvals).toMatchObject([{ rule: "publish", count: 1, approved: 1, medianWaitMs: expect.any(Number) }]);
  expect([
    (await team.command("report", "--since", "2999-01-01")).rules,
    (await team.command("report", "--since", "soon")).status,
  ]).toEqual([[], 2]);
});

describe("a gate with a condition", () => {
  const gate = (when) => ({ gates: { held: { decision: "deny", commands: ["git push"], when } } });

  test("lets a push through only once the checks have passed on the files as they are", () => {
    const config = "pack: ./team\ntargets: [claude-code]\nchecks: { test: npm test }\n";
    const team = governed(gate("!tree.checked"), { "rolepack.config.yaml": config }).commit();
    const bash = (event, command, id = crypto.randomUUID()) =>
      codeIn(
        claudeHook(team, "PreToolUse.main-bash", {
          hook_event_name: event,
          tool_input: { command },
          tool_use_id: id,
          tool_response: { stdout: "" },
        }),
      );
    const push = (before = "") => bash("PreToolUse", `${before}git push`);
    expect(push()).toBe("gate-denied");
    for (const event of ["PreToolUse", "PostToolUse"]) bash(event, "npm test", "check");
    expect([push(), push("echo x > a.txt && ")]).toEqual(["allowed", "gate-denied"]);
    team.write("a.txt", "x");
    expect(push()).toBe("gate-denied");
  });

  test("sees the open task, or an empty one", () => {
    const main = governed(gate('task.id == "" || task.level > 1')).main();
    expect(main.mayRun("git push")).toBe("gate-denied");
    main.call("task_create", { title: "Small" });
    expect(main.mayRun("git push")).toBe("not-step-owner");
  });

  test.each(["tree.chekced", "tree.unreviewed", "input.goal"])("is refused %s", (when) => {
    const project = new Project("minimal", { "team/governance.yaml": stringify(gate(when)) });
    expect(compile(project.root).diagnostics.map(({ code }) => code)).toEqual(["expression-invalid"]);
  });
});

describe("an approval for a task", () => {
  function asked() {
    const team = governed({ presets: { publish: "ask" } }, { "team/roles/second.md": role({}) }).commit();
    const lead = team.main("claude-code:one");
    lead.call("task_create", { title: "Release" });
    for (const name of ["writer", "second"]) lead.call("step_assign", { step: name, role: name, brief: "Release it." });
    const writer = lead.start("writer");
    expect(writer.mayRun("git push")).toBe("gate");
    return { team, lead, writer };
  }

  test.each([
    ["--for task", (team) => team.cli("approve", "A001", "--for", "task")],
    ["/approve A001 task", (team) => typed(team, "/approve A001 task")],
    ["/approve A001 for the rest of this task", (team) => typed(team, "/approve A001 for the rest of this task")],
  ])("by %s holds for that role and that gate, until the task ends", (_how, approve) => {
    const { team, lead, writer } = asked();
    expect(approve(team).stdout).toContain("writer may now pass the gate publish until T001 ends");
    team.write("changed.txt", "meanwhile");
    expect(["git push", "git push --tags", "npm publish"].map((each) => writer.mayRun(each))).toEqual([
      "allowed",
      "allowed",
      "allowed",
    ]);
    expect(writer.mayRun("git push --force")).toBe("gate");
    team.human.respond("reject", "A002");
    writer.submit("writer");
    expect(lead.start("second").mayRun("git push")).toBe("gate");
    team.human.cancel();
    expect(team.as("writer").mayRun("git push")).toBe("gate");
  });

  test("is not read into any other note, and the user is told so", () => {
    const { team, writer } = asked();
    expect(typed(team, "/approve A001 and from now on").stdout).toContain("no wider scope");
    expect([writer.mayRun("git push"), writer.mayRun("git push")]).toEqual(["allowed", "gate"]);
  });

  test("is refused for a request that belongs to no task", async () => {
    const team = governed({ presets: { publish: "ask" } });
    team.main().mayRun("git push");
    expect((await team.command("approve", "A001", "--for", "task")).error.message).toContain("belongs to no task");
    expect(team.main().mayRun("git push")).toBe("gate");
  });
});
