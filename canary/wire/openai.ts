import { type Declared, type Line, textOf, type Wire } from "./wire.ts";

interface Tool {
  name?: string;
  type?: string;
  parameters?: unknown;
  strict?: boolean;
  function?: Tool;
  custom?: Tool;
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  content?: unknown;
  output?: unknown;
  call_id?: string;
  tool_call_id?: string;
  tools?: Tool[];
}

function declared(tool: Tool): Declared[] {
  const { name = tool.type ?? "", parameters: schema, strict } = tool.function ?? tool.custom ?? tool;
  return tool.tools?.flatMap(declared) ?? [{ name, schema, strict }];
}

function lineOf({ type = "", role, content, output, call_id, tool_call_id }: Item): Line {
  const text = textOf(content ?? output);
  const answers = type.endsWith("_output") ? call_id : tool_call_id;
  if (answers) return { by: "user", text, results: { [answers]: { text, failed: false } } };
  if (role === "assistant" || type.endsWith("_call")) return { by: "model", text };
  return { by: role === "system" ? "system" : "user", text };
}

export const chatCompletions: Wire<{ messages?: Item[]; tools?: Tool[] }> = {
  path: /\/chat\/completions\b/,
  read: ({ messages = [], tools = [] }) => ({ lines: messages.map(lineOf), tools: tools.flatMap(declared) }),
  respond(calls, model, stream, words) {
    const uses = calls.map(({ id, name, input }, index) =>
      typeof input === "string"
        ? { index, id, type: "custom", custom: { name, input } }
        : { index, id, type: "function", function: { name, arguments: JSON.stringify(input) } },
    );
    const message = { role: "assistant", ...(uses.length > 0 ? { tool_calls: uses } : { content: words }) };
    const ending = { index: 0, finish_reason: uses.length > 0 ? "tool_calls" : "stop" };
    const head = { id: crypto.randomUUID(), created: 1, model };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    if (!stream) return { ...head, object: "chat.completion", choices: [{ ...ending, message }], usage };
    const chunk = { ...head, object: "chat.completion.chunk" };
    return [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ ...ending, delta: {} }], usage },
    ];
  },
};

export const responses: Wire<{ input?: Item[]; tools?: Tool[] }> = {
  path: /\/responses\b/,
  read: ({ input = [], tools = [] }) => ({
    lines: input.map(lineOf),
    tools: [...tools, ...input.flatMap((item) => item.tools ?? [])].flatMap(declared),
  }),
  respond(calls, model, stream, words) {
    const uses = calls.map(({ id, name, namespace, input }) =>
      typeof input === "string"
        ? { type: "custom_tool_call", call_id: id, name, input }
        : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) },
    );
    const output =
      uses.length > 0
        ? uses
        : [{ type: "message", role: "assistant", content: [{ type: "output_text", text: words }] }];
    const response = { id: crypto.randomUUID(), model, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } };
    if (!stream) return { ...response, object: "response", status: "completed", output };
    return [
      { type: "response.created", response },
      ...output.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response },
    ];
  },
};
