import { describe, expect, test } from "vitest";
import { compile } from "../../index.ts";
import { findRoute } from "../../runner/routes.ts";
import { role } from "../support/team.ts";
import { flowSite, isRunning, KEY, obliging, Site, SLOWLY, submit, vendor } from "../support/unattended.ts";

const WORK = { work: { role: "writer" } };
const escalation = ({ task }) => task.approvals.find(({ kind }) => kind === "escalation")?.text;

test("ship runs on three vendors, through a rejection, a failed test and a human's approval", async () => {
  const model = await vendor((turn) => {
    const { role, n, prompt } = turn;
    const isAgain = prompt.includes("Deal with this first");
    if (role === "planner")
      return [
        ["write", { path: "src/x.js", content: "x" }],
        ["write", { path: "plans/a.md", content: `${isAgain}` }],
        submit(turn),
      ][n];
    if (role === "builder") return [["shell", { command: isAgain ? "touch built" : "true" }], submit(turn)][n];
    return [
      ["write", { path: "plans/a.md", content: "mine" }],
      ["read", { path: "plans/a.md" }],
      submit(turn, { verdict: turn.heard.endsWith("true") ? "approve" : "reject" }),
    ][n];
  });
  const providers = { a: model.provider("anthropic"), b: model.provider("gemini"), c: model.provider("openai") };
  const files = { "package.json": JSON.stringify({ scripts: { test: "test -f built" } }) };
  const site = new Site("ship", { providers, routes: { deep: "a", reviewer: "b", default: "c" } }, files).trusted();

  const waiting = await site.run("ship", "--input", "goal=add login");
  expect(waiting).toMatchObject({ status: 3, error: { code: "run-waiting" } });
  expect(waiting.next.join(" ")).toMatch(/`rolepack approve A001`.*`rolepack run --resume T001`/);
  expect(waiting.stderr).toContain("T001 review: reviewer says reject on plan");
  expect((await site.run("--resume", "T001")).status).toBe(3);
  expect(site.has("src/x.js")).toBe(false);
  site.cli("approve", "A001");
  const { status, task, usage } = await site.run("--resume", "T001");
  expect([status, task.state, site.receipt.status]).toEqual([0, "completed", "verified"]);
  expect(usage.map(({ step, route, input }) => `${step} ${route} ${input}`)).toEqual([
    "plan a 3",
    "review b 3",
    "plan a 3",
    "review b 3",
    "build c 2",
    "build c 2",
  ]);
  expect(new Set(site.receipt.refusals.map(({ by, code }) => `${by} ${code}`))).toEqual(
    new Set(["planner write-limit", "reviewer tool-limit"]),
  );
  const keys = model.turns.map(
    ({ headers }) => headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization,
  );
  expect(new Set(keys)).toEqual(new Set([KEY, `Bearer ${KEY}`]));
});

test("a step's category goes before its role, and a host gets the category's model", () => {
  const providers = {
    a: { api: "openai", model: "m" },
    b: { api: "gemini", baseUrl: "http://127.0.0.1:1", model: "m" },
  };
  const { ir } = compile(new Site("ship", { providers, routes: { quick: "a", builder: "b" } }).root);
  expect(findRoute(ir, "builder", "quick")).toMatchObject({ name: "a", keyEnv: "OPENAI_API_KEY" });
  expect(findRoute(ir, "builder")).toEqual({ ...providers.b, name: "b" });
  expect(findRoute(ir, "planner")).toMatchObject({ host: "claude-code", model: "opus" });
});

test.each([
  [{ providers: { a: { api: "openai" } } }, "has no `model`"],
  [{ providers: { a: { api: "openai", model: "m", keyEnv: "sk-abc" } } }, "keyEnv"],
  [{ providers: { a: { host: "cursor" } } }, "runs headless"],
  [{ routes: { dep: "claude-code" } }, "`dep` is not a key"],
  [{ routes: { deep: "nobody" } }, "names no provider"],
])("a wrong setting is an error with its line: %j", (config, message) => {
  expect(() => new Site("ship", config)).toThrow(new RegExp(`^rolepack.config.yaml:[4-9]:.*${message}`));
});

