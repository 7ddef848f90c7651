/** Gemini CLI's hook payloads in, its answers out. No payload names the caller, but one child runs at a time. */
import { STEP_VARIABLE } from "../../core/names.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { numberIn, observation } from "../shared/answers.ts";

interface Payload {
  hook_event_name: string;
  session_id: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput;
  tool_response?: { llmContent?: unknown };
  prompt?: string;
  prompt_response?: string;
  mcp_context?: { server_name: string; tool_name: string };
}

// Under GitHub Actions the host hides every variable from its hooks but those with its own prefix.
process.env[STEP_VARIABLE] ??= process.env[`GEMINI_CLI_${STEP_VARIABLE}`] ?? "";

const tools: shim.ToolTable = {
  known: {
    read_file: shim.read,
    ...shim.each("list_directory glob get_internal_docs", shim.list),
    ...shim.each("grep_search read_many_files", shim.search()),
    ...shim.each(
      `write_todos ask_user update_topic enter_plan_mode exit_plan_mode activate_skill list_mcp_resources
      list_background_processes read_background_output save_memory`,
      shim.inert,
    ),
    ...shim.each("write_file replace", shim.write("file_path")),
    ...shim.each("web_fetch google_web_search", shim.web),
    run_shell_command: shim.shell(["dir_path"], { powershell: process.platform === "win32" || undefined }),
    read_mcp_resource: shim.resource,
    invoke_agent: shim.delegate("agent_name", "prompt"),
  },
  other: shim.unknown,
};

/** A command that ran to its end is followed by lines of the host's own, which name its status unless that is 0. */
function exitCodeIn(result: string): number | undefined {
  const [, footer] =
    /((?:\n(?:Error|Exit Code|Signal|Background PIDs): .*){0,4})\nProcess Group PGID: \d+(?:\n<\/untrusted_context>)?\s*$/.exec(
      result,
    ) ?? [];
  if (footer === undefined || !/^(?:<untrusted_context>\n)?Output: /.test(result) || footer.includes("\nSignal: "))
    return undefined;
  return numberIn(footer, /.*\nExit Code: (-?\d+)/s) ?? 0;
}

function eventOf(payload: Payload): shim.HookEvent {
  const { tool_name: name, tool_input: input, mcp_context: mcp } = payload;
  const tool = { name, input, mcp: mcp && { server: mcp.server_name, tool: mcp.tool_name } };
  switch (shim.textField(payload, "hook_event_name")) {
    case "BeforeTool":
      return name === "complete_task"
        ? { kind: "hand-back", message: String(input?.result) }
        : { kind: "tool-call", tool };
    case "AfterTool": {
      const child = name === "invoke_agent" ? { running: false } : undefined;
      const text = String(payload.tool_response?.llmContent);
      return { kind: "tool-result", tool, output: () => text, exitCode: exitCodeIn(text), child };
    }
    case "SessionStart":
      return { kind: "session-start", restarted: true };
    case "BeforeAgent":
      return { kind: "turn-start", typed: payload.prompt };
    default:
      return { kind: "stop", running: [], message: payload.prompt_response };
  }
}

function decode(payload: Payload): shim.Decoded {
  const event = eventOf(payload);
  // Only the events of tools fire for a child.
  const from = payload.hook_event_name.endsWith("Tool") ? "current" : "main";
  return { event, identity: { kind: "sequential", session: payload.session_id, from }, cwd: payload.cwd };
}

function encode(
  outcome: shim.Outcome,
  { hook_event_name: hookEventName, tool_input: input }: Payload,
): shim.CommandAnswer {
  if (outcome.kind === "refuse") return { output: { decision: "deny", reason: shim.wordRefusal(outcome.refusal) } };
  if (outcome.kind === "hold" && hookEventName === "BeforeTool")
    return { output: { decision: "deny", reason: outcome.reason } };
  if (outcome.kind !== "pass" || outcome.prompt === undefined) return observation(outcome, hookEventName);
  return { output: { hookSpecificOutput: { hookEventName, tool_input: { ...input, prompt: outcome.prompt } } } };
}

export const adapter: shim.CommandAdapter<Payload> = { host: "gemini-cli", tools, decode, encode };
