import { execFileSync } from "node:child_process";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { ScriptedModel } from "../../canary/model.ts";
import { driver } from "../../targets/function-calling/driver.ts";
import { builtProject, Project, REPO } from "../support/project.ts";

const FOLDER = ".rolepack/function-calling";
const load = (project) => import(project.path(`${FOLDER}/index.mjs`));

/** Each runs a tool loop through an official SDK until the model ends its turn. */
const LOOPS = {
  async "openai-chat"(url, tools, use) {
    const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "dummy", maxRetries: 0 });
    for (const messages = [{ role: "user", content: "go" }]; ; ) {
      const [{ message }] = (await client.chat.completions.parse({ model: "m", messages, tools })).choices;
      if (!message.tool_calls?.length) return;
      messages.push(
        message,
        ...message.tool_calls.map(({ id, function: call }) => ({
          role: "tool",
          tool_call_id: id,
          content: use(call.name, call.arguments),
        })),
      );
    }
  },
  async "openai-responses"(url, tools, use) {
    const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: "dummy", maxRetries: 0 });
    for (const input = [{ role: "user", content: "go" }]; ; ) {
      const calls = (await client.responses.create({ model: "m", input, tools })).output.filter(
        ({ type }) => type === "function_call",
      );
      if (calls.length === 0) return;
      input.push(
        ...calls,
        ...calls.map((call) => ({
          type: "function_call_output",
          call_id: call.call_id,
          output: use(call.name, call.arguments),
        })),
      );
    }
  },
  async anthropic(url, tools, use) {
    const client = new Anthropic({ baseURL: url, apiKey: "dummy", authToken: null, maxRetries: 0 });
    for (const messages = [{ role: "user", content: "go" }]; ; ) {
      const { content, stop_reason } = await client.messages.create({ model: "m", max_tokens: 100, messages, tools });
      if (stop_reason !== "tool_use") return;
      const results = content.map(({ id, name, input }) => ({
        type: "tool_result",
        tool_use_id: id,
        content: use(name, input),
      }));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  },
  async gemini(url, tools, use) {
    const chat = new GoogleGenAI({ apiKey: "dummy", vertexai: false, httpOptions: { baseUrl: url } }).chats.create({
      model: "m",
      config: { tools },
    });
    for (let message = "go"; ; ) {
      const { functionCalls } = await chat.sendMessage({ message });
      if (!functionCalls) return;
      message = functionCalls.map(({ id, name, args }) => ({
        functionResponse: { id, name, response: { output: use(name, args) } },
      }));
    }
  },
};

test.each(Object.entries(LOOPS))(
  "the %s list goes through the official SDK, and its calls are dispatched",
  async (api, loop) => {
    const team = await load(builtProject("ship"));
    const model = new ScriptedModel(driver);
    onTestFinished(() => model.close());
    const heard = [];
    model.lead(function* () {
      heard.push(
        (yield { kind: "operation", name: "task_create", args: { title: "", workflow: "ship", input: '{"goal":"x"}' } })
          .text,
      );
      const blanks = { task: "", output: "", verdict: "none", blocked: "" };
      heard.push(
        (yield { kind: "operation", name: "step_submit", args: { ...blanks, step: "plan", summary: "Skipped." } }).text,
      );
    });
    await loop(await model.listen(), team.tools(api), (name, args) => team.dispatch(team.lead, name, args).text);
    expect(heard).toEqual([
      expect.stringContaining("Start the agent planner"),
      expect.stringContaining("[not-step-owner]"),
    ]);
  },
);

test.each([
  ["anthropic", '"type": "integer",', '"type": "integer", "minimum": 1,'],
  ["openai-responses", '"additionalProperties": false', '"additionalProperties": true'],
  ["openai-chat", '"title",\n', ""],
  ["gemini", '"type": "string",', '"type": "string", "not": {},'],
])("a %s schema outside the documented subset fails the receipt", async (api, from, to) => {
  const project = builtProject("ship").edit(`${FOLDER}/${api}.json`, from, to);
  expect((await project.command("verify", "--target", "function-calling")).targets).toMatchObject([
    { status: "failed" },
  ]);
});

test("the module never throws, and refuses what it cannot judge", async () => {
  const project = builtProject("ship");
  const { guard, dispatch } = await load(project);
  const answers = [
    guard("planner", { kind: "write", path: "plans/a.md" }),
    guard("plannr", { kind: "read" }),
    guard("planner", { kind: "fly" }),
    guard(undefined, undefined),
    dispatch("lead", "task_create", "{"),
  ];
  expect(answers.map(({ error }) => error?.code)).toEqual([
    undefined,
    "role-unknown",
    "cannot-decide",
    "cannot-decide",
    "input-invalid",
  ]);
});

test("its types know the pack's roles", () => {
  const use = (role) => `import { guard } from "./${FOLDER}/index.mjs";\nguard("${role}", { kind: "read" });\n`;
  const project = new Project("ship", { "good.mts": use("planner"), "bad.mts": use("plannr") }).build();
  const check = (file) => () =>
    execFileSync(
      process.execPath,
      [join(REPO, "node_modules/typescript/bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", file],
      { cwd: project.root },
    );
  expect(check("good.mts")).not.toThrow();
  expect(check("bad.mts")).toThrow();
});