test("nothing begins without its key, its host, its input or its build", async () => {
  const { site } = await flowSite(WORK);
  const refusal = async (...args) => (await site.command("run", ...args)).error.message;
  expect(await refusal("flow", "--input", '{"x":1}')).toContain("`x` is not declared");
  expect((await site.command("run", "flow", "--input", "[")).status).toBe(2);
  site.edit("team/roles/writer.md", ", write", "");
  expect(await refusal("flow")).toContain("rolepack build");
  site.build().env.VENDOR_KEY = "";
  expect(await refusal("flow")).toContain("VENDOR_KEY");
  site.write("rolepack.config.yaml", "pack: ./team\ntargets: [claude-code]\n").build().trusted().env.PATH =
    "/nonexistent";
  expect(await refusal("flow")).toContain("`claude` is not on PATH");
  expect(site.tasks).toEqual([]);
});

test.each([
  [undefined, 3],
  [2, 2],
])("parallel steps overlap, up to maxConcurrent %s", async (maxConcurrent, most) => {
  const open = new Set();
  const sizes = [];
  const play = async (turn) => {
    sizes.push(open.add(turn.step).size);
    await expect.poll(() => sizes.includes(most), SLOWLY).toBe(true);
    open.delete(turn.step);
    return submit(turn);
  };
  const parallel = { a: { role: "writer" }, b: { role: "writer" }, c: { role: "checker" } };
  const { site } = await flowSite({ all: { parallel } }, play, {
    files: { "team/governance.yaml": { maxConcurrent } },
  });
  expect((await site.command("run", "flow")).status).toBe(0);
  expect(Math.max(...sizes)).toBe(most);
});

test("a key reaches no shell, no model, no output and no journal", async () => {
  const calls = [
    ["shell", { command: "env; cat /proc/$PPID/environ" }],
    ["read", { path: ".env" }],
    ["read", { path: "/etc/passwd" }],
  ];
  const steps = { ...WORK, show: { run: "env > seen; cat .env; false" } };
  const { site, turns } = await flowSite(steps, (turn) => calls[turn.n] ?? submit(turn), {
    files: { ".env": `K=${KEY}`, "team/governance.yaml": { presets: { secrets: "off" } } },
  });
  const result = await site.run("flow");
  expect(turns.slice(1).map(({ heard }) => heard)).toEqual([
    expect.stringContaining("VENDOR_KEY=***"),
    "K=***",
    "That file is outside the project.",
  ]);
  expect(escalation(result)).toContain("K=***");
  expect(
    JSON.stringify([result, site.tree(".rolepack/state"), site.read("seen"), turns.map(({ raw }) => raw)]),
  ).not.toContain(KEY);
});

test("a command that prints the environment waits for nobody, and its credentials are masked", async () => {
  const steps = { ...WORK, show: { run: "env" } };
  const { site, turns } = await flowSite(steps, (turn) =>
    turn.n === 0 ? ["shell", { command: "env" }] : submit(turn),
  );
  site.env.DEPLOY_TOKEN = "dummy-token-of-the-user";
  expect((await site.command("run", "flow")).status).toBe(0);
  expect(turns[1].heard).toContain("DEPLOY_TOKEN=***");
});

test("neither a role nor a command can answer for the human, and a gated call waits for one", async () => {
  const calls = [
    ["shell", { command: "node .rolepack/shim.cjs approve A001" }],
    ["shell", { command: "touch released" }],
  ];
  const steps = { ...WORK, sly: { run: "sh sly.sh" }, gated: { run: "touch again" } };
  const files = {
    "team/governance.yaml": { gates: { release: { commands: ["touch"] } } },
    "sly.sh": "node .rolepack/shim.cjs task cancel T001 2>&1 | grep human-only",
  };
  const { site, turns } = await flowSite(steps, (turn) => calls[turn.n] ?? submit(turn), { files });
  for (const [id, file] of [
    ["A001", "released"],
    ["A002", "again"],
  ]) {
    expect((await site.command("run", ...(id === "A001" ? ["flow"] : ["--resume"]))).status).toBe(3);
    expect([site.request.id, site.has(file)]).toEqual([id, false]);
    site.approve();
  }
  expect((await site.command("run", "--resume")).status).toBe(0);
  expect(turns[1].heard).toContain("[human-only]");
  expect([site.has("released"), site.has("again")]).toEqual([true, true]);
});

