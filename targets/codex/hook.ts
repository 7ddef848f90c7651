/** Codex's hook payloads in, its answers out. An answer with one unknown key, or with `ask`, lets the call through. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  cwd?: string;
  agent_id?: string;
  agent_type?: string;
  source?: string;
  tool_name?: string;
  tool_input?: Fields;
  tool_use_id?: string;
  tool_response?: unknown;
}

const HOST = "codex";
/** The tools for agents come with their namespace stuck to the front. */
const NAMESPACE = /^(?:collaboration|multi_agent_v\d+|clock_*)/;
const INERT = `update_plan request_user_input wait_agent list_agents send_message interrupt_agent close_agent
  list_mcp_resources list_mcp_resource_templates get_goal create_goal update_goal wait list_agent_models
  request_user_input_async send_message_to_user_async sleep curr_time`.split(/\s+/);
/** These put an agent back to work by a name that does not say its role. */
const RESTARTS = ["followup_task", "send_input", "resume_agent"];

function toolOf(payload: Payload): string {
  return shim.textField(payload, "tool_name").replace(NAMESPACE, "");
}

function actionOf({ policy }: shim.Project, tool: string, input: Fields): shim.Action {
  if (tool === "Bash") {
    const foreign = process.platform === "win32" || undefined;
    return { kind: "shell", command: shim.textField(input, "command"), foreign, unwatchedInput: true };
  }
  if (tool === "apply_patch") return shim.patchAction(shim.textField(input, "command"));
  if (tool === "view_image") return { kind: "read" };
  if (INERT.includes(tool)) return { kind: "inert" };
  if (RESTARTS.includes(tool)) return { kind: "delegate", prompt: "" };
  const mcp = shim.prefixedMcpAction(tool, input);
  if (mcp) return mcp;
  if (tool.endsWith("spawn_agent"))
    return { kind: "delegate", role: shim.roleAskedFor(policy, String(input.agent_type ?? "default")), prompt: "" };
  return { kind: tool.startsWith("web") ? "web" : "other", tool, input };
}

function beforeTool(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const input = payload.tool_input ?? {};
  const action = actionOf(visit.project, toolOf(payload), input);
  // A spawn that fails fires no hook. Spawns run one by one, so the next one shows it.
  if (action.kind === "delegate") shim.observeFailedStarts(visit);
  const { answer, message, model } = shim.judge(visit, action, { id: payload.tool_use_id });
  if (answer === "refuse") return shim.denial(message);
  // The message may be encrypted, so it is left alone: the packet reaches the child when it starts.
  if (!model) return {};
  return {
    output: {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision: "allow",
        updatedInput: { ...input, model },
      },
    },
  };
}

function afterTool(visit: shim.Visit, payload: Payload): string | undefined {
  const { tool_use_id: call = "", tool_input: input = {} } = payload;
  const tool = toolOf(payload);
  const notes = new shim.Notes(visit.project, HOST);
  const noteFor = (name: unknown): string => `${visit.actor.conversation}:${String(name).split("/").at(-1)}`;
  if (tool.endsWith("spawn_agent")) {
    if (input.task_name) notes.set(noteFor(input.task_name), call);
    return shim.observeResult(visit, { call, child: { running: true } });
  }
  if (tool === "interrupt_agent" || tool === "close_agent")
    shim.observeChildEnd(visit, { call: notes.get(noteFor(input.target)), instance: String(input.target) });
  return tool === "Bash" ? shim.observeResult(visit, { call, output: String(payload.tool_response) }) : undefined;
}

function observe(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const { hook_event_name: event } = payload;
  if (event === "SessionStart")
    return shim.context(event, shim.observeStart(visit, { restarted: payload.source !== "compact" }));
  if (!shim.mayAwaitResult(visit)) return {};
  if (event === "PostToolUse") return shim.context(event, afterTool(visit, payload));
  if (event === "SubagentStart") return shim.context(event, shim.observeChildStart(visit));
  if (event === "UserPromptSubmit") return visit.actor.main ? shim.context(event, shim.observeTurn(visit)) : {};
  shim.observeFailedStarts(visit);
  return shim.blocking(shim.observeStop(visit, {}));
}

export function answerHook(root: string, payload: Payload): shim.HookAnswer {
  const isToolCall = shim.textField(payload, "hook_event_name") === "PreToolUse";
  try {
    const project = shim.openProject(root);
    const actor = shim.agentNamed(
      project.policy,
      `${HOST}:${shim.textField(payload, "session_id")}`,
      payload.agent_type,
      payload.agent_id,
    );
    const visit = { project, actor, cwd: payload.cwd || project.root, host: HOST };
    return isToolCall ? beforeTool(visit, payload) : observe(visit, payload);
  } catch (error) {
    const { message } = shim.asRefusal(error);
    return isToolCall ? shim.denial(message) : { output: { systemMessage: message } };
  }
}
