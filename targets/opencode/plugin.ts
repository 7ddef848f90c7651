/** The OpenCode plugin. It runs inside the host, in Bun. */
import { HIDDEN_VARIABLE } from "../../core/names.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { type Answer, adapter, type Session } from "./hook.ts";

export { adapter };

interface Client {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: Session }>;
    promptAsync(request: { path: { id: string }; body: object }): Promise<unknown>;
  };
}

interface ToolUse {
  tool: string;
  sessionID: string;
  callID: string;
}

interface Message {
  parts: { type: string; text?: string }[];
}

interface ToolOutput {
  output?: string;
  metadata?: { exit?: number | null };
  content?: Message["parts"];
}

interface Tokens {
  input: number;
  output: number;
  reasoning: number;
  cache: { read: number; write: number };
}

interface BusEvent {
  type: string;
  properties: {
    sessionID?: string;
    part?: ToolUse & { state?: { status: string }; type?: string; text?: string; tokens?: Tokens };
  };
}

function append({ parts }: Message, text: string | undefined): void {
  const part = parts.findLast(({ type }) => type === "text");
  if (part && text) part.text += `\n\n${text}`;
}

function unlessRefused(answer: Answer): Answer {
  if (answer.error) throw new Error(answer.error);
  return answer;
}

/** The session, then each one above it. Returns none if the host does not know one of them. */
async function sessionsFrom(client: Client, first: string): Promise<Session[]> {
  const sessions: Session[] = [];
  for (let id: string | undefined = first; id !== undefined; id = sessions.at(-1)?.parentID) {
    const session: Session | undefined = (await client.session.get({ path: { id } }).catch(() => undefined))?.data;
    if (!session) return [];
    sessions.push(session);
  }
  return sessions;
}

export function hooks(root: string, { client }: { client: Client }, unlock: (config: object) => void): object {
  let servers: string[] = [];
  const greeted = new Set<string>();
  /** Sessions whose turn failed or was broken off by the user, and so is not to be continued. */
  const brokenOff = new Set<string>();
  /** The latest text of each session. When a session falls idle, that is what its agent said last. */
  const lastTexts = new Map<string, string | undefined>();
  const requests = new Map<string | undefined, shim.ModelRequest[]>();

  const sendFrom = (sessions: Session[], event: shim.HookEvent, agent?: string): Answer =>
    shim.runPipeline(adapter, { event, sessions, agent, servers, requests: requests.get(sessions[0]?.id) }, { root });
  const send = async (id: string, event: shim.HookEvent): Promise<Answer> =>
    sendFrom(await sessionsFrom(client, id), event);

  function afterTool({ tool: name, sessionID, callID: id }: ToolUse, result?: ToolOutput): Promise<Answer> {
    const child = name === "task" ? { running: false } : undefined;
    return send(sessionID, {
      kind: "tool-result",
      tool: { name, id },
      output: () => result?.output,
      exitCode: result?.metadata?.exit ?? undefined,
      child,
    });
  }

  async function onEvent({ type, properties: { sessionID: id = "", part } }: BusEvent): Promise<void> {
    // The after-hook fires on success only.
    if (type === "message.part.updated" && part?.state?.status === "error") await afterTool(part);
    if (type === "message.part.updated" && part?.type === "text") lastTexts.set(part.sessionID, part.text);
    if (type === "message.part.updated" && part?.type === "step-finish" && part.tokens) {
      const { input, output, reasoning, cache } = part.tokens;
      const used = {
        at: Date.now(),
        input: input + cache.read + cache.write || undefined,
        output: output + reasoning || undefined,
      };
      requests.set(part.sessionID, [...(requests.get(part.sessionID) ?? []), used]);
    }
    if (type === "session.error") brokenOff.add(id);
    if (type !== "session.idle" || brokenOff.has(id)) return;
    const message = lastTexts.get(id);
    lastTexts.delete(id);
    const sessions = await sessionsFrom(client, id);
    // This is the only event that follows a child's last request, so it carries the final count of its tokens.
    if (sessions.length > 1) sendFrom(sessions, { kind: "starts-settled" });
    // A child's result ends its step, so only the top session is asked to go on.
    const { text } =
      sessions.length === 1 ? sendFrom(sessions, { kind: "stop", running: [], message }) : ({} as Answer);
    if (text)
      await client.session.promptAsync({
        path: { id },
        body: { agent: sessions[0]?.agent, parts: [{ type: "text", text }] },
      });
  }

  async function onMessage(id: string, message: Message, agent: string): Promise<void> {
    brokenOff.delete(id);
    const sessions = await sessionsFrom(client, id);
    const isNew = sessions.length === 1 && !greeted.has(id);
    if (isNew) greeted.add(id);
    const prompt = message.parts.map(({ text }) => text).join("\n");
    append(
      message,
      sendFrom(
        sessions,
        isNew
          ? { kind: "session-start", restarted: true, typed: prompt }
          : { kind: "turn-start", prompt, typed: prompt },
        agent,
      ).text,
    );
  }

  const tools = shim.toolDefinitions("strict").map(({ name, description, schema }) => {
    const execute = async (args: unknown, { sessionID }: ToolUse): Promise<string | undefined> =>
      unlessRefused(await send(sessionID, { kind: "operation", name, args })).text;
    return [name, { description, args: schema.properties, execute }];
  });

  return {
    tool: Object.fromEntries(tools),
    config: async (config: { mcp?: object }) => {
      servers = Object.keys(config.mcp ?? {});
      unlock(config);
    },
    event: ({ event }: { event: BusEvent }) => onEvent(event),
    "tool.execute.before": async (
      { tool: name, sessionID, callID: id }: ToolUse,
      { args }: { args: shim.ToolInput },
    ) => {
      const answer = unlessRefused(await send(sessionID, { kind: "tool-call", tool: { name, id, input: args } }));
      // Only a change to the same object takes effect.
      if (answer.args) Object.assign(args, answer.args);
    },
    "shell.env": async (_shell: unknown, { env }: { env: Record<string, string> }) => {
      for (const name of process.env[HIDDEN_VARIABLE]?.split(" ") ?? []) env[name] = "";
    },
    "tool.execute.after": async (use: ToolUse, result: ToolOutput) => {
      const { text } = await afterTool(use, result);
      // An MCP tool's result comes as its server gave it.
      if (text && result.content) result.content.push({ type: "text", text });
      else if (text) result.output += `\n\n${text}`;
    },
    "command.execute.before": async (
      typed: { command: string; sessionID: string; arguments: string },
      message: Message,
    ) => {
      // `opencode run` wraps an argument that has spaces in quotes.
      const args = typed.arguments.replace(/^"([^"]*)"$/, "$1");
      const { text, error } = await send(typed.sessionID, { kind: "chat-command", name: typed.command, args });
      append(message, text ?? error);
    },
    "chat.message": ({ sessionID }: ToolUse, output: Message & { message: { agent: string } }) =>
      onMessage(sessionID, output, output.message.agent),
  };
}