test("a manager's assignment, a blocking message and a missing decision are all seen through", async () => {
  const play = (turn) => {
    const { step, n, prompt } = turn;
    if (prompt.includes("has no step to start"))
      return [["decision_record", { title: "Go", options: ["a", "b"], chosen: "a", reason: "So." }]][n];
    if (!step) return [["message_send", { reply_to: "M001", text: "Blue." }]][n];
    if (step === "manage" && !prompt.includes("part is done"))
      return [["step_assign", { step: "part", role: "helper", brief: "Help." }]][n];
    if (step === "part" && !prompt.includes("Blue."))
      return ["message_send", { to: "lead", text: "Which colour?", blocking: true }];
    return obliging(turn);
  };
  const steps = { manage: { role: "writer" }, check: { role: "checker", reviews: "manage" } };
  const files = { "team/roles/helper.md": role({ reportsTo: "writer", tools: ["read"] }) };
  const { site } = await flowSite(steps, play, { files, workflow: { level: 3 } });
  const { status, usage } = await site.command("run", "flow");
  expect([status, site.receipt.status]).toEqual([0, "verified"]);
  expect(usage.map(({ step, role }) => step ?? role)).toEqual([
    "manage",
    "part",
    "lead",
    "part",
    "manage",
    "check",
    "lead",
  ]);
});

test.each(["openai", "anthropic", "gemini"])("%s: tokens that are not reported stay unknown", async (api) => {
  const silent = (events) =>
    JSON.parse(
      JSON.stringify(events, (key, value) =>
        key.startsWith("usage") ? (api === "anthropic" ? { input_tokens: 0, output_tokens: 0 } : undefined) : value,
      ),
    );
  const play = (turn) =>
    turn.n === 0 ? ["read", { path: "team/pack.yaml" }] : (_response, stream) => stream(submit(turn), silent);
  const { site } = await flowSite(WORK, play, { api });
  expect((await site.command("run", "flow")).usage).toMatchObject([{ input: null, output: null }]);
});

describe("it never hangs", () => {
  const failing =
    (status, headers = {}, error = {}) =>
    (response) =>
      response.writeHead(status, headers).end(JSON.stringify({ error: { message: `No, ${KEY}.`, ...error } }));

  test.each([
    ["no answer", () => () => {}, "nothing came for 0.3 s"],
    [
      "a stream that stalls",
      () => (response) => response.writeHead(200, { "content-type": "text/event-stream" }).write("\n"),
      "nothing came",
    ],
    ["a wrong key", () => failing(401), "status 401: No, ***."],
    ["a redirect", () => failing(307, { location: "http://127.0.0.1:1/" }), "status 307"],
    ["a rate limit that outlasts the step", () => failing(429, { "retry-after": "86400" }), "status 429"],
    ["a model that never hands in", () => undefined, "3 times without handing the step in"],
    ["a model that never stops", () => ["read", { path: "team/pack.yaml" }], "200 turns"],
  ])("%s escalates", async (_what, play, reason) => {
    const silence = reason.startsWith("nothing") ? "300ms" : "1m";
    const { site } = await flowSite(WORK, play, { config: { timeouts: { silence } } });
    const result = await site.run("flow");
    expect([result.status, escalation(result)]).toEqual([3, expect.stringContaining(reason)]);
  });

  test.each([
    ["openai", { "retry-after": "2" }, {}],
    ["gemini", {}, { code: 429, status: "RESOURCE_EXHAUSTED", details: [{ retryDelay: "2s" }] }],
  ])("%s: a rate limit is waited out as asked", async (api, headers, error) => {
    const { site, turns } = await flowSite(
      WORK,
      (turn) => (turns.length === 1 ? failing(429, headers, error) : submit(turn)),
      { api },
    );
    expect(await site.command("run", "flow")).toMatchObject({ status: 0, usage: [{ input: 1 }] });
    expect(turns[1].at - turns[0].at).toBeGreaterThan(1900);
  });

  test.each([
    ["a command", { wait: { run: "sleep 7001 & sleep 7001", timeout: "1s" } }, "stopped after 1 s"],
    ["a role's shell", WORK, "did not finish in 2 s"],
  ])("%s that stalls is killed with its children", async (_what, steps, reason) => {
    const { site } = await flowSite(steps, () => ["shell", { command: "sleep 7001 & sleep 7001" }], {
      config: { timeouts: { step: "2s" } },
    });
    expect(escalation(await site.run("flow"))).toContain(reason);
    await expect.poll(() => isRunning("sleep\x007001"), SLOWLY).toBe(false);
  });

  test.each([
    ["Ctrl-C", (_site, child) => child.kill("SIGINT"), "in_execution"],
    ["a cancel", (site) => site.human.cancel(), "cancelled"],
  ])("%s ends the run and its processes", async (_what, end, state) => {
    const { site } = await flowSite(WORK, () => ["shell", { command: "sleep 7002" }]);
    const child = site.start("run", "flow");
    await expect.poll(() => isRunning("sleep\x007002"), SLOWLY).toBe(true);
    end(site, child);
    const { status, error, task } = await child.result;
    expect([status, error.code, task.state]).toEqual([1, "run-stopped", state]);
    await expect.poll(() => isRunning("sleep\x007002"), SLOWLY).toBe(false);
  });
});

