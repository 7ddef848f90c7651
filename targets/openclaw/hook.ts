/** The OpenClaw plugin. It runs inside the gateway, from several copies at once, so all its state is on disk. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Context {
  agentId?: string;
  sessionKey?: string;
  requesterSessionKey?: string;
  isAuthorizedSender?: boolean;
  args?: string;
}

interface HookEvent {
  toolName: string;
  toolKind?: string;
  toolCallId?: string;
  params?: Fields;
  derivedPaths?: string[];
  error?: string;
  result?: {
    content?: { text?: string }[];
    details?: { status?: string; childSessionKey?: string; aggregated?: string };
  };
  childSessionKey?: string;
  targetSessionKey?: string;
}

interface Api {
  on(event: string, handler: (event: HookEvent, context: Context) => unknown): void;
  registerTool(factory: (context: Context) => object | null, options: { name: string }): void;
  registerCommand(command: object): void;
}

const HOST = "openclaw";
/** The hook fires again for the real tool behind a wrapper. */
const INERT = ["tool_call", "tool_search", "tool_describe", "sessions_yield", "agents_list", "update_plan"];
/** These change the gateway's own config, or run commands that no hook sees. */
const HOST_CONTROLS = ["gateway", "plugins", "openclaw", "terminal"];
/** With one of these, a child would work somewhere else than its paths are judged from. */
const RELOCATING = ["cwd", "worktree", "placement", "projectId", "projectGitUrl", "visible"];

/** A hook's context names no parent, so each child's conversation is written down when it is spawned. */
function conversationOf(project: shim.Project, session: string): string {
  if (!session.includes(":subagent:")) return `${HOST}:${session}`;
  return (
    new shim.Notes(project, HOST).get(session) ??
    shim.refuse("cannot-decide", "It is not yet known who started this agent.", "make the same call again.")
  );
}

function visitOf(root: string, { agentId, sessionKey = "" }: Context): shim.Visit {
  const project = shim.openProject(root);
  const role = shim.roleNamed(project.policy, agentId ?? sessionKey.split(":")[1] ?? "");
  const instance = sessionKey.includes(":subagent:") ? sessionKey : undefined;
  const main = !instance && role === project.policy.lead;
  const actor: shim.Agent = {
    kind: "agent",
    evidence: "observed",
    role,
    main,
    instance,
    conversation: conversationOf(project, sessionKey),
  };
  return { project, actor, cwd: project.root, host: HOST };
}

function actionOf(
  { policy }: shim.Project,
  { toolName: tool, toolKind, params: input = {}, derivedPaths = [] }: HookEvent,
): shim.Action {
  const text = (name: string): string => shim.textField(input, name);
  if (HOST_CONTROLS.includes(tool))
    shim.refuse("human-only", `The tool ${tool} could switch the rules off.`, "tell the user what you need.");
  if (INERT.includes(tool) || toolKind === "code_mode_exec" || shim.isOperation(tool)) return { kind: "inert" };
  switch (tool) {
    case "read":
    case "ls":
      return { kind: "read" };
    case "write":
    case "edit":
      // The host drops a leading `@` from a path.
      return { kind: "write", paths: [...new Set([text("path"), text("path").replace(/^@/, "")])], content: input };
    case "apply_patch":
      return { kind: "write", paths: [...shim.patchAction(text("input")).paths, ...derivedPaths], content: input };
    case "exec": {
      const variables = Object.keys(input.env ?? {}).map((name) => `${name.toUpperCase().replace(/\W/g, "_")}=set; `);
      return {
        kind: "shell",
        command: variables.join("") + text("command"),
        cwd: input.workdir ? text("workdir") : undefined,
      };
    }
    case "process":
      return shim.typingAction(input.data, input.literal, input.text, input.keys, input.hex);
    case "sessions_spawn": {
      const isPlain = (input.runtime ?? "subagent") === "subagent" && !RELOCATING.some((key) => input[key]);
      return {
        kind: "delegate",
        role: isPlain ? shim.roleAskedFor(policy, String(input.agentId)) : undefined,
        prompt: text("task"),
      };
    }
    case "sessions_send":
      return { kind: "delegate", prompt: "" };
    case "web_fetch":
    case "web_search":
      return { kind: "web", tool, input };
    default: {
      const [, server, name] = /^(.+?)__(.+)$/.exec(tool) ?? [];
      return name ? { kind: "mcp", server, tool: name, input } : { kind: "other", tool, input };
    }
  }
}

