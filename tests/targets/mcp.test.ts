import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { OPERATION_NAMES } from "../../runtime-shim/operations/table.ts";
import { claudeHook } from "../support/hooks.ts";
import { ENV, Project } from "../support/project.ts";

test("the server acts only on a hook's ticket, once, and as the agent that the hook saw", async () => {
  const project = new Project("ship", { "apps/api/index.js": "" }).build();
  const { command, args } = JSON.parse(project.read(".mcp.json")).mcpServers.rolepack;
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: ENV, cwd: project.path("apps/api") }));
  onTestFinished(() => client.close());
  const create = async (input) => (await client.callTool({ name: "task_create", arguments: input })).content[0].text;
  const announce = (input, caller = {}) =>
    claudeHook(project, "PreToolUse.main-bash", {
      tool_name: "mcp__rolepack__task_create",
      tool_input: input,
      ...caller,
    });

  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(OPERATION_NAMES);
  expect(tools.length).toBeLessThanOrEqual(20);
  expect(await create({ title: "a" })).toMatch(/\[hooks-off\].*subfolder/);

  announce({ title: "a" }, { agent_id: "a1", agent_type: "builder" });
  expect(await create({ title: "a" })).toContain("[lead-only]");

  expect(announce({ title: "a" }).output.hookSpecificOutput.permissionDecision).toBe("allow");
  expect(await create({ title: "other" })).toContain("[hooks-off]");
  expect(await create({ title: "a" })).toContain("T001");
  expect(await create({ title: "a" })).toContain("[hooks-off]");
});

test("the protocol's own client is served with no handshake too", async () => {
  const project = new Project("ship").build();
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  const server = { command: "node", args: [".rolepack/shim.cjs", "mcp"], env: ENV, cwd: project.root };
  await client.connect(new StdioClientTransport(server));
  onTestFinished(() => client.close());
  expect(client.getServerVersion().name).toBe("rolepack");
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("task_status");
  expect((await client.callTool({ name: "task_status" })).content[0].text).toContain("[hooks-off]");
});

test("each request is answered, however wrong it is, and the server goes on", () => {
  const project = new Project("ship").build();
  const messages = [
    { id: 1, method: "initialize", params: { protocolVersion: "2024-11-05" } },
    { id: 2, method: "initialize", params: { protocolVersion: "1999-01-01" } },
    { method: "notifications/initialized" },
    { id: 3, method: "prompts/list" },
    { id: 4, method: "tools/call", params: { name: "task_status", arguments: [] } },
    { id: 5, method: "tools/list", params: { _meta: { "io.modelcontextprotocol/protocolVersion": "2099-01-01" } } },
    { id: 6, method: "ping", params: { text: "a\u2028b" } },
  ];
  const lines = ["{", "", "7", "[null]", ...messages.map((message) => JSON.stringify({ jsonrpc: "2.0", ...message }))];
  const options = { cwd: project.root, env: ENV, input: `${lines.join("\r\n")}\n`, encoding: "utf8" };
  const answers = execFileSync("node", [".rolepack/shim.cjs", "mcp"], options).trim().split("\n").map(JSON.parse);
  const gist = ({ id, result, error }) => [id, error?.code ?? result.protocolVersion ?? result];
  expect(Object.fromEntries(answers.filter(({ id }) => id).map(gist))).toEqual({
    1: "2024-11-05",
    2: "2025-11-25",
    3: -32601,
    4: -32602,
    5: -32022,
    6: {},
  });
});
