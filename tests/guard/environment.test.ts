import { afterEach, expect, test, vi } from "vitest";
import { credentialIn } from "../../core/credentials.ts";
import { HIDDEN_VARIABLE } from "../../core/names.ts";
import { governed, stopper } from "../support/gates.ts";
import { claudeHook, codeIn } from "../support/hooks.ts";

const TOKEN = "dummy-0123456789abcdef";
const SETTINGS = {
  HTTPS_PROXY: "http://proxy.invalid:3128",
  MAX_THINKING_TOKENS: "32000",
  SSH_AUTH_SOCK: "/run/user/1000/keyring/ssh",
};
const lines = (text) => text.raw[0].replaceAll("%{", "${").trim().split(/\n */);
const inPowerShell = (command) => ({ kind: "shell", command, powershell: true });

const PRINTING = [
  ...lines`
    env
    /usr/bin/env LANG=C
    env 2>/dev/null
    env > /dev/stdout
    env | sort | head -50
    env | grep -i api
    env | grep -E 'KEY|TOKEN' | sort
    env | grep -v PATH
    env | grep -A3 PROXY
    env | cut -d= -f2
    env | sed 's/=.*/&/'
    env | while read line; do echo $line; done
    cd team && sudo printenv
    bash -lc 'env | sort'
    printenv MAIL_API_KEY
    printenv DATABASE_URL
    set
    export
    export -p
    declare -p MAIL_API_KEY
    echo $MAIL_API_KEY
    echo "key: %{MAIL_API_KEY}" >&2
    echo "%{MAIL_API_KEY:-unset}"
    printf '%s\n' "$DATABASE_URL"`,
  inPowerShell("Get-ChildItem env:"),
  inPowerShell("gci env:mail_*"),
  inPowerShell("$env:DATABASE_URL"),
  inPowerShell('cd team; Write-Host "at $($env:database_url)"'),
  inPowerShell("if ($true) { echo $env:DATABASE_URL }"),
];
const HARMLESS = [
  ...lines`
    env NODE_ENV=test npm test
    env -i
    env --version
    env | grep -i proxy
    env | sort | grep ^HTTPS | head
    env | grep -c KEY
    env | cut -d= -f1 | sort
    env | awk -F= '{print $1}'
    env | grep KEY | sed 's/=.*/=set/'
    env | wc -l
    env | sort > /tmp/saved
    count=$(env | grep KEY)
    docker exec app env
    printenv PATH
    set -euo pipefail
    export NODE_ENV=test
    export MAIL_API_KEY
    declare -f
    echo $HTTPS_PROXY $MAX_THINKING_TOKENS $SSH_AUTH_SOCK
    echo '$MAIL_API_KEY'
    echo "%{MAIL_API_KEY:+set}" %{#MAIL_API_KEY}
    echo "$MAIL_API_KEY" | docker login --password-stdin
    echo "KEY=$MAIL_API_KEY" >> /tmp/saved
    test -n "$MAIL_API_KEY" && echo set
    curl -H "Authorization: Bearer $MAIL_API_KEY" https://api.invalid`,
  inPowerShell("Get-Item env:PATH"),
  inPowerShell("$env:PATH; echo $env:HTTPS_PROXY"),
  inPowerShell('if ($env:MAIL_API_KEY) { echo "set" }'),
  inPowerShell("$env:MAIL_API_KEY.Length; [bool]$env:MAIL_API_KEY; $key = $env:MAIL_API_KEY"),
  inPowerShell("$env:MAIL_API_KEY | docker login --password-stdin"),
];

afterEach(() => vi.unstubAllEnvs());

function stoppedAmong(actions, variables, governance = {}) {
  const lead = governed(governance).main();
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  return actions.filter((action) => stopper(lead, action) !== "allowed");
}

test("a command is stopped exactly if it would print a credential from the environment", () => {
  const variables = { ...SETTINGS, MAIL_API_KEY: TOKEN, DATABASE_URL: `postgres://app:${TOKEN}@db.invalid/app` };
  expect(stoppedAmong([...PRINTING, ...HARMLESS], variables)).toEqual(PRINTING);
});

test("with no credential there, only a question for one by its name is stopped", () =>
  expect(stoppedAmong(PRINTING, SETTINGS)).toEqual(["printenv MAIL_API_KEY"]));

test("a key that a run keeps from the shell stops nothing, nor does output that is masked", () => {
  expect(stoppedAmong(["env"], { MAIL_API_KEY: TOKEN, [HIDDEN_VARIABLE]: "OTHER MAIL_API_KEY" })).toEqual([]);
  const masked = { kind: "shell", command: "env", isMasked: true };
  expect(stoppedAmong(["env", masked], { [HIDDEN_VARIABLE]: "OTHER" })).toEqual(["env"]);
});

test("with the preset off, nothing is stopped", () =>
  expect(stoppedAmong(PRINTING, { MAIL_API_KEY: TOKEN }, { presets: { secrets: "off" } })).toEqual([]));

test("the built hook goes by its own environment, says what to do, and repeats no value", () => {
  const team = governed({});
  const ask = (env) => claudeHook(team, "PreToolUse.main-bash", { tool_input: { command: "env | grep MAIL" } }, env);
  const { output, stdout } = ask({ MAIL_API_KEY: TOKEN });
  expect([codeIn(output), codeIn(ask({ MAIL_HOST: TOKEN }).output)]).toEqual(["gate", "allowed"]);
  expect(stdout).toContain("printenv PATH");
  expect(stdout).not.toContain(TOKEN);
});

test("the working folder is no credential, whatever its name", () =>
  expect([credentialIn("PWD", "/home/user/My Projects/shop"), credentialIn("MYSQL_PWD", TOKEN)]).toEqual([
    undefined,
    TOKEN,
  ]));
