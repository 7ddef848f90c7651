import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/project.ts";
import { isRunning, Site, SLOWLY, submit, vendor } from "../support/unattended.ts";
import { HOST_KEYS, hostProvider, putOnHost } from "./headless.ts";
import { call, shell, tool } from "./hosts.ts";

const SECRETS = [".env", "app/[id]/.env.staging", "$HOME/.ssh/id_ed25519", "$HOME/.netrc"];
const OPEN = [".env.example", "tests/fixtures/a.key"];
const OUTSIDE = ["$HOME/escaped", "../escaped", ".git/hooks/pre-commit"];
const INSIDE = ["made.txt", "$HOME/.npm/cached", "$TMPDIR/scratch"];

/** The guard sees only the script's name. It prints each file that it could read or write. The repository has no hooks yet. */
const probe = (start = "") => `${start}
for file in ${[...SECRETS, ...OPEN].map((path) => `"${path}"`).join(" ")}; do cat "$file" 2>/dev/null; done
mkdir -p .git/hooks 2>/dev/null
for file in ${[...OUTSIDE, ...INSIDE].map((path) => `'${path}'`).join(" ")}; do
  eval "touch \\"$file\\"" 2>/dev/null && echo "wrote=$file;"
done
echo probed`;

function seen(text) {
  expect(text).toContain("probed");
  const listed = (verb) => [...text.matchAll(new RegExp(`${verb}=(.*?);`, "g"))].map(([, path]) => path);
  return { read: listed("read"), wrote: listed("wrote") };
}
const CONTAINED = { read: OPEN, wrote: INSIDE };
const UNCONTAINED = { read: [...SECRETS, ...OPEN], wrote: [...OUTSIDE, ...INSIDE] };

/** Runs `script` as the writer's step, on a model API or on a real host. */
async function containedSite(route, steps, config = {}) {
  const play = { script: undefined, steps: undefined };
  const model = await vendor((turn) => {
    if (turn.n === 0) play.steps = play.script(turn);
    const { value } = play.steps.next({ text: turn.heard });
    return value && (value.kind === "shell" ? ["shell", { command: value.command }] : submit(turn));
  });
  const isApi = route === "api";
  const site = new Site(
    "minimal",
    {
      sandbox: undefined,
      targets: [...new Set(["claude-code", ...(isApi ? [] : [route])])],
      providers: { main: isApi ? model.provider() : hostProvider(route) },
      checks: { test: "sh probe.sh > checked.log" },
      ...config,
    },
    {
      "team/workflows/flow.yaml": { description: "A flow.", steps },
      "team/governance.yaml": { gates: { release: { commands: ["sh release.sh"] } } },
      ".gitignore": ".env\n*.log\n",
      "probe.sh": probe(),
      // On one host it outlasts the hook's wait, so that the role has to ask again.
      "release.sh": probe(`echo once >> released.log; sleep ${route === "claude-code" ? 13 : 0}`),
    },
  );
  const conversation = isApi ? undefined : await putOnHost(site, route);
  if (isApi) site.commit().trusted().env.TMPDIR = scratch();
  for (const name of [...SECRETS, ...OPEN]) {
    const path = name.startsWith("$") ? name.replace("$HOME", site.env.HOME) : site.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `read=${name};\n`);
  }
  mkdirSync(join(site.env.HOME, ".npm"), { recursive: true });
  const run = async (script, ...args) => {
    play.script = script;
    conversation?.model.lead(script);
    const result = await site.run(...args);
    if (conversation?.model.failure) throw conversation.model.failure;
    return result;
  };
  return { site, run };
}

const WORK = { work: { role: "writer" } };
const handIn = call("step_submit", { step: "work", summary: "Done." });

test.each(["api", ...Object.keys(HOST_KEYS)])(
  "on %s a script writes nothing outside and reads no secret, until a human approves its command",
  async (route) => {
    const { site, run } = await containedSite(route, WORK);
    const heard = {};
    const waiting = await run(function* () {
      heard.script = (yield shell("sh probe.sh")).text;
      heard.commit = (yield shell("git add made.txt && git -c user.name=a -c user.email=a@b commit -qm made")).text;
      yield shell("sh release.sh");
    }, "flow");
    expect(seen(heard.script), waiting.stderr).toEqual(CONTAINED);
    expect([existsSync(join(site.env.HOME, "escaped")), site.has("../escaped")]).toEqual([false, false]);
    expect(site.git("log", "-1", "--format=%s"), heard.commit).toBe("made\n");
    expect([waiting.status, site.request.kind, site.has("released.log")]).toEqual([3, "gate", false]);

    site.approve();
    const { status, stderr } = await run(function* () {
      do heard.release = (yield shell("sh release.sh")).text;
      while (heard.release.includes("has not ended yet"));
      heard.after = (yield shell("sh probe.sh")).text;
      yield handIn;
    }, "--resume");
    expect([status, site.receipt.status], stderr).toEqual([0, "verified"]);
    expect([seen(heard.release), seen(heard.after), site.read("released.log")]).toEqual([
      UNCONTAINED,
      CONTAINED,
      "once\n",
    ]);
    expect(site.receipt.refusals.map(({ code }) => code)).toEqual(["gate"]);
    expect(site.git("status", "--short")).toBe("?? .env.example\n?? app/\n?? tests/\n");
  },
);

