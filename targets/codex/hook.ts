/** Codex's hook payloads in, its answers out. An answer with one unknown key, or with `ask`, lets the call through. */
import * as shim from "../../runtime-shim/adapter-api.ts";
import { denial, observation, preToolUse } from "../shared/answers.ts";
import { withoutNamespace } from "./names.ts";
import { requestsIn } from "./usage.ts";

interface Payload {
  hook_event_name: string;
  session_id?: string;
  transcript_path?: string | null;
  agent_transcript_path?: string | null;
  cwd?: string;
  agent_id?: string;
  agent_type?: string;
  source?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput;
  tool_use_id?: string;
  tool_response?: unknown;
  prompt?: string;
  last_assistant_message?: string | null;
}

/** The message may be encrypted, so it is not read. The packet reaches the child when it starts. */
const spawn = shim.delegate("agent_type", undefined, "default");

const tools: shim.ToolTable = {
  known: {
    ...shim.each(
      `update_plan request_user_input wait_agent list_agents send_message interrupt_agent close_agent
      list_mcp_resources list_mcp_resource_templates get_goal create_goal update_goal wait list_agent_models
      request_user_input_async send_message_to_user_async sleep curr_time request_permissions
      get_context_remaining new_context tool_search`,
      shim.inert,
    ),
    ...shim.each("followup_task send_input resume_agent", shim.blindDelegate),
    Bash: shim.shell([], { powershell: shim.usesPowerShell(), unwatchedInput: true }),
    apply_patch: (input) => shim.patchAction(shim.textField(input, "command")),
    view_image: shim.read,
    read_mcp_resource: shim.resource,
  },
  other(input, tool, policy) {
    const reader = isSpawn(tool) ? spawn : tool.startsWith("web") ? shim.web : shim.unknown;
    return shim.prefixedMcpAction(tool, input) ?? reader(input, tool, policy);
  },
};

function isSpawn(tool = ""): boolean {
  return tool.endsWith("spawn_agent");
}

/** A child is known by the last part of the name that its starter gave it. */
function aliasOf(name: unknown): string | undefined {
  return name ? String(name).split("/").at(-1) : undefined;
}

function resultOf(tool: shim.ToolCall, response: unknown): shim.HookEvent {
  const { name, input = {} } = tool;
  if (isSpawn(name)) return { kind: "tool-result", tool, child: { running: true, alias: aliasOf(input.task_name) } };
  if (name === "interrupt_agent" || name === "close_agent")
    return { kind: "child-end", instance: String(input.target), alias: aliasOf(input.target) };
  return { kind: "tool-result", tool, output: () => String(response), hasWaited: name === "wait_agent" };
}

function eventsOf(payload: Payload): Pick<shim.Decoded, "event" | "earlier"> {
  const tool = {
    name: payload.tool_name && withoutNamespace(payload.tool_name),
    input: payload.tool_input,
    id: payload.tool_use_id,
  };
  // A spawn that fails fires no hook. Spawns run one by one, so the next one shows it, and so does a stop.
  const earlier: shim.HookEvent[] = [{ kind: "starts-settled" }];
  switch (shim.textField(payload, "hook_event_name")) {
    case "PreToolUse":
      return { event: { kind: "tool-call", tool }, earlier: isSpawn(tool.name) ? earlier : undefined };
    case "PostToolUse":
      return { event: resultOf(tool, payload.tool_response) };
    case "SessionStart":
      return { event: { kind: "session-start", restarted: payload.source !== "compact" } };
    case "SubagentStart":
      return { event: { kind: "child-start" } };
    case "UserPromptSubmit":
      return { event: { kind: "turn-start", typed: payload.prompt } };
    default:
      return { event: { kind: "stop", message: payload.last_assistant_message ?? undefined }, earlier };
  }
}

function decode(payload: Payload): shim.Decoded {
  const { session_id: session, agent_type: name, agent_id: instance, cwd } = payload;
  const requests = (): shim.ModelRequest[] => requestsIn(payload.agent_transcript_path ?? payload.transcript_path);
  return { ...eventsOf(payload), identity: { kind: "named", session, name, instance }, requests, cwd };
}

function encode(outcome: shim.Outcome, payload: Payload): shim.CommandAnswer {
  if (outcome.kind === "refuse") return denial(shim.wordRefusal(outcome.refusal));
  if (outcome.kind !== "pass" || !outcome.model) return observation(outcome, payload.hook_event_name);
  return preToolUse({ permissionDecision: "allow", updatedInput: { ...payload.tool_input, model: outcome.model } });
}

export const adapter: shim.CommandAdapter<Payload> = { host: "codex", tools, decode, encode };
