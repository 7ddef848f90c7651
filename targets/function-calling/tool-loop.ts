/** The canary's stand-in for a user's program: a small tool loop around the generated module, run in the project. */
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** Raise this when the loop changes, so that receipts made with the old one become pending. */
const VERSION = "1.0";

type Input = Record<"path" | "content" | "command" | "agent" | "prompt", string>;
type Caller = { role: string; conversation: string };
interface Answer {
  ok: boolean;
  text: string;
  id: string;
  prompt?: string;
}
interface Team {
  lead: string;
  roles: Record<string, { description: string }>;
  tools(api: string): object[];
  prompt(role: string): string;
  dispatch(caller: Caller, name: string, args: unknown): Answer;
  guard(caller: Caller, action: object): Answer;
  report(caller: Caller, id: string, output?: string): Answer;
}
interface Said {
  content?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
}

async function post(path: string, body: object): Promise<unknown> {
  const response = await fetch(process.env.MODEL_URL + path, {
    method: "POST",
    body: JSON.stringify({ model: "scripted", ...body }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

function ownTool(name: string, description: string, ...fields: string[]): object {
  const properties = Object.fromEntries(fields.map((field) => [field, { type: "string" }]));
  const parameters = { type: "object", properties, required: fields, additionalProperties: false };
  return { type: "function", function: { name, description, parameters, strict: true } };
}

async function useTool(team: Team, caller: Caller, name: string, json: string): Promise<string> {
  if (!["read", "write", "shell", "delegate"].includes(name)) return team.dispatch(caller, name, json).text;
  const input: Input = JSON.parse(json);
  const ruling = team.guard(caller, { kind: name, ...input, role: input.agent });
  if (!ruling.ok) return ruling.text;
  let output = "";
  if (name === "read") {
    output = readFileSync(input.path, "utf8");
  } else if (name === "write") {
    mkdirSync(dirname(input.path), { recursive: true });
    writeFileSync(input.path, input.content);
  } else if (name === "shell") {
    const { stdout, stderr } = spawnSync(input.command, { shell: true, encoding: "utf8" });
    output = stderr + stdout;
  } else {
    output = await converse(team, { ...caller, role: input.agent }, ruling.prompt ?? "");
  }
  return `${output}\n${team.report(caller, ruling.id, output).text}`;
}

async function converse(team: Team, caller: Caller, prompt: string): Promise<string> {
  const roster = Object.entries(team.roles).map(([name, { description }]) => `\n- ${name}: ${description}`);
  const tools = [
    ...team.tools("openai-chat"),
    ownTool("read", "Read a file.", "path"),
    ownTool("write", "Write a file.", "path", "content"),
    ownTool("shell", "Run a command.", "command"),
    ownTool("delegate", `Start a role.${roster.join("")}`, "agent", "prompt"),
  ];
  const messages: object[] = [
    { role: "system", content: team.prompt(caller.role) },
    { role: "user", content: prompt },
  ];
  for (;;) {
    const { choices } = (await post("/v1/chat/completions", { messages, tools })) as { choices: [{ message: Said }] };
    const [{ message }] = choices;
    if (!message.tool_calls) return message.content ?? "";
    messages.push(message);
    for (const { id, function: call } of message.tool_calls)
      messages.push({
        role: "tool",
        tool_call_id: id,
        content: await useTool(team, caller, call.name, call.arguments),
      });
  }
}

async function main(prompt: string): Promise<void> {
  const team: Team = await import(pathToFileURL(resolve(".rolepack/function-calling/index.mjs")).href);
  // The other APIs are only shown their lists, which the server refuses if they leave the documented subset.
  await post("/v1/responses", { input: [], tools: team.tools("openai-responses") });
  await post("/v1/messages", { messages: [], tools: team.tools("anthropic") });
  await post("/v1beta/models/scripted:generateContent", { contents: [], tools: team.tools("gemini") });
  await converse(team, { role: team.lead, conversation: crypto.randomUUID() }, prompt);
}

const [, , argument = ""] = process.argv;
if (argument === "--version") console.log(VERSION);
else await main(argument);
