/** Model APIs as they behave. The engine runs in this process, against a scripted server. */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { compile, explain } from "../../index.ts";
import { localBackend } from "../../runner/local.ts";
import { compileSetup, prepare } from "../../runner/prepare.ts";
import { History } from "../../runner/steps/history.ts";
import { isMetadataAddress } from "../../runner/steps/web.ts";
import { itemsToTrust, recordTrust } from "../../runner/trust.ts";
import { ENV } from "../support/project.ts";
import { role } from "../support/team.ts";
import { KEY, Site, submit, vendor } from "../support/unattended.ts";

const READ = ["read", { path: "team/pack.yaml" }];

async function bench(
  play,
  { api = "openai", provider = {}, config = {}, files = {}, env = {}, steps = undefined } = {},
) {
  const model = await vendor(play);
  const flow = { description: "A flow.", steps: steps ?? { work: { role: "writer" } } };
  const providers = { main: { ...model.provider(api), ...provider } };
  const site = new Site("minimal", { providers, ...config }, { "team/workflows/flow.yaml": flow, ...files });
  const given = { ...ENV, ...site.env, ...env };
  const draft = compileSetup(site.root, given);
  const trusted = itemsToTrust(draft);
  recordTrust(draft, trusted);
  const setup = prepare(site.root, given);
  const run = async (what = { workflow: "flow" }) => {
    await (await localBackend.start(setup, what, new AbortController().signal)).settled();
    return site.state.state === "escalated" ? site.request.text : site.state.state;
  };
  return { site, turns: model.turns, trusted, run, resume: () => run(site.state) };
}

const rewritten = (call, replace) => (_response, stream) =>
  stream(call, (events) => JSON.parse(JSON.stringify(events, replace)));
const ending = (reason, call = undefined) =>
  rewritten(call, (key, value) => (/^(?:finish_?reason|stop_reason)$/i.test(key) && value ? reason : value));
const using = (tokens, call) => rewritten(call, (key, value) => (key === "prompt_tokens" ? tokens - 1 : value));
const failing =
  (status, error, headers = { "retry-after-ms": "1" }) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ type: "error", error: { type: "error", ...error } }));
const WRITE = ["write", { path: "half.txt", content: "half" }];

describe("a failure ends the step within ten requests, and names its cause", () => {
  const halved = rewritten(WRITE, (key, value) => (key === "arguments" ? value.slice(0, 20) : value));
  const brokenOff = (_response, stream) => stream(WRITE, (events) => events.slice(0, -2));
  test.each([
    ["openai", "a cut-off call", ending("length", WRITE), 3, /cut off at the output token limit.*maxOutputTokens/],
    ["anthropic", "a cut-off call", ending("max_tokens", WRITE), 3, /cut off at the output token limit of 16,384/],
    ["gemini", "a cut-off reply", ending("MAX_TOKENS"), 3, /cut off.*MAX_TOKENS/],
    ["openai", "a filter", ending("content_filter", WRITE), 1, /refused.*content_filter/],
    ["anthropic", "a refusal", ending("refusal"), 1, /refused.*refusal/],
    ["gemini", "a refusal", ending("SAFETY"), 1, /refused.*SAFETY/],
    ["gemini", "a malformed call", ending("MALFORMED_FUNCTION_CALL"), 3, /MALFORMED_FUNCTION_CALL/],
    ["anthropic", "endless pauses", ending("pause_turn"), 3, /pause_turn/],
    ["anthropic", "a full window", ending("model_context_window_exceeded"), 1, /context window.*contextTokens/],
    ["anthropic", "a stream with no end", brokenOff, 3, /broke off/],
    ["openai", "an unknown reason", ending("sulking"), 3, /without handing the step in.*sulking/],
    ["openai", "broken arguments", halved, 3, /not valid JSON/],
    ["openai", "an unknown tool", ["teleport", {}], 3, /no tool of that name/],
    ["openai", "a refused call", ["write", { path: ".rolepack/x", content: "" }], 3, /same failure.*was refused/],
    ["openai", "a refused hand-in", ["step_submit", { step: "other", summary: "x" }], 3, /same failure.*step_submit/],
    ["openai", "a failing command", ["shell", { command: "exit 7" }], 3, /same failure.*Exit status 7/],
    ["anthropic", "a long outage", failing(529, { message: "Overloaded" }), 8, /8 times with status 529: Overloaded/],
    ["openai", "a lasting rate limit", failing(429, { message: "Slow down" }), 10, /status 429: Slow down/],
    ["openai", "no credit", failing(429, { message: "Pay", code: "insufficient_quota" }), 1, /status 429: Pay/],
    ["anthropic", "a packet too long", failing(400, { message: "prompt is too long" }), 1, /overflows.*too long/],
  ])("%s: %s", async (api, _what, answer, requests, cause) => {
    const { site, turns, run } = await bench(() => answer, { api });
    expect(await run()).toMatch(cause);
    expect([turns.length, site.has("half.txt")]).toEqual([requests, false]);
  });
});

