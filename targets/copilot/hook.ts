/** Copilot CLI's hook payloads in, its answers out. It also runs Claude Code's hooks, in a dialect of its own. */
import { BORROWED } from "../../core/names.ts";
import { PROJECT_ARGUMENT } from "../../core/plugin.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { blocking, hasOwnHook, numberIn, preToolUse } from "../shared/answers.ts";
import { agentName, roleName } from "./names.ts";

interface Payload {
  sessionId?: string;
  cwd?: string;
  agentId?: string;
  agentType?: string;
  parentAgentId?: string;
  toolName?: string;
  toolArgs?: shim.ToolInput | string;
  toolResult?: { textResultForLlm?: string };
  error?: string;
  prompt?: string;
  /** These are the fields of a borrowed hook's payload. */
  hook_event_name?: string;
  session_id?: string;
  agent_id?: string;
  agent_type?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput | string;
}

const HOST = "copilot";
const HOOKS = ".github/hooks/rolepack.json";
const DELEGATING = ["task", "Agent"];
/** A patch comes as bare text in place of the arguments, and is kept under a key that no tool has. */
const PATCH = "rolepack:patch";

const writePath = shim.write("path");
const startAgent = shim.delegate("agent_type", "prompt");

const tools: shim.ToolTable = {
  known: {
    ...shim.each("view Read", shim.read),
    ...shim.each("glob lsp Glob", shim.list),
    ...shim.each("grep rg Grep", shim.search("files_with_matches")),
    ...shim.each(
      `report_intent ask_user update_todo sql session_store_sql skill task_complete exit_plan_mode read_agent list_agents
      read_bash stop_bash list_bash read_powershell stop_powershell list_powershell fetch_copilot_cli_documentation
      AskUserQuestion TodoWrite`,
      shim.inert,
    ),
    ...shim.each("create edit apply_patch Write Edit", (input, ...rest) =>
      PATCH in input && !("path" in input) ? shim.patchAction(shim.textField(input, PATCH)) : writePath(input, ...rest),
    ),
    ...shim.each("bash Bash", shim.shell()),
    write_bash: (input) => shim.typingAction(input.input),
    write_powershell: (input) => ({ ...shim.typingAction(input.input), powershell: true }),
    ...shim.each(DELEGATING.join(" "), (input, ...rest) =>
      startAgent({ ...input, agent_type: roleName(shim.textField(input, "agent_type")) }, ...rest),
    ),
    ...shim.each("web_fetch web_search WebFetch WebSearch", shim.web),
    powershell: shim.shell([], { powershell: true }),
    write_agent: shim.blindDelegate,
  },
  other(input, tool, policy) {
    // A server that the pack does not name ends at the last hyphen before an underscore, or else at the first.
    const guessed = /^([^_]+)-[^-]*_/.exec(tool)?.[1] ?? (tool.split("-")[0] as string);
    const mcp = tool.includes("-")
      ? (shim.joinedMcpAction(tool, shim.serversNamedIn(policy), input) ?? shim.joinedMcpAction(tool, [guessed], input))
      : undefined;
    // Through Claude Code's hooks, limits and gates hold. No task can run, as that host's agent files give no operations here.
    if (mcp?.kind === "operation" && !policy.hosts[HOST])
      shim.refuse(
        "hooks-off",
        "This project is not built for Copilot.",
        "ask the user to add the target `copilot`, and build.",
      );
    return mcp ?? { kind: "other", tool, input };
  },
};

function inputOf({ toolArgs, tool_input }: Payload): shim.ToolInput {
  const given = toolArgs ?? tool_input ?? {};
  return typeof given === "string" ? { [PATCH]: given } : given;
}

