/** The OpenCode plugin. It runs inside the host, in Bun. A hook refuses a call by throwing. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Session {
  id: string;
  agent?: string;
  parentID?: string;
  directory: string;
}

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

interface BusEvent {
  type: string;
  properties: { sessionID?: string; part?: ToolUse & { state?: { status: string } } };
}

const HOST = "opencode";
const READS = ["read", "grep", "glob", "list", "lsp"];
const INERT = ["invalid", "todowrite", "todoread", "question", "skill", "plan_enter", "plan_exit", "batch"];

function actionOf({ policy }: shim.Project, tool: string, input: Fields, servers: string[]): shim.Action {
  const text = (name: string): string => shim.textField(input, name);
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool) || shim.isOperation(tool)) return { kind: "inert" };
  if (["write", "edit", "multiedit"].includes(tool))
    return { kind: "write", paths: [text("filePath")], content: input };
  if (tool === "apply_patch") return shim.patchAction(text("patchText"));
  if (tool === "bash")
    return { kind: "shell", command: text("command"), cwd: input.workdir ? text("workdir") : undefined };
  if (tool === "task")
    return { kind: "delegate", role: shim.roleAskedFor(policy, text("subagent_type")), prompt: text("prompt") };
  if (["webfetch", "websearch", "codesearch"].includes(tool)) return { kind: "web", tool, input };
  return shim.joinedMcpAction(tool, servers, input) ?? { kind: "other", tool, input };
}

function append({ parts }: Message, text: string | undefined): void {
  const part = parts.findLast(({ type }) => type === "text");
  if (part && text) part.text += `\n\n${text}`;
}

export function hooks(root: string, { client }: { client: Client }, unlock: (config: object) => void): Fields {
  let servers: string[] = [];
  const greeted = new Set<string>();
  /** Sessions whose turn failed or was broken off by the user, and so is not to be continued. */
  const brokenOff = new Set<string>();

  async function sessionOf(id: string): Promise<Session> {
    return (
      (await client.session.get({ path: { id } })).data ??
      shim.refuse("cannot-decide", "The host does not know this session.", "try again.")
    );
  }

  /** No payload names the agent. Its session does, and `agent` is for a message that is about to switch it. */
  async function visitOf(id: string, agent?: string): Promise<shim.Visit> {
    const session = await sessionOf(id);
    let top = session;
    while (top.parentID) top = await sessionOf(top.parentID);
    const project = shim.openProject(root);
    const actor = shim.agentNamed(project.policy, `${HOST}:${top.id}`, agent ?? session.agent, session.parentID && id);
    return { project, actor, cwd: session.directory, host: HOST };
  }

  async function observing<Result>(
    id: string,
    run: (visit: shim.Visit) => Result,
    agent?: string,
  ): Promise<Result | undefined> {
    try {
      return run(await visitOf(id, agent));
    } catch {
      // Throwing here would end the run and hide why. The next tool call is refused with the reason.
      return undefined;
    }
  }

  async function beforeTool({ tool, sessionID, callID }: ToolUse, { args }: { args: Fields }): Promise<void> {
    const visit = await visitOf(sessionID);
    const { answer, code, message, prompt, timeoutMs } = shim.judge(
      visit,
      actionOf(visit.project, tool, args, servers),
      { id: callID },
    );
    if (answer === "refuse") throw Object.assign(new Error(message), { name: "Refusal", code });
    // Only a change to the same object takes effect. A step gets a new child, never one that is resumed.
    if (prompt !== undefined) Object.assign(args, { prompt, task_id: undefined });
    if (timeoutMs !== undefined) args.timeout = timeoutMs;
  }

  function afterTool(
    { tool, sessionID, callID: call }: ToolUse,
    output?: string,
  ): Promise<string | undefined> | undefined {
    if (tool !== "bash" && tool !== "task") return undefined;
    return observing(sessionID, (visit) =>
      shim.mayAwaitResult(visit)
        ? shim.observeResult(visit, { call, output, child: tool === "task" ? { running: false } : undefined })
        : undefined,
    );
  }

  async function onEvent({ type, properties: { sessionID: id = "", part } }: BusEvent): Promise<void> {
    // The after-hook fires on success only.
    if (type === "message.part.updated" && part?.state?.status === "error") await afterTool(part);
    if (type === "session.error") brokenOff.add(id);
    if (type !== "session.idle" || brokenOff.has(id)) return;
    const text = await observing(id, (visit) =>
      visit.actor.main ? shim.observeStop(visit, { running: [] }) : undefined,
    );
    if (text)
      await client.session.promptAsync({
        path: { id },
        body: { agent: (await sessionOf(id)).agent, parts: [{ type: "text", text }] },
      });
  }

  const tools = shim.toolDefinitions("strict").map(({ name, description, schema }) => {
    const execute = async (args: unknown, { sessionID }: ToolUse): Promise<string> =>
      shim.replyText(shim.perform(await visitOf(sessionID), name, args));
    return [name, { description, args: schema.properties, execute }];
  });

  return {
    tool: Object.fromEntries(tools),
    config: async (config: { mcp?: object }) => {
      servers = Object.keys(config.mcp ?? {});
      unlock(config);
    },
    event: ({ event }: { event: BusEvent }) => onEvent(event),
    "tool.execute.before": (use: ToolUse, output: { args: Fields }) =>
      beforeTool(use, output).catch((error) => {
        throw new Error(shim.asRefusal(error).message);
      }),
    "shell.env": async (_shell: unknown, { env }: { env: Record<string, string> }) => {
      for (const name of process.env[shim.HIDDEN_VARIABLE]?.split(" ") ?? []) env[name] = "";
    },
    "tool.execute.after": async (use: ToolUse, result: { output: string }) => {
      const advice = await afterTool(use, result.output);
      if (advice) result.output += `\n\n${advice}`;
    },
    "command.execute.before": async (
      typed: { command: string; sessionID: string; arguments: string },
      message: Message,
    ) => {
      const result = await observing(typed.sessionID, (visit) => {
        const human: shim.Human = { kind: "human", channel: "chat", conversation: visit.actor.conversation };
        // `opencode run` wraps an argument that has spaces in quotes.
        return visit.actor.main
          ? shim.chatCommand({ ...visit, actor: human }, typed.command, typed.arguments.replace(/^"([^"]*)"$/, "$1"))
          : undefined;
      });
      append(message, result?.ok ? `rolepack: ${result.text}` : result?.text);
    },
    "chat.message": async ({ sessionID: id }: ToolUse, output: Message & { message: { agent: string } }) => {
      brokenOff.delete(id);
      const observe = (visit: shim.Visit): string | undefined => {
        if (visit.actor.instance === id)
          return void shim.observeChildStart(visit, output.parts.map(({ text }) => text).join("\n"));
        const isNew = greeted.size < greeted.add(id).size;
        return isNew ? shim.observeStart(visit, { restarted: true }) : shim.observeTurn(visit);
      };
      append(output, await observing(id, observe, output.message.agent));
    },
  };
}
