/** The ways into a project. Each gives `ask`, which prepares a question and returns what is to be timed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { chromium } from "playwright-core";
import { BIN, ENV } from "./measure.mjs";
import { hookOf } from "./tasks.mjs";
import { outputOf } from "./time-answer.mjs";

/** Starts the project's MCP server, and asks for its tools as a host does. */
export async function connect(root) {
  const client = new Client({ name: "bench", version: "1" });
  const args = [join(root, ".rolepack/shim.cjs"), "mcp"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: root, env: ENV }));
  return { client, tools: (await client.listTools()).tools };
}

export async function serveDashboard(root) {
  const server = spawn(process.execPath, [BIN, "dashboard", "--json"], { cwd: root, env: ENV });
  return { url: JSON.parse((await once(server.stdout, "data"))[0]).url, close: () => server.kill() };
}

export function launchBrowser() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    args: ["--disable-gpu", "--disable-quic"],
  });
}

async function mcp({ root }) {
  const { client } = await connect(root);
  let calls = 0;
  return {
    async ask(name, args = {}) {
      // The server acts only on a ticket from the hook.
      const call = { tool_name: `mcp__rolepack__${name}`, tool_input: args, tool_use_id: `mcp-${calls++}` };
      await outputOf(hookOf(root, "PreToolUse", call));
      return async () => (await client.callTool({ name, arguments: args })).content[0].text;
    },
    close: () => client.close(),
  };
}

async function library({ root, open, call }) {
  const team = await import(pathToFileURL(join(root, ".rolepack/function-calling/index.mjs")));
  team.dispatch("lead", "task_resume", { task: open });
  return {
    ask:
      (name, ...args) =>
      () =>
        JSON.stringify(team[name](...args)),
    close: () => call("", "task_resume", { task: open }),
  };
}

async function dashboard({ root }) {
  const { url, close } = await serveDashboard(root);
  return {
    ask(view, query = "") {
      const address = `${url.replace("/?", `/api/${view}?`)}&${query}`;
      return async () => (await fetch(address)).text();
    },
    close,
  };
}

async function page({ root }) {
  const [browser, server] = await Promise.all([launchBrowser(), serveDashboard(root)]);
  const tab = await browser.newPage();
  return {
    async ask(place, shown) {
      await tab.goto("about:blank");
      return async () => {
        await tab.goto(`${server.url}#${place}`);
        return tab.getByText(shown).first().innerText();
      };
    },
    close: () => browser.close().finally(server.close),
  };
}

export const INTERFACES = {
  "Command line": ({ rolepack }) => ({ ask: (line, ...more) => rolepack(...line.split(" "), ...more) }),
  Hook: ({ root, transcript }) => ({
    ask: (event, payload) => hookOf(root, event, { transcript_path: transcript, ...payload }),
  }),
  MCP: mcp,
  Library: library,
  Dashboard: dashboard,
  Page: page,
};
