/** Claude Code's hook payloads in, its answers out. */
import { join } from "node:path";
import { tryParseJson } from "../../core/json.ts";
import { SERVER_NAME } from "../../core/names.ts";
import { pluginName, withoutPrefix } from "../../core/plugin.ts";
import type { Policy } from "../../core/policy.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { borrowerOf } from "../borrowers.ts";
import { blocking, denial, numberIn, observation, preToolUse } from "../shared/answers.ts";
import { requestsIn } from "./usage.ts";

export interface Payload {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string;
  cwd?: string;
  permission_mode?: string;
  agent_id?: string;
  agent_type?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput;
  tool_use_id?: string;
  tool_response?: {
    stdout?: string;
    persistedOutputPath?: string;
    exitMeaning?: string;
    interrupted?: boolean;
    backgroundTaskId?: string;
    agentId?: string;
    status?: string;
  };
  error?: string;
  is_interrupt?: boolean;
  last_assistant_message?: string;
  prompt?: string;
  source?: string;
  file_path?: string;
  command_name?: string;
  command_args?: string;
  background_tasks?: { id: string; type: string; status: string }[];
}

/** The only values that the Agent tool takes as `model`. */
const MODEL_ALIASES = ["haiku", "sonnet", "opus", "fable"];
const DELEGATING = ["Agent", "Task"];

const startAgent = shim.delegate("subagent_type", "prompt", "general-purpose");

/** The host puts a plugin's name before each of its servers. The pack's rules name the team's servers without it. */
function withoutPlugin(tool: string, { pack }: Policy): string {
  const [, plugin, server] = /^mcp__plugin_([a-z\d-]+)_(.+?)__/.exec(tool) ?? [];
  return server === SERVER_NAME || plugin === pluginName(pack.name) ? tool.replace(`plugin_${plugin}_`, "") : tool;
}

/** A plugin's server is not told whether a person is there, but it is told how the host was started. */
function isAttended({
  CLAUDE_CODE_SESSION_ATTENDED: attended,
  CLAUDE_CODE_ENTRYPOINT: entry,
}: NodeJS.ProcessEnv): boolean {
  return attended === undefined ? entry === "cli" : attended === "1";
}

const tools: shim.ToolTable = {
  known: {
    ...shim.each("Read LSP", shim.read),
    ...shim.each("Glob LS", shim.list),
    Grep: shim.search("files_with_matches"),
    ...shim.each("Write Edit MultiEdit NotebookEdit", shim.write("file_path", "notebook_path", "path")),
    ...shim.each("WebFetch WebSearch", shim.web),
    ...shim.each(
      `AskUserQuestion TodoWrite TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop ToolSearch EnterPlanMode
      ExitPlanMode CronList CronDelete ReadNotifications ReportFindings ListMcpResourcesTool
      SubagentHandback StructuredOutput ListAgents EnterWorktree ExitWorktree PushNotification DeferredToolPlaceholder`,
      shim.inert,
    ),
    // No hook runs where a remote agent works.
    ...shim.each(DELEGATING.join(" "), (input, ...rest) =>
      (input.isolation === "remote" ? shim.blindDelegate : startAgent)(input, ...rest),
    ),
    ...shim.each("CronCreate ScheduleWakeup", (input, tool) => ({
      kind: "schedule",
      tool,
      prompt: String(input.prompt ?? ""),
    })),
    ReadMcpResourceTool: shim.resource,
    Bash: shim.shell(),
    PowerShell: shim.shell([], { powershell: true }),
    Monitor: (input, ...rest) => (input.command === undefined ? shim.unknown : shim.shell())(input, ...rest),
    Skill: (input, _tool, policy) => {
      const name = shim.textField(input, "skill");
      return { kind: "skill", name: withoutPrefix(policy, name) ?? name };
    },
    SendMessage: (input, ...rest) => (input.to === "main" ? shim.inert : shim.blindDelegate)(input, ...rest),
    Workflow: shim.blindDelegate,
  },
  other: (input, tool, policy) =>
    shim.prefixedMcpAction(withoutPlugin(tool, policy), input) ?? { kind: "other", tool, input },
};

/** A child's files lie beside the conversation's transcript. */
function fileOfChild({ transcript_path: transcript, agent_id: id }: Payload, ending: string): string | undefined {
  return transcript && id && join(transcript.replace(/\.jsonl$/, ""), "subagents", `agent-${id}.${ending}`);
}

/** The host notes which call started each child. */
function startingCall(payload: Payload): string | undefined {
  const path = fileOfChild(payload, "meta.json");
  return path ? tryParseJson<{ toolUseId?: string }>(shim.readText(path))?.toolUseId : undefined;
}

/** Only a failure names its status. Status 1 of `grep` and its kin is reported as a success that has a meaning. */
function exitCodeOf({ tool_response: response, error = "", is_interrupt: isInterrupt }: Payload): number | undefined {
  if (!response) return isInterrupt ? undefined : numberIn(error, /^Exit code (\d+)/);
  if (response.interrupted || response.backgroundTaskId) return undefined;
  return response.exitMeaning ? 1 : 0;
}

/** Of a failed command's long output the host keeps only the start, and saves the rest nowhere. */
function withCutNoted(error: string | undefined, { input }: shim.ToolCall): string | undefined {
  const isCut = /\[\d+ characters truncated\]/.test(error ?? "");
  return isCut ? `${error}\n(The host cut this output short. To see how it ends, run: ${input?.command})` : error;
}

