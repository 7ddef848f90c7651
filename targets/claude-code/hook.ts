/** Claude Code's hook payloads in, its answers out. */
import { join } from "node:path";
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  session_id: string;
  transcript_path?: string;
  cwd?: string;
  permission_mode?: string;
  agent_id?: string;
  agent_type?: string;
  tool_name?: string;
  tool_input?: Fields;
  tool_use_id?: string;
  tool_response?: { stdout?: string; persistedOutputPath?: string; agentId?: string; status?: string };
  error?: string;
  prompt?: string;
  source?: string;
  file_path?: string;
  command_name?: string;
  command_args?: string;
  background_tasks?: { id: string; type: string; status: string }[];
  cursor_version?: string;
  timestamp?: unknown;
}

const HOST = "claude-code";
const READS = ["Read", "Grep", "Glob", "LS", "LSP"];
const WRITES = ["Write", "Edit", "MultiEdit", "NotebookEdit"];
const DELEGATES = ["Agent", "Task"];
const INERT =
  `AskUserQuestion TodoWrite TaskCreate TaskGet TaskUpdate TaskList TaskOutput TaskStop ToolSearch EnterPlanMode
  ExitPlanMode CronList CronDelete ReadNotifications ReportFindings ListMcpResourcesTool`.split(/\s+/);
/** The only values that the Agent tool takes as `model`. */
const MODEL_ALIASES = ["haiku", "sonnet", "opus", "fable"];

/** The host notes beside the transcript which call started each child. */
function startingCall({ transcript_path: transcript, agent_id: id }: Payload): string | undefined {
  const text =
    transcript && shim.readText(join(transcript.replace(/\.jsonl$/, ""), "subagents", `agent-${id}.meta.json`));
  return text ? JSON.parse(text).toolUseId : undefined;
}

function agentOf({ policy }: shim.Project, payload: Payload): shim.Agent {
  const agent = shim.agentNamed(
    policy,
    `${HOST}:${shim.textField(payload, "session_id")}`,
    payload.agent_type,
    payload.agent_id,
  );
  return payload.agent_id ? { ...agent, startedBy: startingCall(payload) } : agent;
}

function actionOf({ policy }: shim.Project, tool: string, input: Fields): shim.Action {
  const text = (...names: string[]): string => shim.textField(input, ...names);
  const mcp = shim.prefixedMcpAction(tool, input);
  if (mcp) return mcp;
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool) || (tool === "SendMessage" && input.to === "main")) return { kind: "inert" };
  if (WRITES.includes(tool))
    return { kind: "write", paths: [text("file_path", "notebook_path", "path")], content: input };
  if (DELEGATES.includes(tool) && input.isolation !== "remote") {
    const role = shim.roleAskedFor(policy, String(input.subagent_type ?? "general-purpose"));
    return { kind: "delegate", role, prompt: String(input.prompt ?? "") };
  }
  if (tool === "Bash" || tool === "PowerShell" || (tool === "Monitor" && input.command !== undefined)) {
    return { kind: "shell", command: text("command"), foreign: tool === "PowerShell" || undefined };
  }
  if (tool === "WebFetch" || tool === "WebSearch") return { kind: "web", tool, input };
  if (tool === "CronCreate" || tool === "ScheduleWakeup")
    return { kind: "schedule", tool, prompt: String(input.prompt ?? "") };
  if (tool === "Skill") return { kind: "skill", name: text("skill").replace(policy.prefix, "") };
  // These start or restart agents without saying which, or where no hook runs.
  return [...DELEGATES, "Workflow", "SendMessage"].includes(tool)
    ? { kind: "delegate", prompt: "" }
    : { kind: "other", tool, input };
}

function rewrite(
  { policy }: shim.Project,
  action: shim.Action,
  input: Fields,
  { prompt, model, timeoutMs }: shim.Ruling,
): Fields | undefined {
  if (timeoutMs !== undefined)
    return { ...input, timeout: timeoutMs, ...(input.run_in_background ? { run_in_background: false } : {}) };
  if (action.kind !== "delegate" || (prompt === undefined && (model === undefined || input.model === undefined)))
    return undefined;
  // The caller's `model` would override the role's. A full model name reaches the child through its agent file.
  const alias = MODEL_ALIASES.find((each) => each === model);
  return {
    ...input,
    subagent_type: policy.prefix + action.role,
    prompt: prompt ?? input.prompt,
    model: model ? alias : input.model,
  };
}

