/** A model on loopback, in OpenAI's chat format, that hands every step in at once. */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

function replyTo(messages) {
  const step = /packet: \w+, step (\S+), for /.exec(JSON.stringify(messages))?.[1];
  if (!step || messages.at(-1).role === "tool") return [{ content: "Done." }, "stop"];
  const call = { name: "step_submit", arguments: JSON.stringify({ step, summary: `${step} is done.` }) };
  return [{ tool_calls: [{ index: 0, id: "call", type: "function", function: call }] }, "tool_calls"];
}

/** `config` is what a project's config needs for `run` to use it, and `env` what the command does. */
export async function startModel(home) {
  const server = createServer(async (request, response) => {
    const [delta, reason] = replyTo((await json(request)).messages);
    const usage = { prompt_tokens: 1000, completion_tokens: 20 };
    const chunk = { choices: [{ index: 0, delta, finish_reason: reason }], usage };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}/v1`;
  const provider = { api: "openai", baseUrl, model: "scripted", keyEnv: "MODEL_KEY" };
  return {
    config: `sandbox: "off"\nproviders: ${JSON.stringify({ main: provider })}\n`,
    env: { HOME: home, MODEL_KEY: "dummy-key" },
  };
}

/** A workflow with one step of `role` for each of its input's items. */
export function eachWorkflow(role) {
  const steps = { rounds: { each: "input.items", do: { role, brief: `Look at \${{ item }}.` } } };
  return JSON.stringify({ description: "One step for each item.", input: { items: { type: "array" } }, steps });
}

export const itemsInput = (count) =>
  JSON.stringify({ items: Array.from({ length: count }, (_each, n) => `part ${n}`) });
