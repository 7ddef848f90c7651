/** OpenCode's plugin events in, its answers out. No event names the agent, but its session does. */
import * as shim from "../../runtime-shim/adapter-api.ts";

export interface Session {
  id: string;
  agent?: string;
  parentID?: string;
  directory: string;
}

export interface Payload {
  event: shim.HookEvent;
  /** The event's session, then each one above it. It is empty if the host could not say. */
  sessions: Session[];
  /** The agent that a message is about to switch its session to. */
  agent?: string;
  /** The MCP servers in the host's config. */
  servers: string[];
  /** What the session has used since the host started. */
  requests?: shim.ModelRequest[];
}

export interface Answer {
  /** The plugin throws this, which is how a hook refuses. */
  error?: string;
  text?: string;
  /** New values for some of the call's arguments. */
  args?: shim.ToolInput;
}

const tools: shim.ToolTable = {
  known: {
    ...shim.each("read lsp", shim.read),
    ...shim.each("glob list", shim.list),
    grep: shim.search(),
    ...shim.each("invalid todowrite todoread question skill plan_enter plan_exit batch", shim.inert),
    ...shim.each("write edit multiedit", shim.write("filePath")),
    ...shim.each("webfetch websearch codesearch", shim.web),
    apply_patch: (input) => shim.patchAction(shim.textField(input, "patchText")),
    bash: shim.shell(["workdir"], { powershell: shim.isPowerShell(process.env.SHELL) }),
    task: shim.delegate("subagent_type", "prompt"),
  },
  other: (input, tool) => (shim.isOperation(tool) ? { kind: "inert" } : { kind: "other", tool, input }),
};

/** The host joins a server's name and its tool's with an underscore. */
function withServer(tool: shim.ToolCall, servers: string[]): shim.ToolCall {
  const { name = "" } = tool;
  const isOwn = Object.hasOwn(tools.known, name) || servers.length === 0 || shim.isOperation(name);
  const action = isOwn ? undefined : shim.joinedMcpAction(name, servers, tool.input);
  return action?.kind === "mcp" ? { ...tool, mcp: { server: action.server as string, tool: action.tool } } : tool;
}

function decode({ event, sessions, agent, servers, requests = [] }: Payload): shim.Decoded {
  const [session] = sessions;
  return {
    event: event.kind === "tool-call" ? { ...event, tool: withServer(event.tool, servers) } : event,
    identity: {
      kind: "named",
      session: sessions.at(-1)?.id,
      name: agent ?? session?.agent,
      instance: session?.parentID && session.id,
    },
    cwd: session?.directory,
    requests: () => requests,
  };
}

function encode(outcome: shim.Outcome, { event }: Payload): Answer {
  switch (outcome.kind) {
    case "refuse":
      return { error: shim.wordRefusal(outcome.refusal) };
    case "pass":
      // A step gets a new child, never one that is resumed.
      if (outcome.prompt !== undefined) return { args: { prompt: outcome.prompt, task_id: undefined } };
      return outcome.timeoutMs === undefined ? {} : { args: { timeout: outcome.timeoutMs } };
    case "reply":
      return { text: event.kind === "chat-command" ? `rolepack: ${outcome.text}` : outcome.text };
    case "tell":
      return { text: outcome.text };
    case "hold":
      return { text: outcome.reason };
    default:
      // Throwing on a fault would end the run and hide why. The next tool call is refused with the reason.
      return {};
  }
}

export const adapter: shim.Adapter<Payload, Answer> = { host: "opencode", tools, decode, encode };