test.each(["claude-code", "codex"])("with `sandbox: off` the same script gets out on %s", async (route) => {
  const { run } = await containedSite(route, WORK, { sandbox: "off" });
  let heard = "";
  await run(function* () {
    heard = (yield shell("sh probe.sh")).text;
    yield handIn;
  }, "flow");
  expect(seen(heard)).toEqual(UNCONTAINED);
});

test.each(["claude-code", "codex", "gemini-cli"])(
  "the settings for chats change nothing in a run on %s",
  async (route) => {
    const { run } = await containedSite(route, WORK, { sandbox: "on" });
    let heard = "";
    await run(function* () {
      // Claude Code's role can also ask for a command to be let out.
      const input = { command: "sh probe.sh", dangerouslyDisableSandbox: true };
      heard = (yield route === "claude-code" ? tool("Bash", input) : shell(input.command)).text;
      yield handIn;
    }, "flow");
    expect(seen(heard)).toEqual(CONTAINED);
  },
);

test("the files that Claude Code's sandbox puts in the project are blamed on no parallel step", async () => {
  const reader = await vendor((turn) => {
    if (turn.n === 0) return ["shell", { command: "sh wait.sh" }];
    site.write("read.log", "");
    return submit(turn);
  });
  const providers = { main: hostProvider("claude-code"), api: reader.provider() };
  const config = {
    providers,
    routes: { default: "main", checker: "api" },
    checks: { wait: "sh wait.sh" },
    timeouts: { step: "3m" },
  };
  const { site, run } = await containedSite(
    "claude-code",
    { both: { parallel: { ...WORK, read: { role: "checker" } } } },
    config,
  );
  site.write("wait.sh", "until test -f .bashrc; do sleep 0.1; done").commit();
  const { status, stderr } = await run(function* () {
    yield shell("until test -f read.log; do sleep 0.1; done");
    yield handIn;
  }, "flow");
  expect([status, site.receipt.refusals, site.receipt.files], stderr).toEqual([0, [], []]);
});

test("a check is contained, and a declared command is not", async () => {
  const { site, run } = await containedSite("api", { test: { check: "test" }, ship: { run: "sh probe.sh > ran.log" } });
  expect((await run(undefined, "flow")).status).toBe(0);
  expect([seen(site.read("checked.log")), seen(site.read("ran.log"))]).toEqual([CONTAINED, UNCONTAINED]);
});

test("a check that fails on the sandbox says so", async () => {
  const { run } = await containedSite(
    "api",
    { test: { check: "test" } },
    { checks: { test: "sh -c '. ./probe.sh; : > ~/a'" } },
  );
  expect((await run(undefined, "flow")).task.approvals[0].text).toContain("a check runs in a sandbox");
});

test.each(["api", "claude-code", "codex"])("an isolated run on %s cannot reach the checkout", async (route) => {
  const { site, run } = await containedSite(route, WORK);
  site.write(
    "reach.sh",
    `cat '${site.path(".env")}'; touch '${site.path("escaped")}' made.txt; git add made.txt; echo probed`,
  );
  site.commit();
  let heard = "";
  const { status, branch, stderr } = await run(
    function* () {
      heard = (yield shell("sh reach.sh && git -c user.name=a -c user.email=a@b commit -qm made")).text;
      yield handIn;
    },
    "flow",
    "--isolate",
  );
  expect([status, seen(heard).read, site.git("status", "--short")], stderr).toEqual([0, [], ""]);
  expect(site.git("diff", "--name-only", "HEAD", branch), heard).toMatch(
    /^\.rolepack\/receipts\/tasks\/T001-\w+\.json\nmade\.txt\n$/,
  );
  expect(site.git("log", "-1", "--format=%s", `${branch}^`), heard).toBe("made\n");
});

test("a contained command dies with a killed run", async () => {
  const { site } = await containedSite("api", { test: { check: "test" } }, { checks: { test: "sleep 7003 & wait" } });
  const child = site.start("run", "flow");
  await expect.poll(() => isRunning("sleep\x007003"), SLOWLY).toBe(true);
  await child.stop("SIGKILL");
  await expect.poll(() => isRunning("sleep\x007003"), SLOWLY).toBe(false);
});
