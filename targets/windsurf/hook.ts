/** Devin Local's hook payloads in, its answers out. No payload names the calling agent, so a task binds the whole project. */
import { BORROWED } from "../../core/names.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { blocking, hasOwnHook, observation, preToolUse, printedIn } from "../shared/answers.ts";

interface Payload {
  hook_event_name: string;
  tool_name?: string;
  tool_input?: shim.ToolInput;
  tool_use_id?: string;
  tool_response?: unknown;
  prompt?: string;
}

const HOOKS = ".devin/hooks.v1.json";

const tools: shim.ToolTable = {
  known: {
    ...shim.each("read notebook_read", shim.read),
    ...shim.each("glob find_file_by_name", shim.list),
    grep: shim.search(),
    ...shim.each(
      "todo_write skill ask_user_question exit_plan_mode get_output kill_shell read_subagent mcp_list_servers mcp_list_tools",
      shim.inert,
    ),
    ...shim.each("write edit notebook_edit", shim.write("file_path", "notebook_path", "path")),
    apply_patch: (input) => shim.patchAction(typeof input === "string" ? input : Object.values(input).join("\n")),
    exec: shim.shell(["workdir"], { powershell: shim.usesPowerShell() }),
    write_to_process: (input) => shim.typingAction(input.text_input, input.bytes_input, input.input),
    run_subagent: shim.delegate("profile", "task"),
    mcp_call_tool: (input) =>
      shim.mcpAction(shim.textField(input, "server_name"), shim.textField(input, "tool_name"), input.arguments),
  },
  other: (input, tool) =>
    shim.prefixedMcpAction(tool, input) ?? { kind: tool.startsWith("web") ? "web" : "other", tool, input },
};

function eventOf(payload: Payload): shim.HookEvent {
  const tool = { name: payload.tool_name, input: payload.tool_input, id: payload.tool_use_id };
  switch (shim.textField(payload, "hook_event_name")) {
    case "PreToolUse":
      return { kind: "tool-call", tool };
    case "PostToolUse":
      if (tool.name === "run_subagent")
        return {
          kind: "tool-result",
          tool,
          child: { running: tool.input?.is_background === true, name: String(tool.input?.profile) },
        };
      // Nobody has seen that a result carries its call's id, so a command is known by its text.
      return { kind: "tool-result", tool: { ...tool, id: undefined }, output: () => printedIn(payload.tool_response) };
    case "SessionStart":
      return { kind: "session-start", restarted: false };
    case "UserPromptSubmit":
      return { kind: "turn-start", typed: payload.prompt };
    case "Stop":
      return { kind: "stop" };
    default:
      return { kind: "ignored" };
  }
}

function decode(payload: Payload, { root, argument }: shim.PayloadSource): shim.Decoded {
  const isJudgedTwice = argument === BORROWED && hasOwnHook(root, HOOKS);
  return { event: isJudgedTwice ? { kind: "ignored" } : eventOf(payload), identity: { kind: "unnamed" } };
}

function encode(outcome: shim.Outcome, payload: Payload): shim.CommandAnswer {
  if (outcome.kind === "refuse") {
    const message = shim.wordRefusal(outcome.refusal);
    return { ...blocking(message), error: message };
  }
  if (outcome.kind === "pass" && outcome.prompt !== undefined)
    return preToolUse({ updatedInput: { ...payload.tool_input, task: outcome.prompt } });
  return outcome.kind === "fault" ? {} : observation(outcome, payload.hook_event_name);
}

export const adapter: shim.CommandAdapter<Payload> = { host: "windsurf", tools, decode, encode };
