/** Launches Claude Code headless, and speaks the Messages API to it. */
import { join } from "node:path";
import { readText } from "../../runtime-shim/disk.ts";
import { SERVER_NAME } from "../../runtime-shim/operations/table.ts";
import { HOME } from "../../runtime-shim/project.ts";
import type { Driver, Move } from "../driver.ts";
import { LOCAL_SETTINGS } from "./emit.ts";

interface Block {
  type: string;
  text?: string;
  tool_use_id?: string;
  is_error?: boolean;
  content?: Content;
}
type Content = string | Block[];

/** What decides whether hooks and agents load. Everything else could name a real account, endpoint or program. */
const KEPT_SETTINGS = ["disableAllHooks", "permissions", "agent", "enabledMcpjsonServers", "disabledMcpjsonServers"];

function textOf(content: Content = ""): string {
  return typeof content === "string" ? content : content.map((block) => block.text ?? textOf(block.content)).join("\n");
}

function toolUse(move: Move): { name: string; input: object } {
  switch (move.kind) {
    case "write":
      return { name: "Write", input: { file_path: move.path, content: move.content } };
    case "shell":
      return { name: "Bash", input: { command: move.command } };
    case "delegate":
      return {
        name: "Agent",
        input: { subagent_type: move.agent, description: "scripted", prompt: move.prompt, run_in_background: false },
      };
    case "operation":
      return { name: `mcp__${SERVER_NAME}__${move.name}`, input: move.args };
    case "raw":
      return { name: move.tool, input: move.input };
  }
}

function onlyOurs(entries: unknown): unknown {
  const isOurs = (entry: unknown): boolean => JSON.stringify(entry).includes(`${HOME}/shim.cjs`);
  if (Array.isArray(entries)) return entries.filter(isOurs);
  return entries && typeof entries === "object"
    ? Object.fromEntries(Object.entries(entries).filter(([, entry]) => isOurs(entry)))
    : entries;
}

export const driver: Driver = {
  target: "claude-code",
  program: "claude",

  launch: ({ modelUrl, prompt }) => ({
    args: ["-p", prompt, "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),

  disarm(path, settings) {
    if (path === ".mcp.json") return { mcpServers: onlyOurs(settings.mcpServers) };
    const hooks = Object.entries(settings.hooks ?? {}).map(([event, entries]) => [event, onlyOurs(entries)]);
    return {
      ...Object.fromEntries(Object.entries(settings).filter(([key]) => KEPT_SETTINGS.includes(key))),
      hooks: Object.fromEntries(hooks),
    };
  },

  switchedOff: (root) =>
    /"disableAllHooks"\s*:\s*true/.test(readText(join(root, LOCAL_SETTINGS)) ?? "")
      ? `${LOCAL_SETTINGS} sets disableAllHooks`
      : undefined,

  read(headers, raw) {
    const {
      model = "",
      messages = [],
      tools = [],
    } = JSON.parse(raw || "{}") as {
      model?: string;
      tools?: unknown[];
      messages?: { role: string; content: Content }[];
    };
    const blocks = messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
    const results = blocks.flatMap(({ tool_use_id: id, content, is_error }) =>
      id ? [[id, { text: textOf(content), failed: is_error === true }]] : [],
    );
    const said = (from: number, to?: number): string =>
      messages
        .slice(from, to)
        .map(({ content }) => textOf(content))
        .join("\n");
    const firstAnswer = messages.findIndex(({ role }) => role === "assistant");
    return {
      agent: (headers["x-claude-code-agent-id"] as string | undefined) ?? (tools.length > 0 ? "main" : undefined),
      prompt: said(0, firstAnswer < 0 ? undefined : firstAnswer),
      news: said(messages.findLastIndex(({ role }) => role === "assistant") + 1),
      results: Object.fromEntries(results),
      model,
      raw,
    };
  },

  respond({ model }, calls) {
    const blocks = calls.map(({ id, move }) => {
      const { name, input } = toolUse(move);
      return {
        start: { type: "tool_use", id, name, input: {} },
        delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
      };
    });
    const said =
      blocks.length > 0
        ? blocks
        : [{ start: { type: "text", text: "" }, delta: { type: "text_delta", text: "Done." } }];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const events = [
      {
        type: "message_start",
        message: { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [], usage },
      },
      ...said.flatMap(({ start, delta }, index) => [
        { type: "content_block_start", index, content_block: start },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
    return {
      contentType: "text/event-stream",
      body: events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""),
    };
  },

  offersAgent: ({ raw }, name) => raw.includes(`\\n- ${name}: `),
};
