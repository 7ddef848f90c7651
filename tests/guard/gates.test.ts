/** The gates that a pack writes, alone and on top of other packs. */
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { compile, explain } from "../../index.ts";
import { governed, stopper } from "../support/gates.ts";
import { Project } from "../support/project.ts";
import { Team } from "../support/team.ts";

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
