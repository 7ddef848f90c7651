/** Cursor's hook payloads in, its answers out. No payload names the calling agent, so a task binds the whole project. */
import * as shim from "../../runtime-shim/adapter-api.ts";

type Fields = Record<string, unknown>;

interface Payload {
  hook_event_name: string;
  generation_id?: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: Fields | string;
  tool_use_id?: string;
  tool_output?: string;
  error_message?: string;
  subagent_type?: string;
  status?: string;
  loop_count?: number;
}

const HOST = "cursor";
const READS = ["Read", "Grep", "Glob", "List", "LS", "SemanticSearch", "ReadLints"];
const WRITES = ["Write", "Edit", "StrReplace", "Delete", "EditNotebook"];
const INERT = ["TodoWrite", "AskQuestion", "SwitchMode", "Await"];

function actionOf({ policy }: shim.Project, tool: string, input: Fields): shim.Action {
  const text = (...names: string[]): string => shim.textField(input, ...names);
  const name = /^MCP:(.+)$/.exec(tool)?.[1];
  if (name)
    return shim.isOperation(name) ? { kind: "operation", name, args: input } : { kind: "mcp", tool: name, input };
  if (READS.includes(tool)) return { kind: "read" };
  if (INERT.includes(tool)) return { kind: "inert" };
  if (WRITES.includes(tool))
    return { kind: "write", paths: [text("file_path", "path", "target_notebook")], content: [tool, input] };
  if (tool === "Shell") {
    const cwd = input.working_directory || input.cwd;
    return {
      kind: "shell",
      command: text("command"),
      cwd: typeof cwd === "string" ? cwd : undefined,
      foreign: process.platform === "win32" || undefined,
    };
  }
  if (tool === "Task")
    return {
      kind: "delegate",
      role: shim.roleAskedFor(policy, String(input.subagent_type)),
      prompt: String(input.prompt ?? ""),
    };
  return tool === "WebFetch" || tool === "WebSearch" ? { kind: "web", tool, input } : { kind: "other", tool, input };
}

function inputOf({ tool_input: input = {} }: Payload): Fields {
  return typeof input === "string" ? JSON.parse(input) : input;
}

function deny(message: string | undefined): object {
  return { permission: "deny", user_message: message, agent_message: message };
}

function beforeTool(visit: shim.Visit, payload: Payload): object {
  const input = inputOf(payload);
  const { answer, message, prompt, model } = shim.judge(
    visit,
    actionOf(visit.project, shim.textField(payload, "tool_name"), input),
    { id: payload.tool_use_id },
  );
  if (answer === "refuse") return deny(message);
  // The tool's name does not say whose server it is, so even an operation is left to Cursor's own permissions.
  return prompt === undefined ? {} : { updated_input: { ...input, prompt, ...(model && { model }) } };
}

function observe(visit: shim.Visit, event: string, payload: Payload): object {
  const { tool_use_id: call = "", tool_output: output, error_message: error = "" } = payload;
  if (event === "sessionStart") return { additional_context: shim.observeStart(visit, { restarted: false }) };
  if (!shim.mayAwaitResult(visit)) return {};
  if (event === "postToolUse" || event === "postToolUseFailure") {
    const running = event === "postToolUse" && inputOf(payload).run_in_background === true;
    const advice = shim.observeResult(visit, {
      call,
      output: output ? shim.printedIn(output) : error,
      child: payload.tool_name === "Task" ? { running } : undefined,
    });
    return event === "postToolUse" ? { additional_context: advice } : {};
  }
  if (event === "subagentStop")
    shim.observeChildEnd(visit, { role: shim.roleNamed(visit.project.policy, payload.subagent_type ?? "") });
  if (event !== "stop") return {};
  if (payload.status === "completed")
    return { followup_message: shim.observeStop(visit, { call: `${payload.generation_id} ${payload.loop_count}` }) };
  shim.observeTurn(visit);
  return {};
}

/** Always prints an object: Cursor takes an empty answer for a failure. */
export function answerHook(root: string, payload: Payload): shim.HookAnswer {
  const event = shim.textField(payload, "hook_event_name").replace(/^./, (letter) => letter.toLowerCase());
  try {
    const project = shim.openProject(root);
    const actor = shim.unnamedAgent(project.policy, HOST);
    const visit = { project, actor, cwd: payload.cwd || project.root, host: HOST };
    return { output: event === "preToolUse" ? beforeTool(visit, payload) : observe(visit, event, payload) };
  } catch (error) {
    return { output: event === "preToolUse" ? deny(shim.asRefusal(error).message) : {} };
  }
}
