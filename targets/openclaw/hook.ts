/** OpenClaw's plugin events in, its answers out. */
import { HUMAN_COMMANDS } from "../../core/names.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";

export interface Context {
  agentId?: string;
  sessionKey?: string;
  requesterSessionKey?: string;
  isAuthorizedSender?: boolean;
  args?: string;
  trigger?: string;
}

export interface HostEvent {
  toolName?: string;
  toolKind?: string;
  toolCallId?: string;
  params?: shim.ToolInput;
  derivedPaths?: string[];
  error?: string;
  result?: {
    content?: { text?: string }[];
    details?: { status?: string; childSessionKey?: string; aggregated?: string; exitCode?: number | null };
  };
  prompt?: string;
  lastAssistantMessage?: string;
  childSessionKey?: string;
  targetSessionKey?: string;
}

export interface Payload {
  /** The name of the host's hook, or `operation` or `command` for what the plugin itself registers. */
  hook: string;
  event: HostEvent;
  context: Context;
}

/** With one of these, a child would work somewhere else than its paths are judged from. */
const RELOCATING = ["cwd", "worktree", "placement", "projectId", "projectGitUrl", "visible"];
const SPAWN = "sessions_spawn";

const startAgent = shim.delegate("agentId", "task", "");

const tools: shim.ToolTable = {
  known: {
    ls: shim.list,
    read: (input, ...rest) =>
      shim.read({ paths: [input.path, String(input.path).replace(/^@/, ""), input.file_path] }, ...rest),
    // The hook fires again for the real tool behind a wrapper.
    ...shim.each(
      "tool_call tool_search tool_describe code_mode_exec sessions_yield agents_list update_plan",
      shim.inert,
    ),
    ...shim.each(
      "agents_wait ask_user create_goal get_goal update_goal progress_card session_status subagents",
      shim.inert,
    ),
    // These reach beyond the project, so only a role with no list of tools has them.
    ...shim.each(
      `automations conversations_list conversations_send conversations_turn dashboard github_identity_status message
      mobile_ui nodes portal secrets sessions sessions_history sessions_list sessions_search skill_workshop theme
      transcripts tts`,
      shim.unknown,
    ),
    // These change the gateway's own config, or run commands that no hook sees.
    ...shim.each("gateway plugins openclaw terminal", (_input, tool) =>
      shim.refuse("human-only", `The tool ${tool} could switch the rules off.`, "tell the user what you need."),
    ),
    ...shim.each("write edit", (input) => {
      const path = shim.textField(input, "path");
      // The host drops a leading `@` from a path.
      return { kind: "write", paths: [...new Set([path, path.replace(/^@/, "")])], content: input };
    }),
    ...shim.each("web_fetch web_search", shim.web),
    apply_patch: (input) => ({
      kind: "write",
      paths: [...shim.patchAction(shim.textField(input, "input")).paths, ...(input.derivedPaths as string[])],
      content: input,
    }),
    exec(input, ...rest) {
      const variables = Object.keys(input.env ?? {}).map((name) => `${name.toUpperCase().replace(/\W/g, "_")}=set; `);
      return shim.shell(["workdir"])(
        { ...input, command: variables.join("") + shim.textField(input, "command") },
        ...rest,
      );
    },
    process: (input) => shim.typingAction(input.data, input.literal, input.text, input.keys, input.hex),
    [SPAWN](input, ...rest) {
      const isPlain = (input.runtime ?? "subagent") === "subagent" && !RELOCATING.some((key) => input[key]);
      return (isPlain ? startAgent : shim.blindDelegate)(input, ...rest);
    },
    sessions_send: shim.blindDelegate,
  },
  other(input, tool) {
    if (shim.isOperation(tool)) return { kind: "inert" };
    const [, server, name] = /^(.+?)__(.+)$/.exec(tool) ?? [];
    return name ? { kind: "mcp", server, tool: name, input } : { kind: "other", tool, input };
  },
};

export function agentIn({ agentId, sessionKey }: Context): string {
  return agentId ?? sessionKey?.split(":")[1] ?? "";
}

function toolOf({ toolName, toolKind, toolCallId: id, params, derivedPaths = [] }: HostEvent): shim.ToolCall {
  const name = toolKind === "code_mode_exec" ? toolKind : toolName;
  return { name, id, input: name === "apply_patch" ? { ...params, derivedPaths } : params };
}

