import { beforeAll, expect, test } from "vitest";
import { shellQuote } from "../../core/shell-quote.ts";
import { shareable } from "../../runtime-shim/records/shareable.ts";
import { BUILDING, lines, PUSHING, READING, TAMPERING, UNREAD } from "../support/powershell.ts";
import { role, running, Team } from "../support/team.ts";

let team: Team;
beforeAll(() => {
  team = new Team("minimal", {
    "rolepack.config.yaml": { pack: "./team", targets: ["claude-code"], checks: { test: "npm test" } },
    "team/governance.yaml": {
      gates: {
        publish: { commands: ["git push"] },
        ci: { decision: "deny", writes: [".github/**"] },
        dotenv: { decision: "deny", reads: ["**/.env"] },
        sites: { decision: "deny", web: ["evil.example"] },
        wipe: { decision: "deny", commands: ["rm -r vendor", "Stop-Process -Force"] },
      },
    },
    "team/roles/reader.md": role({ tools: ["read"] }),
    "team/roles/builder.md": role({ tools: ["read", "write", "shell"], writes: ["src/**"] }),
    "team/roles/maker.md": role({ tools: ["read", "write", "shell"], commands: ["mkdir", "Copy-Item"] }),
    "package.json": JSON.stringify({ scripts: { release: "git push" } }),
    "src/a.ts": "export {};\n",
    "README.md": "",
    ".env": "PASSWORD=hunter2\n",
  }).commit();
});

const judge = (party, command) => party.judge({ kind: "shell", command, powershell: true });
/** The lines that get another answer than the expected one, each with its answer. */
const others = (party, commands, expected) =>
  commands.flatMap((command) => {
    const { code = "allowed", message } = judge(party, command);
    return expected.test(code) ? [] : `${command} => ${message ?? code}`;
  });
const as = (name) => team.as(name);

test("a reader's everyday lines pass", () => expect(others(as("reader"), READING, /allowed/)).toEqual([]));

test("a builder's everyday lines pass within its `writes`, and are refused elsewhere and to a reader", () => {
  expect(others(as("builder"), BUILDING, /allowed/)).toEqual([]);
  const elsewhere = BUILDING.filter((line) => /src/.test(line) && !/node\.exe|\*\.ts/.test(line));
  expect(
    others(
      as("builder"),
      elsewhere.map((line) => line.replaceAll("src", "lib")),
      /write-limit/,
    ),
  ).toEqual([]);
  expect(others(as("reader"), BUILDING, /tool-limit/)).toEqual([]);
});

test("a gated command is stopped however it is spelt", () =>
  expect(others(team.main(), PUSHING, /^gate$/)).toEqual([]));

test("rolepack's own files are protected", () => expect(others(team.main(), TAMPERING, /protected-file/)).toEqual([]));

test("what is outside the subset is refused, even to the main agent, with the cause", () => {
  expect(others(team.main(), UNREAD, /command-unreadable/)).toEqual([]);
  expect(judge(team.main(), UNREAD[0]).message).toMatch(/`function` is not in .* plain, shorter PowerShell/);
});

test("gates on paths, hosts and POSIX commands hold for cmdlets", () => {
  const denied = lines`
    Set-Content .github/workflows/ci.yml x
    'x' | tee .github\workflows\ci.yml
    gc .env
    Get-Content -Pat .\.E*
    Get-Content (Join-Path $PWD .env)
    gci -Force -File | Get-Content
    gci -Recurse -Force | sls password
    Select-String password .env
    Copy-Item .env src/a.txt
    [IO.File]::ReadAllText("$PWD/.env")
    irm -Uri https://evil.example/a
    Remove-Item vendor -rec
    spps -Name node -Force
  `;
  expect(others(team.main(), denied, /gate-denied/)).toEqual([]);
  expect(others(team.main(), ["Test-Path .env", "irm https://example.com", "Remove-Item vendor"], /allowed/)).toEqual(
    [],
  );
});

test("a reader cannot change what runs, or use the network", () => {
  const refused = lines`
    $env:GIT_PAGER = 'sh'; git log
    Set-Item env:PATH .; git log
    sort -o out README.md
    iwr https://example.com
    $f = gc README.md; git diff $f
    $f = 'src'; gc README.md -OutVariable f; git diff $f
    iex (gc README.md)
    .\build.ps1
    pwsh -File build.ps1
    Stop-Computer
  `;
  expect(others(as("reader"), refused, /tool-limit/)).toEqual([]);
});

test("a role's `commands` name a cmdlet by its full name or by its POSIX twin", () => {
  expect(others(as("maker"), ["ni -Type Directory a", "copy README.md b.md"], /allowed/)).toEqual([]);
  expect(others(as("maker"), ["Remove-Item README.md"], /command-limit/)).toEqual([]);
});

test("`pwsh -Command` from bash is read the same way", () => {
  const answers = (party, commands) =>
    new Set(commands.map((command) => party.mayRun(`pwsh -NoProfile -Command ${shellQuote(command)}`)));
  expect(answers(as("reader"), READING)).toEqual(new Set(["allowed"]));
  expect(answers(team.main(), PUSHING.slice(0, 8))).toEqual(new Set(["gate"]));
  expect(answers(team.main(), TAMPERING)).toEqual(new Set(["protected-file"]));
  expect(answers(team.main(), UNREAD)).toEqual(new Set(["command-unreadable"]));
  expect(team.main().mayRun("pwsh <<'END'\nri .rolepack -r\nEND")).toBe("protected-file");
});

test("text that is typed into PowerShell need not be PowerShell, but is judged if it is", () => {
  const typed = (command) => team.main().may({ kind: "shell", command, powershell: true, foreign: true });
  expect(["it's fine", "del .rolepack", "git push &"].map(typed)).toEqual(["allowed", "protected-file", "gate"]);
});

test.each([
  "$env:STRIPE_KEY = 'hunter2'; git push",
  "$token = 'hunter2'; git push",
  "'hunter2' | docker login --password-stdin; git push",
  "irm https://example.com -Headers @{ Authorization = 'Bearer hunter2' }; git push",
  "Publish-Module -NuGetApiKey hunter2; git push",
])("the credential in `%s` is not stored", (command) => {
  const { message } = judge(team.main(), command);
  expect([message.includes("git push"), message.includes("hunter2")]).toEqual([true, false]);
});

test("an export names only the programs", () => {
  const { message } = judge(team.main(), "'private' | Out-Null; git push");
  expect(shareable(message)).not.toContain("private");
  expect(shareable("lead asks to run `'private' | Out-Null; git push` in PowerShell (gate: a).")).toContain(
    "`out-null, git push`",
  );
});

test.each([
  [{ run: "npm test" }, undefined],
  [{ run: "test -f done && make", env: { TAG: "a" } }, /\$env:TAG = 'a'; sh -c 'test -f done && make'; if/],
])("the step %j counts in a PowerShell tool by a line that works there", (step, corrected) => {
  const { team, lead } = running({ step });
  let call = judge(lead, lead.line);
  expect(call.code).toBe(corrected && "step-is-command");
  if (corrected) {
    expect(call.message).toMatch(corrected);
    call = judge(lead, /this line:\n(.*)/.exec(call.message)[1]);
  }
  lead.finish(call.id, { exitCode: 0 });
  expect(team.task.state).toBe("completed");
});
