/** Copilot CLI's hook payloads in, its answers out. It also runs Claude Code's hooks, in a dialect of its own. */

import * as shim from "../../runtime-shim/adapter-api.ts";
import { agentName, roleName } from "./names.ts";

type Fields = Record<string, unknown>;

interface Payload {
  sessionId: string;
  cwd?: string;
  agentId?: string;
  agentType?: string;
  parentAgentId?: string;
  toolName?: string;
  toolArgs?: Fields | string;
  toolResult?: { textResultForLlm?: string };
  error?: string;
  prompt?: string;
}

const HOST = "copilot";
const HOOKS = ".github/hooks/rolepack.json";
const READS = ["view", "grep", "rg", "glob", "lsp", "Read", "Grep", "Glob"];
const WRITES = ["create", "edit", "apply_patch", "Write", "Edit"];
const SHELLS = ["bash", "powershell", "Bash"];
const DELEGATES = ["task", "Agent"];
const INERT =
  `report_intent ask_user update_todo sql session_store_sql skill task_complete exit_plan_mode read_agent list_agents read_bash
  stop_bash list_bash read_powershell stop_powershell list_powershell fetch_copilot_cli_documentation AskUserQuestion
  TodoWrite`.split(/\s+/);

function inputOf({ toolArgs = {} }: Payload): Fields {
  return typeof toolArgs === "string" ? {} : toolArgs;
}

function actionOf({ policy }: shim.Project, payload: Payload): shim.Action {
  const tool = shim.textField(payload, "toolName");
  const input = inputOf(payload);
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool)) return { kind: "inert" };
  if (WRITES.includes(tool)) {
    return typeof payload.toolArgs === "string"
      ? shim.patchAction(payload.toolArgs)
      : { kind: "write", paths: [shim.textField(input, "path")], content: input };
  }
  if (SHELLS.includes(tool))
    return { kind: "shell", command: shim.textField(input, "command"), foreign: tool === "powershell" || undefined };
  if (tool === "write_bash" || tool === "write_powershell") return shim.typingAction(input.input);
  if (DELEGATES.includes(tool))
    return {
      kind: "delegate",
      role: shim.roleAskedFor(policy, roleName(shim.textField(input, "agent_type"))),
      prompt: String(input.prompt ?? ""),
    };
  if (tool === "write_agent") return { kind: "delegate", prompt: "" };
  if (/^web_?(?:fetch|search)$/i.test(tool)) return { kind: "web", tool, input };
  const mcp = tool.includes("-") && shim.joinedMcpAction(tool, ["rolepack", ...shim.serversNamedIn(policy)], input);
  return mcp || { kind: "other", tool, input };
}

function deny(permissionDecisionReason: string | undefined): Fields {
  return { permissionDecision: "deny", permissionDecisionReason };
}

function beforeTool(visit: shim.Visit, payload: Payload, id: string | undefined): Fields | undefined {
  const { project, actor } = visit;
  const action = actionOf(project, payload);
  if (action.kind === "operation" && !project.policy.hosts[HOST])
    shim.refuse(
      "hooks-off",
      "This project is not built for Copilot.",
      "ask the user to add the target `copilot`, and build.",
    );
  const { answer, message, prompt, model, timeoutMs } = shim.judge(visit, action, { id });
  if (answer === "refuse") return deny(message);
  // Any other `allow` would skip the user's own permissions.
  if (answer === "grant") return { permissionDecision: "allow" };
  const input = inputOf(payload);
  if (timeoutMs !== undefined)
    return { modifiedArgs: { ...input, mode: "sync", initial_wait: Math.ceil(timeoutMs / 1000) } };
  if (action.kind !== "delegate") return undefined;
  // A grandchild is told only its parent's id.
  if (actor.instance) new shim.Notes(project, HOST).set(actor.instance, actor.conversation as string);
  if (!action.role || action.role.startsWith("host:")) return undefined;
  return {
    modifiedArgs: {
      ...input,
      agent_type: agentName(project.policy.prefix + action.role),
      ...(prompt && { prompt }),
      ...(model && { model }),
    },
  };
}

function afterTool(visit: shim.Visit, payload: Payload): string | undefined {
  const action = actionOf(visit.project, payload);
  const text = payload.toolResult?.textResultForLlm ?? payload.error ?? "";
  // Long output is moved to a file, and the marker stands at its end.
  const saved = /^Output too large[^\n]*? Saved to: (.+)/.exec(text)?.[1];
  const output = (saved && shim.readText(saved)) || text;
  if (action.kind === "shell") return shim.observeResult(visit, { command: action.command, output });
  if (action.kind !== "delegate" || !action.role) return undefined;
  const running = payload.error === undefined && inputOf(payload).mode === "background";
  return shim.observeResult(visit, { child: { role: action.role, prompt: action.prompt, running } });
}

function observe(visit: shim.Visit, event: string, payload: Payload): Fields | undefined {
  const tell = (additionalContext: string | undefined): Fields | undefined =>
    additionalContext ? { additionalContext } : undefined;
  if (event === "sessionStart") return tell(shim.observeStart(visit, { restarted: true }));
  if (!shim.mayAwaitResult(visit)) return undefined;
  if (event.startsWith("postToolUse")) return tell(afterTool(visit, payload));
  if (event === "agentStop") return shim.blocking(shim.observeStop(visit, {})).output as Fields | undefined;
  if (event !== "userPromptSubmitted") return undefined;
  return visit.actor.main ? tell(shim.observeTurn(visit)) : void shim.observeChildStart(visit, payload.prompt ?? "");
}

function answer(root: string, event: string, payload: Payload, id?: string): Fields | undefined {
  try {
    const project = shim.openProject(root);
    const { parentAgentId: parent, agentType, agentId } = payload;
    const conversation = parent
      ? (new shim.Notes(project, HOST).get(parent) ?? `${HOST}:${parent}`)
      : `${HOST}:${shim.textField(payload, "sessionId")}`;
    const visit = {
      project,
      actor: shim.agentNamed(project.policy, conversation, roleName(agentType ?? ""), agentId),
      cwd: payload.cwd || project.root,
      host: HOST,
    };
    return event === "preToolUse" ? beforeTool(visit, payload, id) : observe(visit, event, payload);
  } catch (error) {
    return event === "preToolUse" ? deny(shim.asRefusal(error).message) : undefined;
  }
}

/** Through Claude Code's hooks, limits and gates hold. No task can run, as that host's agent files give no operations here. */
function answerBorrowed(root: string, given: Fields): object | undefined {
  if (given.hook_event_name !== "PreToolUse" || shim.hasOwnHook(root, HOOKS)) return undefined;

  const { session_id, cwd, agent_id, agent_type, tool_name, tool_input } = given;
  const payload = {
    sessionId: session_id,
    cwd,
    agentId: agent_id,
    agentType: agent_type,
    toolName: tool_name,
    toolArgs: tool_input,
  };
  // Both of Claude Code's settings files run, with the same payload.
  const output = answer(root, "preToolUse", payload as Payload, shim.digest(given));
  return output?.permissionDecision ? { hookSpecificOutput: { hookEventName: "PreToolUse", ...output } } : undefined;
}

export function answerHook(root: string, payload: Payload & Fields, event = ""): shim.HookAnswer {
  return { output: event === "borrowed" ? answerBorrowed(root, payload) : answer(root, event, payload) };
}