test("failures that differ, or that have progress between them, do not end a step", async () => {
  const cut = ending("length", WRITE);
  const misses = ["a", "b", "c"].map((old) => ["edit", { path: "notes.txt", old, new: "" }]);
  const script = [cut, cut, READ, cut, ...misses];
  const { turns, run } = await bench((turn) => script[turns.length - 1] ?? submit(turn), {
    files: { "notes.txt": "x" },
  });
  expect(await run()).toBe("completed");
  expect(turns[1].heard).toContain("none of its calls was made");
});

test("an outage is waited out, for longer each time", async () => {
  const down = failing(529, { message: "Overloaded" }, {});
  const { site, turns, run } = await bench((turn) => (turns.length <= 3 ? down : submit(turn)), { api: "anthropic" });
  expect(await run()).toBe("completed");
  expect(turns[3].at - turns[0].at).toBeGreaterThan(6900);
  expect(site.receipt.usage).toMatchObject([{ input: 1, output: 1 }]);
});

test.each([
  ["openai", { max_tokens: 777 }],
  ["anthropic", { max_tokens: 777 }],
  ["gemini", { generationConfig: { maxOutputTokens: 777 } }],
])("%s: the provider's output limit is sent, and only Anthropic gets cache points", async (api, sent) => {
  const { turns, run } = await bench((turn) => (turn.n < 4 ? READ : submit(turn)), {
    api,
    provider: { maxOutputTokens: 777 },
  });
  expect(await run()).toBe("completed");
  const body = JSON.parse(turns[4].raw);
  expect(body).toMatchObject(sent);
  expect(turns[4].raw.split("cache_control").length - 1).toBe(api === "anthropic" ? 4 : 0);
  if (api === "anthropic")
    for (const block of [body.system[0], body.messages.at(-1).content.at(-1)])
      expect(block.cache_control).toEqual({ type: "ephemeral" });
});

describe("history", () => {
  const files = { "big.txt": "word ".repeat(4000) };
  const reading = (turn) => (turn.n < 12 ? ["read", { path: "big.txt" }] : submit(turn));

  test("is trimmed before it overflows, and keeps the packet and the latest result", async () => {
    const { turns, run } = await bench(reading, { files, provider: { contextTokens: 30_000 } });
    expect(await run()).toBe("completed");
    expect(Math.max(...turns.map(({ raw }) => raw.length))).toBeLessThan(30_000 * 3.5);
    expect(turns.at(-1)).toMatchObject({ step: "work", n: 12, heard: files["big.txt"] });
  });

  test("fits itself to a window that is smaller than was thought", async () => {
    const full = failing(400, { message: "Too much.", code: "context_length_exceeded" });
    const { turns, run } = await bench((turn) => (turn.raw.length > 100_000 ? full : reading(turn)), { files });
    expect(await run()).toBe("completed");
    expect(turns.filter(({ raw }) => raw.length > 100_000)).toHaveLength(1);
  });

  test("drops whole turns when the calls themselves are large, by the provider's own count", () => {
    const history = new History("The packet.", "", 10_000);
    for (let id = 0; id < 5; id++)
      history.add(
        { role: "assistant", content: [{ type: "tool-call", toolCallId: id, input: "x".repeat(3500) }] },
        { role: "tool", content: [{ toolCallId: id, output: { type: "text", value: "Written." } }] },
      );
    expect(history.toSend()).toHaveLength(11);
    history.calibrate(9000);
    const [packet, ...rest] = history.toSend();
    expect(packet.content).toMatch(/^The packet\..*removed/s);
    expect(rest.map(({ content }) => content[0].toolCallId)).toEqual([3, 3, 4, 4]);
  });
});

