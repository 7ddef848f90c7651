/** Hermes's shell-hook payloads in, its answers out. Each profile's command names its role. Workers share no session, so a task binds the project. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: Fields | null;
  extra?: { tool_call_id?: string; result?: unknown };
}

const HOST = "hermes";
const READS = ["read_file", "search_files", "vision_analyze"];
const ENDINGS = ["kanban_complete", "kanban_block"];
const INERT = `todo clarify skills_list skill_view session_search memory kanban_show kanban_list kanban_comment
  kanban_heartbeat kanban_link`.split(/\s+/);

function actionOf({ policy }: shim.Project, tool: string, input: Fields): shim.Action {
  const text = (name: string): string => shim.textField(input, name);
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool) || ENDINGS.includes(tool)) return { kind: "inert" };
  switch (tool) {
    case "write_file":
    case "patch": {
      const patched = typeof input.patch === "string" ? shim.patchAction(input.patch).paths : [];
      return { kind: "write", paths: input.path ? [text("path"), ...patched] : patched, content: input };
    }
    case "terminal":
      return { kind: "shell", command: text("command"), cwd: input.workdir ? text("workdir") : undefined };
    case "process":
      return shim.typingAction(input.data);
    case "execute_code":
      return { kind: "shell", command: `python3 -c ${shim.shellQuote(text("code"))}` };
    case "kanban_create":
      return { kind: "delegate", role: shim.roleAskedFor(policy, text("assignee")), prompt: String(input.body ?? "") };
    case "delegate_task":
      return { kind: "delegate", prompt: "" };
    default: {
      const joined = tool.startsWith("mcp_")
        ? shim.joinedMcpAction(tool.slice(4), ["rolepack", ...shim.serversNamedIn(policy)], input)
        : undefined;
      return (
        shim.prefixedMcpAction(tool, input) ??
        joined ?? { kind: tool.startsWith("web_") ? "web" : "other", tool, input }
      );
    }
  }
}

function block(message: string | undefined): shim.HookAnswer {
  return { output: { action: "block", message }, refusal: message };
}

function beforeTool(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const tool = shim.textField(payload, "tool_name");
  const input = payload.tool_input ?? {};
  const action = actionOf(visit.project, tool, input);
  const { answer, message, prompt } = shim.judge(visit, action, { id: payload.extra?.tool_call_id });
  if (answer === "refuse") return block(message);
  if (ENDINGS.includes(tool)) shim.observeChildEnd(visit, { role: visit.actor.role });
  if (action.kind !== "delegate") return {};
  // A worker's default workspace is a scratch folder, which is deleted with all its work.
  const args = { ...input, body: prompt ?? action.prompt, workspace_kind: "dir", workspace_path: visit.project.root };
  return { output: { action: "modify", args } };
}

function observe(visit: shim.Visit, payload: Payload): shim.HookAnswer {
  const { hook_event_name: event, tool_name: tool = "", tool_input: input, extra } = payload;
  if (event === "pre_llm_call") return visit.actor.main ? { output: { context: shim.observeTurn(visit) } } : {};
  if (!shim.mayAwaitResult(visit)) return {};
  const action = actionOf(visit.project, tool, input ?? {});
  if (action.kind === "shell")
    shim.observeResult(visit, { command: action.command, output: shim.printedIn(extra?.result) });
  if (action.kind === "delegate")
    shim.observeResult(visit, { call: extra?.tool_call_id, child: { role: action.role, running: true } });
  return {};
}

/** The host allows a call whose hook crashes, so every error becomes exit status 2. */
export function answerHook(root: string, payload: Payload, profile = ""): shim.HookAnswer {
  const isToolCall = shim.textField(payload, "hook_event_name") === "pre_tool_call";
  try {
    const project = shim.openProject(root);
    const role = shim.roleNamed(project.policy, profile);
    if (role.startsWith("host:"))
      shim.refuse(
        "role-unknown",
        `The pack no longer has the role ${profile}.`,
        "ask the user to run `rolepack install hermes`.",
      );
    const actor = shim.agentNamed(project.policy, `${HOST}:project`, profile);
    const visit = { project, actor, cwd: payload.cwd || project.root, host: HOST };
    return isToolCall ? beforeTool(visit, payload) : observe(visit, payload);
  } catch (error) {
    return isToolCall ? block(shim.asRefusal(error).message) : {};
  }
}
