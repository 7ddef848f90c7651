/** Drives OpenClaw through its gateway, since only there do hooks fire and agents spawn. */
import { join } from "node:path";
import { byProvider, type Driver, modelsFor, namesMatching } from "../shared/driver.ts";
import { teamAt } from "./install.ts";

const MODEL = "scripted/main";
const SWITCHES = ["NO_AUTO_UPDATE", "DISABLE_BONJOUR", "SKIP_CHANNELS", "SKIP_CRON", "NO_RESPAWN"];

export const driver: Driver = {
  program: "openclaw",
  testedVersion: "2026.9.6",
  modes: ["default"],
  prepare({ ir, root, home, modelUrl, port }) {
    const providers = byProvider([MODEL, ...modelsFor(ir, "openclaw")]).map(([name, models]) => [
      name,
      {
        baseUrl: `${modelUrl}/v1`,
        apiKey: "dummy",
        api: "openai-completions",
        models: models.map((id) => ({ id, name: id, contextWindow: 1_000_000, maxTokens: 4096 })),
      },
    ]);
    const config = {
      $include: "./team.json",
      update: { checkOnStart: false, auto: { enabled: false } },
      telemetry: { enabled: false },
      discovery: { mdns: { mode: "off" } },
      logging: { file: join(home, "openclaw.log") },
      gateway: {
        mode: "local",
        bind: "loopback",
        port,
        auth: { mode: "token", token: crypto.randomUUID() },
        controlUi: { enabled: false },
      },
      models: { mode: "replace", catalogRefresh: { enabled: false }, providers: Object.fromEntries(providers) },
      agents: { defaults: { model: MODEL, heartbeat: { every: "0m" }, systemAgent: { agentId: ir.prefix + ir.lead } } },
      plugins: { allow: ["rolepack"], slots: { memory: "none" } },
    };
    return {
      env: {
        ...Object.fromEntries(SWITCHES.map((name) => [`OPENCLAW_${name}`, "1"])),
        DO_NOT_TRACK: "1",
        NO_COLOR: "1",
      },
      files: {
        ".openclaw/openclaw.json": JSON.stringify(config),
        // The project's own MCP servers are never started here.
        ".openclaw/team.json": JSON.stringify({ ...teamAt(root), mcp: undefined }),
      },
    };
  },
  server: { args: ["gateway", "run"], ready: /\[gateway\] ready/ },
  chat: (prompt, { ir }) => [
    "agent",
    "--agent",
    ir.prefix + ir.lead,
    "--session-key",
    crypto.randomUUID(),
    "--message",
    prompt,
  ],
  leadsAlways: true,
  spell(move, { tools }) {
    // With the host's tool search, which is its default, most tools are reached through `tool_call`.
    const call = (name: string, input: object): { name: string; input: object } =>
      tools.includes(name) || !tools.includes("tool_call")
        ? { name, input }
        : { name: "tool_call", input: { id: name, args: input } };
    switch (move.kind) {
      case "write":
        return call("write", { path: move.path, content: move.content });
      case "read":
        return call("read", { path: move.path });
      case "shell":
        return call("exec", { command: move.command });
      case "delegate":
        return call("sessions_spawn", { agentId: move.agent, task: move.prompt, expectsCompletionMessage: false });
      case "operation":
        return call(move.name, move.args);
    }
  },
  detached: /childSessionKey/,
  toolsIn: ({ tools, raw }) => [...tools, ...namesMatching(raw, /\\n- (\w+) \(core\): /g)],
  roster: ["gateway", "call", "agents.list", "--json"],
  offersAgent: (roster, name) => roster.includes(`"id": "${name}"`),
};