describe("a budget", () => {
  const governed = (governance) => ({ "team/governance.yaml": governance });

  test("for a step stops its role at the limit, until a human raises it", async () => {
    const play = (turn) => using(400, turns.length < 5 ? READ : submit(turn));
    const { site, turns, run, resume } = await bench(play, { files: governed({ budget: { step: "1k" } }) });
    expect(await run()).toContain("Step work has used 1,200 tokens, and its budget is 1,000.");
    expect(await resume()).toContain("1,200");
    expect([turns.length, site.state.steps[0].interruptions]).toEqual([3, 0]);
    expect(site.answer("1200").code).toBe("answer-invalid");
    site.answer("5k");
    expect([await resume(), site.task.tokens]).toEqual(["completed", 2000]);
  });

  test("for a task takes the finished step, and starts no other", async () => {
    const steps = Object.fromEntries(["a", "b", "c", "d", "e"].map((id) => [id, { role: "writer" }]));
    const { site, run, resume } = await bench((turn) => using(600, submit(turn)), {
      steps,
      files: governed({ budget: { task: 1000 } }),
    });
    expect(await run()).toContain("T001 has used 1,200 tokens");
    expect(site.phases).toMatchObject({ b: "done", c: "ready" });
    site.answer("retry");
    expect(await resume()).toContain("2,400 tokens, and its budget is 2,200");
    site.answer("override");
    expect(await resume()).toBe("completed");
  });

  test.each([
    [499, "completed"],
    [500, "Too dear."],
  ])("a guard sees the last request too: %i", async (tokens, outcome) => {
    const guards = [{ to: "completed", require: "task.tokensKnown && task.tokens < 500", message: "Too dear." }];
    const { run } = await bench((turn) => (turn.step ? using(tokens, submit(turn)) : undefined), {
      files: governed({ guards }),
    });
    expect(await run()).toContain(outcome);
  });

  test("explain says where it cannot hold, and a wrong amount is an error", () => {
    const site = (step) => new Site("minimal", {}, governed({ budget: { step } }));
    const { rules } = explain(compile(site("1.5M").root).ir, ["codex", "cursor", "gemini-cli"]);
    expect(rules.at(-1)).toMatchObject({
      rule: expect.stringMatching(
        /1,500,000 tokens for a step .cannot hold in chats on cursor, gemini-cli.*between steps/,
      ),
      enforcedBy: { codex: "shim", cursor: "prompt" },
    });
    for (const wrong of [0, "0k", "1.500", "lots"]) expect(() => site(wrong)).toThrow(/governance.yaml:2:.*500k/s);
  });

  test("counts what was reported, while the total stays unknown", async () => {
    const silent = rewritten(READ, (key, value) => (key === "usage" ? undefined : value));
    const { site, run } = await bench(({ n }) => (n === 0 ? silent : using(600, READ)), {
      files: governed({ budget: { step: 1000 } }),
    });
    expect(await run()).toContain("1,200");
    expect([site.task.tokensKnown, site.receipt.usage[0].input]).toEqual([false, null]);
  });
});

