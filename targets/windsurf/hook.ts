/** Devin Local's hook payloads in, its answers out. No payload names the calling agent, so a task binds the whole project. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  tool_name?: string;
  tool_input?: Fields;
  tool_use_id?: string;
  tool_response?: unknown;
}

const HOST = "windsurf";
const HOOKS = ".devin/hooks.v1.json";
const READS = ["read", "notebook_read", "grep", "glob", "find_file_by_name"];
const INERT = `todo_write skill ask_user_question exit_plan_mode get_output kill_shell read_subagent mcp_list_servers
  mcp_list_tools`.split(/\s+/);

function actionOf({ policy }: shim.Project, payload: Payload): shim.Action {
  const tool = shim.textField(payload, "tool_name");
  const input = payload.tool_input ?? {};
  const text = (...names: string[]): string => shim.textField(input, ...names);
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool)) return { kind: "inert" };
  switch (tool) {
    case "write":
    case "edit":
    case "notebook_edit":
      return { kind: "write", paths: [text("file_path", "notebook_path", "path")], content: input };
    case "apply_patch":
      return shim.patchAction(typeof input === "string" ? input : Object.values(input).join("\n"));
    case "exec":
      return { kind: "shell", command: text("command"), cwd: input.workdir ? text("workdir") : undefined };
    case "write_to_process":
      return shim.typingAction(input.text_input, input.bytes_input, input.input);
    case "run_subagent":
      return { kind: "delegate", role: shim.roleAskedFor(policy, text("profile")), prompt: String(input.task ?? "") };
    case "mcp_call_tool":
      return shim.mcpAction(text("server_name"), text("tool_name"), input.arguments);
    default:
      return shim.prefixedMcpAction(tool, input) ?? { kind: tool.startsWith("web") ? "web" : "other", tool, input };
  }
}

function block(reason: string | undefined): shim.HookAnswer {
  return { ...shim.blocking(reason), refusal: reason };
}

function beforeTool(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const { answer, message, prompt } = shim.judge(visit, actionOf(visit.project, payload), { id: payload.tool_use_id });
  if (answer === "refuse") return block(message);
  const updatedInput = { ...payload.tool_input, task: prompt };
  return prompt === undefined ? {} : { output: { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } } };
}

function afterTool(visit: shim.Visit, payload: Payload): string | undefined {
  const action = actionOf(visit.project, payload);
  if (action.kind === "shell")
    return shim.observeResult(visit, { command: action.command, output: shim.printedIn(payload.tool_response) });
  if (action.kind !== "delegate") return undefined;
  const running = payload.tool_input?.is_background === true;
  return shim.observeResult(visit, { call: payload.tool_use_id, child: { role: action.role, running } });
}

function observe(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const { hook_event_name: event } = payload;
  if (event === "SessionStart") return shim.context(event, shim.observeStart(visit, { restarted: false }));
  if (!shim.mayAwaitResult(visit)) return {};
  if (event === "PostToolUse") return shim.context(event, afterTool(visit, payload));
  if (event === "UserPromptSubmit") return shim.context(event, shim.observeTurn(visit));
  return event === "Stop" ? shim.blocking(shim.observeStop(visit, {})) : {};
}

export function answerHook(root: string, payload: Payload, how?: string): shim.HookAnswer {
  if (how === "borrowed" && shim.hasOwnHook(root, HOOKS)) return {};
  const isToolCall = shim.textField(payload, "hook_event_name") === "PreToolUse";
  try {
    const project = shim.openProject(root);
    const visit = { project, actor: shim.unnamedAgent(project.policy, HOST), cwd: project.root, host: HOST };
    return isToolCall ? beforeTool(visit, payload) : observe(visit, payload);
  } catch (error) {
    return isToolCall ? block(shim.asRefusal(error).message) : {};
  }
}
