/**
 * Hermes's shell-hook payloads in, its answers out. Each profile's command names its role. Workers share no session,
 * so a task binds the whole project.
 */
import { realpathSync } from "node:fs";
import { shellQuote } from "../../core/shell-quote.ts";
import * as shim from "../../runtime-shim/adapter-api.ts";
import { printedIn } from "../shared/answers.ts";

interface Payload {
  hook_event_name: string;
  cwd?: string;
  tool_name?: string;
  tool_input?: shim.ToolInput | null;
  extra?: { tool_call_id?: string; result?: unknown };
}

/** With one of these, a worker ends its card. */
const ENDINGS = ["kanban_complete", "kanban_block"];
const NEW_CARD = "kanban_create";

const tools: shim.ToolTable = {
  known: {
    ...shim.each("read_file vision_analyze", shim.read),
    search_files: shim.search(),
    ...shim.each(
      `todo clarify skills_list skill_view session_search memory kanban_show kanban_list kanban_comment
      todo_list tool_search tool_describe kanban_unblock kanban_request_review
      kanban_heartbeat kanban_link ${ENDINGS.join(" ")}`,
      shim.inert,
    ),
    ...shim.each("write_file patch", (input) => {
      const patched = typeof input.patch === "string" ? shim.patchAction(input.patch).paths : [];
      return {
        kind: "write",
        paths: input.path ? [shim.textField(input, "path"), ...patched] : patched,
        content: input,
      };
    }),
    terminal: shim.shell(["workdir"]),
    ...shim.each("process process_manage", (input) => shim.typingAction(input.data)),
    execute_code: (input) => ({ kind: "shell", command: `python3 -c ${shellQuote(shim.textField(input, "code"))}` }),
    [NEW_CARD]: shim.delegate("assignee", "body"),
    delegate_task: shim.blindDelegate,
  },
  other(input, tool, policy) {
    const joined = tool.startsWith("mcp_")
      ? (shim.joinedMcpAction(tool.slice(4), shim.serversNamedIn(policy), input) ??
        shim.joinedMcpAction(tool.slice(4), [tool.split("_")[1] as string], input))
      : undefined;
    return (
      shim.prefixedMcpAction(tool, input) ?? joined ?? { kind: tool.startsWith("web_") ? "web" : "other", tool, input }
    );
  },
};

function eventOf({ hook_event_name: event, tool_name: name, tool_input, extra }: Payload): shim.HookEvent {
  const tool = { name, input: tool_input ?? {}, id: extra?.tool_call_id };
  if (event === "pre_llm_call") return { kind: "turn-start" };
  if (event === "pre_tool_call") return { kind: "tool-call", tool };
  if (name === NEW_CARD) return { kind: "tool-result", tool, child: { running: true } };
  // Nobody has seen that a result carries its call's id, so a command is known by its text.
  return { kind: "tool-result", tool: { ...tool, id: undefined }, output: () => printedIn(extra?.result) };
}

function decode(payload: Payload, { argument: profile = "" }: shim.PayloadSource): shim.Decoded {
  const isEnding =
    shim.textField(payload, "hook_event_name") === "pre_tool_call" && ENDINGS.includes(payload.tool_name ?? "");
  return {
    event: eventOf(payload),
    earlier: isEnding ? [{ kind: "child-end" }] : undefined,
    identity: {
      kind: "role",
      session: "project",
      name: profile,
      ifUnknown: "ask the user to run `rolepack install hermes`.",
    },
    cwd: payload.cwd,
  };
}

function encode(outcome: shim.Outcome, payload: Payload, { root }: shim.PayloadSource): shim.CommandAnswer {
  const { hook_event_name: event, tool_name: tool, tool_input: input } = payload;
  if (outcome.kind === "refuse") {
    const message = shim.wordRefusal(outcome.refusal);
    return { output: { action: "block", message }, error: message };
  }
  if (outcome.kind === "tell" && event === "pre_llm_call") return { output: { context: outcome.text } };
  if (outcome.kind !== "pass" || event !== "pre_tool_call" || tool !== NEW_CARD) return {};
  // A worker's default workspace is a scratch folder, which is deleted with all its work.
  const args = {
    ...input,
    body: outcome.prompt ?? input?.body ?? "",
    workspace_kind: "dir",
    workspace_path: realpathSync(root),
  };
  return { output: { action: "modify", args } };
}

export const adapter: shim.CommandAdapter<Payload> = { host: "hermes", tools, decode, encode };