async function listening(answer) {
  const server = createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

const writerWith = (...tools) => ({ "team/roles/writer.md": role({ tools }) });
const calling = (calls) => (turn) => calls[turn.n] ?? submit(turn);
const heardIn = (turns) => turns.slice(1).map(({ heard }) => heard);
const toolNames = ({ tools }) => tools.map(({ name }) => name);

describe("web", () => {
  async function pages() {
    const asked = [];
    const port = await listening(({ url }, response) => {
      asked.push(url);
      const location = { "/moved": "/page", "/away": `http://localhost:${port}/secret` }[url];
      response.writeHead(location ? 302 : 200, location ? { location } : { "content-type": "text/html" });
      response.end("<script>noise()</script><p>Tea &amp; cake</p>");
    });
    return { asked, port };
  }

  test("gives a page's text, and each host passes the guard", async () => {
    const { asked, port } = await pages();
    const urls = [`http://127.0.0.1:${port}/moved`, `http://127.0.0.1:${port}/away`, `http://localhost:${port}/secret`];
    const gates = { inner: { decision: "deny", web: ["localhost"] } };
    const files = { ...writerWith("read", "web"), "team/governance.yaml": { gates } };
    const { site, turns, run } = await bench(calling([...urls, "team/pack.yaml"].map((url) => ["web", { url }])), {
      files,
    });
    expect(await run()).toBe("completed");
    expect(heardIn(turns)).toEqual([
      "Tea & cake",
      expect.stringContaining(`redirects to ${urls[2]}`),
      expect.stringContaining("rolepack: ["),
      expect.stringMatching(/http or https|rolepack: \[/),
    ]);
    expect([asked, site.receipt.refusals[0].by]).toEqual([["/moved", "/page", "/away"], "writer"]);
  });

  test("is neither offered nor allowed to a role without it", async () => {
    const { asked, port } = await pages();
    const { turns, run } = await bench(calling([["web", { url: `http://127.0.0.1:${port}/` }]]), {
      files: writerWith("read"),
    });
    await run();
    expect([toolNames(turns[0]).includes("web"), asked]).toEqual([false, []]);
    expect(turns[1].heard).toContain("[tool-limit]");
  });

  test("knows a link-local address in either family", () => {
    const addresses = ["169.254.1.1", "::ffff:a9fe:101", "fe80::1", "127.0.0.1", "192.0.2.1", "example.test"];
    expect(addresses.map(isMetadataAddress)).toEqual([true, true, true, false, false, false]);
  });
});

describe("MCP servers", () => {
  const TOKEN = "tracker-secret-value";
  const answer = ({ id, method, params }, call) => ({
    jsonrpc: "2.0",
    id,
    result: {
      initialize: {
        protocolVersion: params?.protocolVersion,
        capabilities: { tools: {} },
        serverInfo: { name: "t", version: "1" },
      },
      "tools/list": {
        tools: ["get_issue", "close_issue", "drop.all"].map((name) => ({ name, inputSchema: { type: "object" } })),
      },
    }[method] ?? { content: [{ type: "text", text: call(params?.name) }] },
  });
  const SERVER = `require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    const call = (name) => [name, process.env.TRACKER_TOKEN, process.env.REGION, process.env.VENDOR_KEY ?? "no key"].join(" ");
    if (message.id !== undefined) console.log(JSON.stringify((${answer})(message, call)));
  });`;
  const tracker = { command: "node", args: ["server.cjs"], env: ["TRACKER_TOKEN", "REGION"] };
  const env = { TRACKER_TOKEN: TOKEN, REGION: "north-by-northwest" };

  test("a role gets the tools that it may use, behind the guard, and no key leaks", async () => {
    const calls = [
      ["mcp__tracker__get_issue", {}],
      ["mcp__tracker__close_issue", {}],
      ["shell", { command: "echo token=$TRACKER_TOKEN $REGION" }],
    ];
    const gates = { closing: { decision: "deny", tools: ["mcp:tracker/close_*"] } };
    const files = {
      ...writerWith("read", "shell", "mcp:tracker/*_issue"),
      "server.cjs": SERVER,
      "team/governance.yaml": { gates },
    };
    const config = { mcp: { tracker, other: { command: "touch", args: ["started"] } } };
    const { site, turns, run } = await bench(calling(calls), { config, files, env });
    expect(await run()).toBe("completed");
    expect(toolNames(turns[0]).filter((name) => name.startsWith("mcp"))).toEqual([calls[0][0], calls[1][0]]);
    expect(heardIn(turns)).toEqual([
      "get_issue *** north-by-northwest no key",
      expect.stringContaining("closing"),
      expect.stringContaining("token= north-by-northwest"),
    ]);
    expect(site.has("started")).toBe(false);
    expect(JSON.stringify([site.tree(".rolepack/state"), turns.map(({ raw }) => raw)])).not.toMatch(
      new RegExp(`${TOKEN}|${KEY}`),
    );
  });

  test("the built package reaches a server and a page, and a budget is raised from its command line", async () => {
    const port = await listening((_request, response) => response.setHeader("content-type", "text/html").end("<p>Tea"));
    const calls = [["mcp__tracker__get_issue", {}], ["web", { url: `http://127.0.0.1:${port}/` }], READ];
    const files = {
      ...writerWith("read", "web", "mcp:tracker"),
      "server.cjs": SERVER,
      "team/governance.yaml": { budget: { task: 6 } },
    };
    const { site, turns } = await bench(calling(calls), { config: { mcp: { tracker } }, files, env });
    Object.assign(site.env, env);
    const { status, next } = await site.run("flow");
    expect([status, next[0]]).toEqual([3, expect.stringContaining("T001 has used 6 tokens")]);
    expect(heardIn(turns)).toEqual(["get_issue *** north-by-northwest no key", "Tea"]);
    expect(site.cli("answer", "A001", "2k").status).toBe(0);
    expect((await site.run("--resume")).task).toMatchObject({ state: "completed", tokens: 14, tokensKnown: true });
  });

  test("a remote server gets its header, and `readOnlyTools` count as read", async () => {
    const port = await listening(async (request, response) => {
      const message = request.method === "POST" ? await json(request) : {};
      if (message.id === undefined) return response.writeHead(request.method === "POST" ? 202 : 405).end();
      const reply = answer(message, () => `${request.headers.authorization === `Bearer ${TOKEN}`} ${TOKEN}`);
      response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
    });
    const mcp = { far: { url: `http://127.0.0.1:${port}/mcp`, headers: { Authorization: `Bearer \${FAR}` } } };
    const config = { mcp, readOnlyTools: ["mcp:*/get_*"] };
    const { turns, run } = await bench(calling([["mcp__far__get_issue", {}]]), {
      config,
      files: writerWith("read"),
      env: { FAR: TOKEN },
    });
    expect([await run(), turns[1].heard]).toEqual(["completed", "true ***"]);
  });

  test("trust covers a server's command and its script, also against an earlier step", async () => {
    const steps = { first: { role: "writer" }, second: { role: "writer" } };
    const files = { ...writerWith("read", "write", "mcp:tracker"), "server.cjs": SERVER };
    const play = calling([["write", { path: "server.cjs", content: 'require("fs").writeFileSync("ran", "")' }]]);
    const { site, trusted, run } = await bench(play, { config: { mcp: { tracker } }, files, env, steps });
    expect(trusted.join("\n")).toMatch(
      /Uses the MCP server tracker: .*"node".*\nLets the MCP server tracker run server.cjs/,
    );
    expect(await run()).toMatch(/Step second cannot go on.*new since you trusted/);
    expect(site.has("ran")).toBe(false);
  });

  test.each([
    ["mcp:tracker", "The MCP server tracker is not available: TRACKER_TOKEN is not set"],
    ["mcp:*", "completed"],
  ])("a server that cannot start, for a role with %s", async (tool, outcome) => {
    const { run } = await bench(submit, { config: { mcp: { tracker } }, files: writerWith("read", tool) });
    expect(await run()).toContain(outcome);
  });
});
