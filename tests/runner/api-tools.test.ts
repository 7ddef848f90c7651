/** The web and MCP servers, as a role on a model API reaches them. */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { describe, expect, onTestFinished, test } from "vitest";
import { isMetadataAddress } from "../../runner/steps/web.ts";
import { bench, READ } from "../support/model-api.ts";
import { role } from "../support/team.ts";
import { KEY, submit } from "../support/unattended.ts";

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