describe("trust", () => {
  const STEPS = { ...WORK, test: { run: "true" } };

  test("run, serve and worker refuse until the user has trusted what is listed", async () => {
    const { site, turns } = await flowSite(STEPS);
    site.env.HOME = site.path("../other-home");
    const { status, items } = await site.command("trust");
    expect([status, items]).toEqual([
      1,
      [
        'Runs "true"',
        "Lets writer run any command",
        expect.stringMatching(/^Calls http.* with the key in VENDOR_KEY$/),
        "Runs its roles and checks with no sandbox",
      ],
    ]);
    for (const args of [["run", "flow"], ["serve"], ["worker", "--temporal", "127.0.0.1:1"]])
      expect(await site.command(...args)).toMatchObject({ status: 1, error: { code: "untrusted" } });
    site.env.CLAUDECODE = "1";
    expect((await site.command("trust", "--yes")).error.code).toBe("human-only");
    expect(turns).toEqual([]);

    site.env.CLAUDECODE = "";
    const before = site.tree();
    expect([site.cli("trust", "--yes").status, site.tree()]).toEqual([0, before]);
    expect((await site.command("run", "flow")).status).toBe(0);
    site.edit("team/roles/writer.md", "Write.", "Write well.").edit("rolepack.config.yaml", "openai-model", "newer");
    expect((await site.command("run", "flow")).status).toBe(0);
    expect(turns[1].raw).toContain("Write well.");
  });

  test.each([
    ["team/workflows/flow.yaml", '"true"', "whoami"],
    ["team/workflows/flow.yaml", '"true"', '"true"\n    env: { PATH: bin }'],
    ["rolepack.config.yaml", "/v1", "/v2"],
    ["rolepack.config.yaml", "VENDOR_KEY", "HOME"],
    ["rolepack.config.yaml", "pack:", "notify: whoami\npack:"],
  ])("a change in %s from %s to %s voids it", async (file, from, to) => {
    const { site } = await flowSite(STEPS);
    expect((await site.edit(file, from, to).build().command("run", "flow")).error.code).toBe("untrusted");
  });

  test("a host's own hooks are listed, and rolepack's are not", async () => {
    const hooks = { hooks: { Stop: [{ hooks: [{ type: "command", command: "make noise" }] }] } };
    const targets = ["claude-code", "codex", "opencode", "gemini-cli"];
    const routes = { lead: "codex", writer: "opencode", checker: "gemini-cli" };
    const site = new Site("minimal", { targets, routes }, { ".claude/settings.json": JSON.stringify(hooks) });
    await site.command("build");
    expect((await site.command("trust")).items.filter((line) => line.includes("a host"))).toEqual([
      'Lets a host use, from .claude/settings.json, command ["make noise"]',
    ]);
  });
});

test("a run goes on if git ignores a built file, and not if that file is gone", async () => {
  const { site } = await flowSite({ work: { role: "writer" } }, obliging, { files: { ".gitignore": ".mcp.json\n" } });
  site.commit();
  expect((await site.command("run", "flow")).status).toBe(0);
  site.remove(".rolepack/parts/shell.cjs");
  expect((await site.command("run", "flow")).error.code).toBe("run-unready");
});
