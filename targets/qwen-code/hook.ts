/** Qwen Code's hook payloads in, its answers out. It ignores a rewritten call, so a child gets its packet as it starts. */
import * as shim from "../../runtime-shim/adapter-api.ts";
import { denial, observation } from "../shared/answers.ts";

interface Payload {
  hook_event_name: string;
  session_id?: string;
  cwd?: string;
  source?: string;
  agent_id?: string;
  agent_type?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput;
  tool_use_id?: string;
  tool_call_id?: string;
  tool_response?: { llmContent?: unknown; returnDisplay?: { subagentName?: string; status?: string } };
  error?: string;
  submitted_prompt?: string;
  last_assistant_message?: string;
  background_tasks?: { id: string; status: string }[];
}

const AGENT = "agent";
/** What a command printed stands between lines of the host's own. */
const SHELL_RESULT =
  /\nOutput: (.*)\nError: [^\n]*\nExit Code: (\d+)\nSignal: (?:\(none\)|0)\nProcess Group PGID: [^\n]*\s*$/s;

const startAgent = shim.delegate("subagent_type", "prompt", "general-purpose");

/** No test has seen the hooks hold for a fork, a teammate, or a child in another folder. */
function isPlainStart({ subagent_type: type, name, isolation, working_dir: folder }: shim.ToolInput): boolean {
  return String(type).toLowerCase() !== "fork" && !name && !isolation && !folder;
}

const tools: shim.ToolTable = {
  known: {
    ...shim.each("read_file zoom_image display_image lsp", shim.read),
    ...shim.each("glob list_directory", shim.list),
    grep_search: shim.search(),
    ...shim.each("write_file edit notebook_edit", shim.write("file_path", "notebook_path")),
    ...shim.each(
      "run_shell_command monitor",
      shim.shell(["directory"], { foreign: process.platform === "win32" || undefined }),
    ),
    ...shim.each("web_fetch web_search", shim.web),
    // The hook is told the real tool behind `tool_call`.
    ...shim.each(
      `tool_search tool_call todo_write save_memory ask_user_question enter_plan_mode exit_plan_mode list_agents task_stop
      task_create task_update task_list cron_list cron_delete get_goal update_goal propose_goal structured_output
      report_findings record_artifact record_source enter_worktree exit_worktree`,
      shim.inert,
    ),
    ...shim.each("cron_create loop_wakeup", (input, tool) => ({
      kind: "schedule",
      tool,
      prompt: String(input.prompt ?? ""),
    })),
    ...shim.each("send_message create_sub_session team_create workflow", shim.blindDelegate),
    [AGENT]: (input, ...rest) => (isPlainStart(input) ? startAgent : shim.blindDelegate)(input, ...rest),
    skill: (input, _tool, { prefix }) => ({ kind: "skill", name: shim.textField(input, "skill").replace(prefix, "") }),
    read_mcp_resource: shim.resource,
  },
  other: (input, tool) => shim.prefixedMcpAction(tool, input) ?? { kind: "other", tool, input },
};

function resultOf(tool: shim.ToolCall, { tool_response: response, error }: Payload): shim.HookEvent {
  if (tool.name === AGENT) {
    const { subagentName: name, status } = response?.returnDisplay ?? {};
    const child = { instance: name && `${name}-${tool.id}`, running: status === "background" };
    return { kind: "tool-result", tool, child };
  }
  const text = String(response?.llmContent ?? error ?? "");
  const [, printed = text, status] = SHELL_RESULT.exec(text) ?? [];
  return { kind: "tool-result", tool, output: () => printed, exitCode: status ? Number(status) : undefined };
}

function eventOf(payload: Payload): shim.HookEvent {
  const { tool_name: name, tool_input: input, submitted_prompt: typed, background_tasks: background = [] } = payload;
  // A child's id holds the model's id for the call that started it. Otherwise the host's own is used, which never repeats.
  const tool = { name, input, id: (name === AGENT && payload.tool_call_id) || payload.tool_use_id };
  switch (shim.textField(payload, "hook_event_name")) {
    case "PreToolUse":
      return { kind: "tool-call", tool };
    case "PostToolUse":
    case "PostToolUseFailure":
      return resultOf(tool, payload);
    case "SessionStart":
      return { kind: "session-start", restarted: payload.source !== "compact" };
    case "UserPromptSubmit":
      // This also fires each time that a tool's result goes to the model.
      return typed === undefined ? { kind: "ignored" } : { kind: "turn-start", typed };
    case "SubagentStart":
      return { kind: "child-start" };
    case "Stop":
    case "SubagentStop": {
      const running = background.flatMap(({ id, status }) => (status === "running" ? id : []));
      return { kind: "stop", running, message: payload.last_assistant_message };
    }
    default:
      return { kind: "ignored" };
  }
}

function decode(payload: Payload): shim.Decoded {
  const { session_id: session, agent_type: name, agent_id: instance, cwd } = payload;
  const identity: shim.Identity = instance
    ? { kind: "announced", session, name, instance }
    : { kind: "named", session };
  return { event: eventOf(payload), identity, cwd };
}

function encode(outcome: shim.Outcome, { hook_event_name: event }: Payload): shim.CommandAnswer {
  if (outcome.kind === "refuse") return denial(shim.wordRefusal(outcome.refusal));
  if (outcome.kind !== "tell" || !/[<>]/.test(outcome.text)) return observation(outcome, event);
  return observation(
    { kind: "tell", text: `${outcome.text}\n(The host has escaped each angle bracket above, as in HTML.)` },
    event,
  );
}

export const adapter: shim.CommandAdapter<Payload> = { host: "qwen-code", tools, decode, encode };
