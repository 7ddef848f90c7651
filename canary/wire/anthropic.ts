import { type Line, textOf, type Wire } from "./wire.ts";

interface Body {
  tools?: { name: string; input_schema?: unknown; strict?: boolean }[];
  messages?: { role: string; content: string | { tool_use_id?: string; is_error?: boolean }[] }[];
}

export const anthropic: Wire<Body> = {
  path: /\/messages\b/,
  read: ({ messages = [], tools = [] }) => ({
    tools: tools.map(({ name, input_schema: schema, strict }) => ({ name, schema, strict })),
    lines: messages.map(({ role, content }): Line => {
      const blocks = typeof content === "string" ? [] : content;
      const results = blocks.flatMap((block) =>
        block.tool_use_id ? [[block.tool_use_id, { text: textOf(block), failed: block.is_error === true }]] : [],
      );
      return {
        by: role === "assistant" ? "model" : "user",
        text: textOf(content),
        results: Object.fromEntries(results),
      };
    }),
  }),
  respond(calls, model, stream, words) {
    const uses = calls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input }));
    const content = uses.length > 0 ? uses : [{ type: "text", text: words }];
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, usage };
    const ending = { stop_reason: uses.length > 0 ? "tool_use" : "end_turn" };
    if (!stream) return { ...message, content, ...ending };
    return [
      { type: "message_start", message: { ...message, content: [] } },
      ...content.flatMap((block, index) => [
        {
          type: "content_block_start",
          index,
          content_block: "input" in block ? { ...block, input: {} } : { ...block, text: "" },
        },
        {
          type: "content_block_delta",
          index,
          delta:
            "input" in block
              ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
              : { type: "text_delta", text: block.text },
        },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: ending, usage },
      { type: "message_stop" },
    ];
  },
};
