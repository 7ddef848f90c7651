/** A judgement in the plugin's running server, against the hook of cc-safety-net on the same call. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BIN, commitAll, ENV, median, ms, row, time, timePeer, writeAll } from "./measure.mjs";

const ROUNDS = 61;
const GOAL = 10;
const CALLS = {
  "a read": (root, n) => ["Read", { file_path: join(root, `src/${n}.js`) }],
  "a write": (root, n) => ["Write", { file_path: join(root, `src/${n}.js`), content: "export {};\n" }],
  "a reading command": (_root, n) => ["Bash", { command: `git log --oneline -n ${n} | grep -v wip && ls src` }],
  "a command that may write": (_root, n) => ["Bash", { command: `npm test -- --shard ${n} 2>&1 | tail -n 20` }],
};

/** Starts the server and calls its tool as the plugin's own files say, the way Claude Code does. */
async function connect(plugin, root) {
  const read = (path) => JSON.parse(readFileSync(join(plugin, path), "utf8"));
  const { args } = read(".mcp.json").mcpServers.rolepack;
  const { tool, input } = read("hooks/hooks.json").hooks.PreToolUse[0].hooks[0];
  const server = spawn(
    process.execPath,
    args.map((arg) => arg.replace(/\$\{\w+\}/, plugin)),
    { cwd: root, env: ENV, stdio: ["pipe", "pipe", "inherit"] },
  );
  const lines = createInterface({ input: server.stdout });
  const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  let id = 0;
  const request = async (method, params) => {
    send({ id: id++, method, params });
    return JSON.parse((await once(lines, "line"))[0]).result;
  };
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  const asText = (value = "") => (typeof value === "string" ? value : JSON.stringify(value));
  return {
    async judge(payload) {
      const fields = Object.entries(input).map(([key, field]) => [key, asText(payload[field.slice(2, -1)])]);
      const { content } = await request("tools/call", { name: tool, arguments: Object.fromEntries(fields) });
      return content[0].text;
    },
    close: () => server.stdin.end(),
  };
}

export async function benchPlugin(scratch) {
  const [team, root, home] = ["team-", "repository-", "home-"].map((name) => mkdtempSync(join(scratch, name)));
  time([process.execPath, BIN, "init"], team);
  time([process.execPath, BIN, "plugin", "out"], team);
  writeAll(
    root,
    Array.from({ length: 200 }, (_each, n) => [`src/${n}.js`, `// ${n}\n`]),
  );
  commitAll(root);
  const server = await connect(join(team, "out/plugins/starter"), root);
  const payloadOf = ([name, input], id) => ({
    hook_event_name: "PreToolUse",
    session_id: "bench",
    cwd: root,
    tool_name: name,
    tool_input: input,
    tool_use_id: id,
  });
  try {
    if (!(await server.judge(payloadOf(["Bash", { command: "git reset --hard" }], "gated"))).includes("[gate]"))
      throw new Error("The server let a gated command through.");
    for (const [what, call] of Object.entries(CALLS)) {
      const [ours, theirs] = [[], []];
      for (let n = 1; n <= ROUNDS; n++) {
        const payload = payloadOf(call(root, n), `${what} ${n}`);
        const start = performance.now();
        const answer = await server.judge(payload);
        ours.push(performance.now() - start);
        if (answer !== "{}") throw new Error(`${what} was answered with ${answer}`);
        await server.judge({ ...payload, hook_event_name: "PostToolUse", tool_response: { stdout: "" } });
        theirs.push(timePeer(home, root, JSON.stringify(payload)));
      }
      const speed = median(theirs) / median(ours);
      const measured = `${ms(median(ours))} against ${ms(median(theirs))}: ${speed.toFixed(1)} times the speed`;
      row(`The plugin's server on ${what}, against cc-safety-net's hook`, measured, `at least ${GOAL}`, speed >= GOAL);
    }
  } finally {
    server.close();
  }
}