function beforeTool(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const input = payload.tool_input ?? {};
  const action = actionOf(visit.project, shim.textField(payload, "tool_name"), input);
  const dialog = process.env.CLAUDE_CODE_SESSION_ATTENDED === "1" && payload.permission_mode !== "dontAsk";
  const ruling = shim.judge(visit, action, { id: payload.tool_use_id, dialog });
  if (ruling.answer === "refuse") return shim.denial(ruling.message);
  const permissionDecision = { grant: "allow", ask: "ask", silent: undefined }[ruling.answer];
  const updatedInput = rewrite(visit.project, action, input, ruling);
  if (!permissionDecision && !updatedInput) return {};
  return {
    output: {
      hookSpecificOutput: {
        hookEventName: "PreToolUse",
        permissionDecision,
        permissionDecisionReason: ruling.message,
        updatedInput,
      },
    },
  };
}

function afterTool(
  visit: shim.Visit,
  { tool_name: tool = "", tool_use_id: call = "", tool_response: response, error }: Payload,
): string | undefined {
  // Long output is cut short in the payload, and the marker stands at its end.
  const output =
    (response?.persistedOutputPath && shim.readText(response.persistedOutputPath)) || (response?.stdout ?? error);
  const child = DELEGATES.includes(tool)
    ? { instance: response?.agentId, running: response?.status === "async_launched" }
    : undefined;
  return shim.observeResult(visit, { call, output, child });
}

function beforePrompt(visit: shim.Visit, { prompt = "" }: Payload): string | undefined {
  // A background child that reaches its turn limit gives no other sign.
  const instance = /^<task-notification>\s*<task-id>(\w+)</.exec(prompt)?.[1];
  if (instance) shim.observeChildEnd(visit, { instance });
  const advice = shim.observeTurn(visit);
  return prompt.startsWith("/") ? undefined : advice;
}

function typedCommand(
  visit: shim.Visit,
  { command_name: name = "", command_args: args = "", prompt = "" }: Payload,
): shim.HookAnswer {
  if (!visit.actor.main || prompt.trim().split(/\s/)[0] !== `/${name}`) return {};
  const human: shim.Human = { kind: "human", channel: "chat", conversation: visit.actor.conversation };
  const result = shim.chatCommand({ ...visit, actor: human }, name, args);
  if (!result) return {};
  if (!result.ok) return shim.blocking(result.text);
  const text = `rolepack: ${result.text}`;
  return {
    output: {
      systemMessage: text.split("\nNext: ")[0],
      hookSpecificOutput: { hookEventName: "UserPromptExpansion", additionalContext: text },
    },
  };
}

function observe(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const { hook_event_name: hookEventName, background_tasks: background } = payload;
  const tell = (text?: string): shim.HookAnswer => shim.context(hookEventName, text);
  if (hookEventName === "UserPromptExpansion") return typedCommand(visit, payload);
  if (hookEventName === "SessionStart")
    return tell(shim.observeStart(visit, { restarted: payload.source !== "compact" }));
  if (!shim.mayAwaitResult(visit)) return {};
  switch (hookEventName) {
    case "PostToolUse":
    case "PostToolUseFailure":
      return tell(afterTool(visit, payload));
    case "UserPromptSubmit":
      return visit.actor.main ? tell(beforePrompt(visit, payload)) : {};
    case "Stop":
    case "SubagentStop": {
      const running = background
        ?.filter(({ type, status }) => type === "subagent" && status === "running")
        .map(({ id }) => id);
      return shim.blocking(shim.observeStop(visit, { running: running ?? [] }));
    }
    case "ConfigChange": {
      const switchesOff = /"disableAllHooks"\s*:\s*true/.test(shim.readText(payload.file_path ?? "") ?? "");
      return shim.blocking(
        switchesOff && shim.taskOf(visit)?.paused === false
          ? "rolepack: hooks stay on while a task is open. Pause or cancel it first."
          : undefined,
      );
    }
    default:
      return {};
  }
}

/** Other hosts run these hooks too, with payloads of their own. Their variables alone could be inherited ones. */
function borrowerOf(payload: Payload): string | undefined {
  if (payload.cursor_version !== undefined) return "cursor";
  if (process.env.COPILOT_PROJECT_DIR && payload.timestamp !== undefined) return "copilot";
  return process.env.DEVIN_PROJECT_DIR && !payload.transcript_path?.endsWith(".jsonl") ? "windsurf" : undefined;
}

export function answerHook(root: string, payload: Payload): shim.HookAnswer {
  const borrower = borrowerOf(payload);
  if (borrower) return shim.adapter<shim.HookAdapter>(root, borrower).answerHook(root, payload, "borrowed");
  const isToolCall = shim.textField(payload, "hook_event_name") === "PreToolUse";
  try {
    const project = shim.openProject(root);
    const visit = { project, actor: agentOf(project, payload), cwd: payload.cwd || project.root, host: HOST };
    return isToolCall ? beforeTool(visit, payload) : observe(visit, payload);
  } catch (error) {
    const { message } = shim.asRefusal(error);
    return isToolCall ? shim.denial(message) : { output: { systemMessage: message } };
  }
}
