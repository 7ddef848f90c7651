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