function beforeTool(visit: shim.Visit, event: HookEvent): object | undefined {
  const action = actionOf(visit.project, event);
  const { answer, message, prompt, model, timeoutMs } = shim.judge(visit, action, { id: event.toolCallId });
  if (answer === "refuse") return { block: true, blockReason: message };
  const { params } = event;
  if (timeoutMs !== undefined)
    return {
      params: { ...params, background: false, yieldMs: timeoutMs, timeoutSeconds: Math.ceil(timeoutMs / 1000) },
    };
  // `lightContext` would start the child without its role.
  return action.kind === "delegate"
    ? { params: { ...params, task: prompt ?? action.prompt, lightContext: false, ...(model && { model }) } }
    : undefined;
}

function afterTool(visit: shim.Visit, { toolName, toolCallId: call = "", result, error }: HookEvent): void {
  // The text is cut short, and the marker stands at the end.
  const output = result?.details?.aggregated ?? result?.content?.map(({ text }) => text).join("\n") ?? error;
  const instance = result?.details?.childSessionKey;
  const child =
    toolName === "sessions_spawn" ? { instance, running: result?.details?.status === "accepted" } : undefined;
  if ((child || toolName === "exec") && shim.mayAwaitResult(visit)) shim.observeResult(visit, { call, output, child });
}

function typedCommand(root: string, context: Context): string {
  const visit = visitOf(root, context);
  if (!context.isAuthorizedSender || !visit.actor.main)
    return "rolepack: give this command in a chat with the team's lead.";
  const [, name = "", args = ""] = /^(\S*)\s*(.*)$/s.exec(context.args?.trim() ?? "") ?? [];
  const human: shim.Human = { kind: "human", channel: "chat", conversation: visit.actor.conversation };
  const result = shim.chatCommand({ ...visit, actor: human }, name, args);
  if (result?.ok) return `${result.text}\n\nSend the lead any message to have it go on.`;
  return (
    result?.text ??
    `rolepack: use one of ${[...Object.keys(visit.project.policy.workflows), ...shim.HUMAN_COMMANDS].join(", ")}.`
  );
}

export function register(api: Api, root: string, agents: string[]): void {
  /** The gateway serves the user's other agents and projects too, and those are left alone. */
  function guarded<Result>(
    context: Context,
    run: (visit: shim.Visit) => Result,
    failed?: (message: string) => Result,
  ): Result | undefined {
    if (!agents.includes(context.agentId ?? context.sessionKey?.split(":")[1] ?? "")) return undefined;
    try {
      return run(visitOf(root, context));
    } catch (error) {
      return failed?.(shim.asRefusal(error).message);
    }
  }

  api.on("before_tool_call", (event, context) =>
    guarded(
      context,
      (visit) => beforeTool(visit, event),
      (blockReason) => ({ block: true, blockReason }),
    ),
  );
  api.on("after_tool_call", (event, context) => guarded(context, (visit) => afterTool(visit, event)));
  api.on("subagent_spawned", ({ childSessionKey = "" }, { requesterSessionKey: sessionKey }) => {
    const project = shim.openProject(root);
    if (agents.includes(childSessionKey.split(":")[1] ?? ""))
      new shim.Notes(project, HOST).set(childSessionKey, conversationOf(project, sessionKey ?? ""));
  });
  api.on("subagent_ended", ({ targetSessionKey: sessionKey }) =>
    guarded({ sessionKey }, (visit) => shim.observeChildEnd(visit, { instance: sessionKey })),
  );
  api.on("before_prompt_build", (_event, context) =>
    guarded(context, (visit) => ({
      prependContext: visit.actor.main
        ? (shim.observeTurn(visit) ?? shim.observeStart(visit, { restarted: false }))
        : undefined,
    })),
  );
  api.on("before_agent_finalize", (_event, context) =>
    guarded(context, (visit) => {
      const reason = shim.observeStop(visit, {});
      return reason ? { action: "revise", reason } : undefined;
    }),
  );

  for (const { name, description, schema } of shim.toolDefinitions("open")) {
    const run = (context: Context, args: unknown): object => {
      const text = guarded(
        context,
        (visit) => shim.replyText(shim.perform(visit, name, args)),
        (message) => message,
      );
      return { content: [{ type: "text", text }], details: {} };
    };
    const tool = (context: Context): object => ({
      name,
      label: name,
      description,
      parameters: schema,
      execute: async (_id: string, args: unknown) => run(context, args),
    });
    api.registerTool(
      (context) => (context.agentId === undefined || agents.includes(context.agentId) ? tool(context) : null),
      { name },
    );
  }
  api.registerCommand({
    name: "rolepack",
    description: "Start a workflow, or answer one of its requests.",
    acceptsArgs: true,
    requireAuth: true,
    handler: (context: Context) => ({
      text:
        guarded(
          context,
          () => typedCommand(root, context),
          (message) => message,
        ) ?? "rolepack: this agent is not in the team.",
    }),
  });
}