function resultOf(event: HostEvent): shim.HookEvent {
  const { details, content } = event.result ?? {};
  // The text for the model is cut short.
  const output = (): string | undefined =>
    details?.aggregated ?? content?.map(({ text }) => text).join("\n") ?? event.error;
  const child = { instance: details?.childSessionKey, running: details?.status === "accepted" };
  return {
    kind: "tool-result",
    tool: toolOf(event),
    output,
    exitCode: details?.exitCode ?? undefined,
    child: event.toolName === SPAWN ? child : undefined,
  };
}

function eventOf({ hook, event, context }: Payload): shim.HookEvent {
  switch (hook) {
    case "before_tool_call":
      return { kind: "tool-call", tool: toolOf(event) };
    case "after_tool_call":
      return resultOf(event);
    case "subagent_spawned":
      return { kind: "child-link", key: event.childSessionKey ?? "" };
    case "subagent_ended":
      return { kind: "child-end" };
    case "before_prompt_build":
      return { kind: "turn-start", greets: true, typed: context.trigger === "user" ? event.prompt : undefined };
    case "before_agent_finalize":
      return { kind: "stop", message: event.lastAssistantMessage };
    case "operation":
      return { kind: "operation", name: event.toolName ?? "", args: event.params };
    default: {
      const [, name = "", args = ""] = /^(\S*)\s*(.*)$/s.exec(context.args?.trim() ?? "") ?? [];
      return context.isAuthorizedSender ? { kind: "chat-command", name, args } : { kind: "ignored" };
    }
  }
}

function decode(payload: Payload): shim.Decoded {
  const { sessionKey = "" } = payload.context;
  // A hook's context names no parent, so each child's conversation is written down when it is spawned.
  const place = sessionKey.includes(":subagent:")
    ? { link: sessionKey, instance: sessionKey }
    : { session: sessionKey };
  const name = agentIn(payload.context);
  // One of the user's other agents may spawn one of the team's.
  if (payload.hook === "subagent_spawned")
    return { event: eventOf(payload), identity: { kind: "named", name, ...place } };
  const ifUnknown = "ask the user to run `rolepack install openclaw`, and to restart the gateway.";
  return { event: eventOf(payload), identity: { kind: "role", name, ...place, ifUnknown } };
}

function rewrite({ toolName, params }: HostEvent, { prompt, model, timeoutMs }: shim.Rewrite): object | undefined {
  if (timeoutMs !== undefined)
    return {
      params: { ...params, background: false, yieldMs: timeoutMs, timeoutSeconds: Math.ceil(timeoutMs / 1000) },
    };
  if (toolName !== SPAWN) return undefined;
  // `lightContext` would start the child without its role.
  return { params: { ...params, task: prompt ?? params?.task, lightContext: false, ...(model && { model }) } };
}

function commandReply(outcome: shim.Outcome): string {
  if (outcome.kind === "reply") return `${outcome.text}\n\nSend the lead any message to have it go on.`;
  if (outcome.kind === "refuse" || outcome.kind === "fault") return shim.wordRefusal(outcome.refusal);
  return `rolepack: in a chat with the team's lead, give a workflow's name or one of ${HUMAN_COMMANDS.join(", ")}.`;
}

function encode(outcome: shim.Outcome, { hook, event }: Payload): object | undefined {
  if (hook === "command") return { text: commandReply(outcome) };
  const toolResult = (text: string): object => ({ content: [{ type: "text", text }], details: {} });
  switch (outcome.kind) {
    case "refuse": {
      const message = shim.wordRefusal(outcome.refusal);
      return hook === "operation" ? toolResult(message) : { block: true, blockReason: message };
    }
    case "reply":
      return toolResult(outcome.text);
    case "pass":
      return hook === "before_tool_call" ? rewrite(event, outcome) : undefined;
    case "tell":
      return hook === "before_prompt_build" ? { prependContext: outcome.text } : undefined;
    case "hold":
      return { action: "revise", reason: outcome.reason };
    default:
      return undefined;
  }
}

export const adapter: shim.Adapter<Payload, object | undefined> = { host: "openclaw", tools, decode, encode };
