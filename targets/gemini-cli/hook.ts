/**
 * Gemini CLI's hook payloads in, its answers out. No payload names the caller, but a delegation returns only when its
 * child ends. So one is allowed at a time, and every call in between is taken for that child's.
 */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  session_id: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: Fields;
  tool_response?: { llmContent?: unknown };
  mcp_context?: { server_name: string; tool_name: string };
}

interface Delegation {
  role: string;
  call: string;
}

const HOST = "gemini-cli";
const READS = ["read_file", "read_many_files", "list_directory", "glob", "grep_search", "get_internal_docs"];
const INERT = `write_todos ask_user update_topic enter_plan_mode exit_plan_mode activate_skill list_mcp_resources
  list_background_processes read_background_output`.split(/\s+/);

function actionOf({ policy }: shim.Project, payload: Payload): shim.Action {
  const { mcp_context: mcp, tool_input: input = {} } = payload;
  const tool = shim.textField(payload, "tool_name");
  if (mcp) return shim.mcpAction(mcp.server_name, mcp.tool_name, input);
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool)) return { kind: "inert" };
  if (tool === "write_file" || tool === "replace")
    return { kind: "write", paths: [shim.textField(input, "file_path")], content: input };
  if (tool === "run_shell_command") {
    const cwd = input.dir_path ? shim.textField(input, "dir_path") : undefined;
    return {
      kind: "shell",
      command: shim.textField(input, "command"),
      cwd,
      foreign: process.platform === "win32" || undefined,
    };
  }
  if (tool === "invoke_agent")
    return {
      kind: "delegate",
      role: shim.roleAskedFor(policy, shim.textField(input, "agent_name")),
      prompt: String(input.prompt ?? ""),
    };
  return { kind: tool === "web_fetch" || tool === "google_web_search" ? "web" : "other", tool, input };
}

function deny(reason: string | undefined): shim.HookAnswer {
  return reason ? { output: { decision: "deny", reason } } : {};
}

class Session {
  readonly main: shim.Visit;
  private readonly notes: shim.Notes;
  private readonly key: string;

  constructor(root: string, payload: Payload) {
    const project = shim.openProject(root);
    this.key = `${HOST}:${shim.textField(payload, "session_id")}`;
    this.notes = new shim.Notes(project, HOST);
    // Under GitHub Actions the host hides every variable from its hooks but those with its own prefix.
    process.env[shim.STEP_VARIABLE] ??= process.env[`GEMINI_CLI_${shim.STEP_VARIABLE}`] ?? "";
    const named = shim.agentNamed(project.policy, this.key);
    const actor: shim.Agent = named.main ? { ...named, evidence: "inferred" } : named;
    this.main = { project, actor, cwd: payload.cwd || project.root, host: HOST };
  }

  get open(): Delegation | undefined {
    return JSON.parse(this.notes.get(this.key) ?? "null") ?? undefined;
  }

  get caller(): shim.Visit {
    const { open, main } = this;
    return open
      ? {
          ...main,
          actor: {
            ...main.actor,
            role: open.role,
            evidence: "inferred",
            main: false,
            plain: false,
            instance: open.call,
            startedBy: open.call,
          },
        }
      : main;
  }

  close(): void {
    this.notes.drop(this.key);
  }

  delegate(action: shim.Action & { kind: "delegate" }, input: Fields): shim.HookAnswer {
    const { role = "" } = action;
    const call = crypto.randomUUID();
    const hasLimits = !role.startsWith("host:") || shim.taskOf(this.main) !== undefined;
    if (hasLimits ? !this.notes.claim(this.key, JSON.stringify({ role, call })) : this.open) {
      shim.refuse(
        "too-many-running",
        "This host does not say which agent makes a call, so only one may work at a time.",
        "start this one when the other has returned.",
      );
    }
    const { answer, message, prompt } = shim.judge(this.main, action, { id: call });
    if (answer === "refuse") this.close();
    if (answer === "refuse" || prompt === undefined) return deny(message);
    return { output: { hookSpecificOutput: { hookEventName: "BeforeTool", tool_input: { ...input, prompt } } } };
  }
}

function beforeTool(session: Session, payload: Payload): shim.HookAnswer {
  const { caller } = session;
  if (payload.tool_name === "complete_task") return caller.actor.main ? {} : deny(shim.observeStop(caller, {}));
  const action = actionOf(caller.project, payload);
  if (action.kind === "delegate") return session.delegate(action, payload.tool_input ?? {});
  return deny(shim.judge(caller, action).message);
}

function afterTool(session: Session, payload: Payload): string | undefined {
  const action = actionOf(session.main.project, payload);
  const { open, main } = session;
  if (action.kind === "operation") return !open && shim.mayAwaitResult(main) ? shim.lineToRun(main) : undefined;
  if (action.kind === "shell" && shim.mayAwaitResult(main))
    return shim.observeResult(main, { command: action.command, output: String(payload.tool_response?.llmContent) });
  if (action.kind !== "delegate" || !open || open.role !== action.role) return undefined;
  session.close();
  return shim.observeResult(main, { call: open.call, child: { running: false } });
}

function observe(session: Session, payload: Payload): shim.HookAnswer {
  const { hook_event_name: event } = payload;
  const { main } = session;
  if (event === "AfterTool") return shim.context(event, afterTool(session, payload));
  // The other events fire for the main agent alone, so no child is left.
  session.close();
  if (event === "SessionStart") return shim.context(event, shim.observeStart(main, { restarted: true }));
  if (!shim.mayAwaitResult(main)) return {};
  return event === "BeforeAgent"
    ? shim.context(event, shim.observeTurn(main))
    : shim.blocking(shim.observeStop(main, { running: [] }));
}

export function answerHook(root: string, payload: Payload): shim.HookAnswer {
  const isToolCall = shim.textField(payload, "hook_event_name") === "BeforeTool";
  try {
    return (isToolCall ? beforeTool : observe)(new Session(root, payload), payload);
  } catch (error) {
    const { message } = shim.asRefusal(error);
    return isToolCall ? deny(message) : { output: { systemMessage: message } };
  }
}