function resultOf(tool: shim.ToolCall, payload: Payload): shim.HookEvent {
  const { tool_response: response, error } = payload;
  // Long output is cut short in the payload.
  const output = (): string | undefined =>
    (response?.persistedOutputPath && shim.readText(response.persistedOutputPath)) ||
    (response?.stdout ?? withCutNoted(error, tool));
  const child = { instance: response?.agentId, running: response?.status === "async_launched" };
  return {
    kind: "tool-result",
    tool,
    output,
    exitCode: exitCodeOf(payload),
    child: DELEGATING.includes(tool.name ?? "") ? child : undefined,
  };
}

function eventOf(payload: Payload): shim.HookEvent {
  const { command_name: name = "", command_args: args = "", prompt = "", background_tasks: background = [] } = payload;
  const tool = { name: payload.tool_name, input: payload.tool_input, id: payload.tool_use_id };
  switch (shim.textField(payload, "hook_event_name")) {
    case "PreToolUse": {
      // In auto mode a child gives its report through this tool.
      const message = tool.name === "SubagentHandback" ? String(tool.input?.message) : undefined;
      if (message && shim.handInOf(message)) return { kind: "hand-back", message };
      const dialog = isAttended(process.env) && payload.permission_mode !== "dontAsk";
      return { kind: "tool-call", tool, dialog };
    }
    case "PostToolUse":
    case "PostToolUseFailure":
      return resultOf(tool, payload);
    case "SessionStart":
      return { kind: "session-start", restarted: payload.source !== "compact" };
    case "UserPromptSubmit":
      // The host's own notices come wrapped in a tag.
      return { kind: "turn-start", typed: /^<[a-z-]+[ >]/.test(prompt) ? undefined : prompt };
    case "UserPromptExpansion":
      return prompt.trim().split(/\s/)[0] === `/${name}` ? { kind: "chat-command", name, args } : { kind: "ignored" };
    case "Stop":
    case "SubagentStop": {
      const running = background.filter(({ type, status }) => type === "subagent" && status === "running");
      return { kind: "stop", running: running.map(({ id }) => id), message: payload.last_assistant_message };
    }
    case "ConfigChange":
      return {
        kind: /"disableAllHooks"\s*:\s*true/.test(shim.readText(payload.file_path ?? "") ?? "")
          ? "hooks-off"
          : "ignored",
      };
    default:
      return { kind: "ignored" };
  }
}

function decode(payload: Payload): shim.Decoded {
  const { session_id: session, agent_type: name, agent_id: instance, cwd, prompt = "" } = payload;
  // A background child that reaches its turn limit gives no other sign.
  const ended = instance || !prompt ? undefined : /^<task-notification>\s*<task-id>(\w+)</.exec(prompt)?.[1];
  return {
    event: eventOf(payload),
    earlier: ended ? [{ kind: "child-end", instance: ended }] : undefined,
    identity: { kind: "named", session, name, instance, startedBy: startingCall(payload) },
    requests: () => requestsIn(fileOfChild(payload, "jsonl") ?? payload.transcript_path),
    cwd,
  };
}

function rewrite(input: shim.ToolInput, { agent, prompt, model, timeoutMs }: shim.Rewrite): shim.ToolInput | undefined {
  if (timeoutMs !== undefined)
    return { ...input, timeout: timeoutMs, ...(input.run_in_background ? { run_in_background: false } : {}) };
  if (prompt === undefined && (model === undefined || input.model === undefined)) return undefined;
  // The caller's `model` would override the role's. A full model name reaches the child through its agent file.
  const alias = MODEL_ALIASES.find((each) => each === model);
  return { ...input, subagent_type: agent, prompt: prompt ?? input.prompt, model: model ? alias : input.model };
}

function encode(outcome: shim.Outcome, payload: Payload): shim.CommandAnswer {
  const { hook_event_name: hookEventName, tool_input: input = {}, prompt = "" } = payload;
  switch (outcome.kind) {
    case "refuse":
      return (hookEventName === "UserPromptExpansion" ? blocking : denial)(shim.wordRefusal(outcome.refusal));
    case "grant":
      return preToolUse({ permissionDecision: "allow" });
    case "ask":
      return preToolUse({
        permissionDecision: "ask",
        permissionDecisionReason: outcome.question,
        updatedInput: rewrite(input, outcome),
      });
    case "pass": {
      const updatedInput = rewrite(input, outcome);
      return updatedInput ? preToolUse({ updatedInput }) : {};
    }
    case "reply": {
      const additionalContext = `rolepack: ${outcome.text}`;
      // The person is shown where the task stands. What comes next is for the model.
      const systemMessage = `rolepack: ${outcome.summary}`;
      return { output: { systemMessage, hookSpecificOutput: { hookEventName, additionalContext } } };
    }
    case "hold":
      if (hookEventName === "PreToolUse") return denial(outcome.reason);
      // Added context makes the agent go on as a block does, and the host then does not echo the hook's command line.
      return observation(
        hookEventName.endsWith("Stop") ? { kind: "tell", text: outcome.reason } : outcome,
        hookEventName,
      );
    default:
      // A chat command brings its own advice.
      return outcome.kind === "tell" && prompt.startsWith("/") ? {} : observation(outcome, hookEventName);
  }
}

export const adapter: shim.CommandAdapter<Payload> = { host: "claude-code", tools, decode, encode, borrowerOf };