function resultOf(tool: shim.ToolCall, { toolResult, error }: Payload): shim.HookEvent {
  const text = toolResult?.textResultForLlm ?? error ?? "";
  // Long output is moved to a file.
  const saved = /^Output too large[^\n]*? Saved to: (.+)/.exec(text)?.[1];
  const running = error === undefined && tool.input?.mode === "background";
  const child = DELEGATING.includes(tool.name ?? "") ? { running } : undefined;
  // Only the last line is the host's own. A command could print the same words.
  const exitCode = numberIn(text, /<shellId: \S+ completed with exit code (-?\d+)>\s*$/);
  return { kind: "tool-result", tool, output: () => (saved && shim.readText(saved)) || text, exitCode, child };
}

function eventOf(payload: Payload, { root, argument }: shim.PayloadSource): shim.HookEvent {
  const tool = { name: payload.toolName ?? payload.tool_name, input: inputOf(payload) };
  switch (argument) {
    case BORROWED:
      if (payload.hook_event_name !== "PreToolUse" || hasOwnHook(root, HOOKS)) return { kind: "ignored" };
      // Both of Claude Code's settings files run, with the same payload.
      return { kind: "tool-call", tool: { ...tool, id: shim.digest(payload) } };
    case "preToolUse":
      return { kind: "tool-call", tool };
    case "postToolUse":
    case "postToolUseFailure":
      return resultOf(tool, payload);
    case "sessionStart":
      return { kind: "session-start", restarted: true };
    case "userPromptSubmitted":
      return { kind: "turn-start", prompt: payload.prompt ?? "", typed: payload.prompt };
    default:
      return { kind: argument === "agentStop" ? "stop" : "ignored" };
  }
}

function decode(payload: Payload, source: shim.PayloadSource): shim.Decoded {
  const { parentAgentId: parent, cwd } = payload;
  const instance = payload.agentId ?? payload.agent_id;
  const name = roleName(payload.agentType ?? payload.agent_type ?? "");
  const event = eventOf(payload, source);
  // A grandchild is told only its parent's id.
  const startsAgent = event.kind === "tool-call" && DELEGATING.includes(event.tool.name ?? "");
  return {
    event,
    earlier: startsAgent && instance ? [{ kind: "child-link", key: instance }] : undefined,
    identity: {
      kind: "named",
      session: parent ?? payload.sessionId ?? payload.session_id,
      link: parent,
      name,
      instance,
    },
    cwd,
  };
}

function rewrite(input: shim.ToolInput, { agent, prompt, model, timeoutMs }: shim.Rewrite): shim.ToolInput | undefined {
  if (timeoutMs !== undefined) return { ...input, mode: "sync", initial_wait: Math.ceil(timeoutMs / 1000) };
  return agent
    ? { ...input, agent_type: agentName(agent), ...(prompt && { prompt }), ...(model && { model }) }
    : undefined;
}

function permissionFor(outcome: shim.Outcome): object | undefined {
  if (outcome.kind === "refuse")
    return { permissionDecision: "deny", permissionDecisionReason: shim.wordRefusal(outcome.refusal) };
  // Any other `allow` would skip the user's own permissions.
  return outcome.kind === "grant" ? { permissionDecision: "allow" } : undefined;
}

function encode(outcome: shim.Outcome, payload: Payload, { root, argument }: shim.PayloadSource): shim.CommandAnswer {
  const permission = permissionFor(outcome);
  if (argument === BORROWED) return permission ? preToolUse(permission) : {};
  // A plugin's server replaces the project's own, and the host tells it nothing of the project.
  if (outcome.kind === "grant")
    return { output: { ...permission, modifiedArgs: { ...inputOf(payload), [PROJECT_ARGUMENT]: root } } };
  if (outcome.kind === "hold") return blocking(outcome.reason);
  if (outcome.kind === "tell") return { output: { additionalContext: outcome.text } };
  const modifiedArgs = outcome.kind === "pass" ? rewrite(inputOf(payload), outcome) : undefined;
  return { output: modifiedArgs ? { modifiedArgs } : permission };
}

export const adapter: shim.CommandAdapter<Payload> = { host: HOST, tools, decode, encode };
