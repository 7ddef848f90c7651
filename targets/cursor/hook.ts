/** Cursor's hook payloads in, its answers out. No payload names the calling agent, so a task binds the whole project. */
import * as shim from "../../runtime-shim/adapter-api.ts";
import { printedIn } from "../shared/answers.ts";

interface Payload {
  hook_event_name: string;
  generation_id?: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput | string;
  tool_use_id?: string;
  tool_output?: string;
  error_message?: string;
  subagent_type?: string;
  status?: string;
  loop_count?: number;
}

const tools: shim.ToolTable = {
  known: {
    Read: shim.read,
    ...shim.each("Glob List LS SemanticSearch ReadLints", shim.list),
    Grep: shim.search(),
    ...shim.each("Write Edit StrReplace Delete EditNotebook", shim.write("file_path", "path", "target_notebook")),
    ...shim.each("TodoWrite AskQuestion SwitchMode Await", shim.inert),
    ...shim.each("WebFetch WebSearch Fetch", shim.web),
    Shell: shim.shell(["working_directory", "cwd"], { powershell: shim.usesPowerShell() }),
    WriteShellStdin: (input) => shim.typingAction(input.chars, input.input, input.text),
    Task: shim.delegate("subagent_type", "prompt", "generalPurpose"),
  },
  other(input, tool) {
    const name = /^MCP:(.+)$/.exec(tool)?.[1];
    if (!name) return { kind: "other", tool, input };
    return shim.isOperation(name) ? { kind: "operation", name, args: input } : { kind: "mcp", tool: name, input };
  },
};

/** Claude Code's hooks, which Cursor runs too, spell the events with a capital. */
function eventName(payload: Payload): string {
  return String(payload.hook_event_name).replace(/^./, (letter) => letter.toLowerCase());
}

function inputOf({ tool_input: input = {} }: Payload): shim.ToolInput {
  return typeof input === "string" ? JSON.parse(input) : input;
}

function eventOf(payload: Payload): shim.HookEvent {
  const { tool_name: name, tool_use_id: id, tool_output: printed, error_message: error } = payload;
  shim.textField(payload, "hook_event_name");
  const event = eventName(payload);
  const tool = { name, id, input: inputOf(payload) };
  switch (event) {
    case "preToolUse":
      return { kind: "tool-call", tool };
    case "postToolUse":
    case "postToolUseFailure": {
      const running = event === "postToolUse" && tool.input.run_in_background === true;
      const output = (): string | undefined => (printed ? printedIn(printed) : error);
      return { kind: "tool-result", tool, output, child: name === "Task" ? { running } : undefined };
    }
    case "sessionStart":
      return { kind: "session-start", restarted: false };
    case "subagentStop":
      return { kind: "child-end", name: payload.subagent_type ?? "" };
    case "stop":
      // A turn that failed or was broken off is not continued, but nothing of it still runs.
      if (payload.status !== "completed") return { kind: "turn-start" };
      return { kind: "stop", id: `${payload.generation_id} ${payload.loop_count}` };
    default:
      return { kind: "ignored" };
  }
}

function decode(payload: Payload): shim.Decoded {
  return { event: eventOf(payload), identity: { kind: "unnamed" }, cwd: payload.cwd };
}

function outputFor(outcome: shim.Outcome, payload: Payload): object {
  switch (outcome.kind) {
    case "refuse": {
      const message = shim.wordRefusal(outcome.refusal);
      return { permission: "deny", user_message: message, agent_message: message };
    }
    case "pass": {
      const { prompt, model, timeoutMs } = outcome;
      // A command otherwise gets 30 s.
      if (timeoutMs !== undefined) return { updated_input: { ...inputOf(payload), timeout: timeoutMs } };
      return prompt === undefined ? {} : { updated_input: { ...inputOf(payload), prompt, ...(model && { model }) } };
    }
    case "tell":
      return ["sessionStart", "postToolUse"].includes(eventName(payload)) ? { additional_context: outcome.text } : {};
    case "hold":
      return { followup_message: outcome.reason };
    default:
      // A tool's name does not say whose server it is, so even an operation is left to Cursor's own permissions.
      return {};
  }
}

/** It always prints an object, since Cursor takes an empty answer for a failure. */
function encode(outcome: shim.Outcome, payload: Payload): shim.CommandAnswer {
  return { output: outputFor(outcome, payload) };
}

export const adapter: shim.CommandAdapter<Payload> = { host: "cursor", tools, decode, encode };
