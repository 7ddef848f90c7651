/**
 * Hermes's shell-hook payloads in, its answers out. Each profile's command names its role. Workers share no session,
 * so a task binds the whole project.
 */
import { realpathSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { own } from "../../core/json.ts";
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
/** Kanban shows a worker no more of its card's body than this. */
const CARD_BYTES = 8 * 1024;
/** The argument in which each of these tools takes a path from the terminal's folder. */
const PATH_ARGUMENTS: Record<string, string> = {
  terminal: "workdir",
  read_file: "path",
  search_files: "path",
  write_file: "path",
  patch: "path",
};
const PATCH_HEADER = /^([^\S\n]*\*\*\* *(?:(?:Add|Update|Delete|Move) File|Move to): *)(.+)/gm;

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

/** A payload's `cwd` is that of the host's process, which a gateway starts anywhere. */
function startingFolder({ cwd }: Payload): string | undefined {
  const configured = process.env.TERMINAL_CWD ?? "";
  return isAbsolute(configured) ? configured : cwd;
}

/**
 * The host takes a relative path from wherever the terminal's last `cd` led, and no payload says where that is. So each
 * path is made absolute, and the call that runs is the one that was judged.
 */
function anchoredInput(payload: Payload): shim.ToolInput {
  const input = payload.tool_input ?? {};
  const [folder, key] = [startingFolder(payload), own(PATH_ARGUMENTS, payload.tool_name)];
  // In a container or on another machine, this machine's folders mean nothing.
  if (!folder || !key || (process.env.TERMINAL_ENV ?? "local") !== "local") return input;
  const anchor = (path: string): string => (path.startsWith("~") || isAbsolute(path) ? path : resolve(folder, path));
  const anchorHeader = (_line: string, header: string, paths: string): string =>
    header +
    (header.includes("Move File") ? paths.split("->") : [paths]).map((each) => anchor(each.trim())).join(" -> ");
  const path = input[key] || (key === "workdir" || payload.tool_name === "search_files" ? "." : undefined);
  return {
    ...input,
    ...(typeof path === "string" && { [key]: anchor(path) }),
    ...(typeof input.patch === "string" && { patch: input.patch.replace(PATCH_HEADER, anchorHeader) }),
  };
}

/** A packet ends with how to report, so a long card says that first, and where the rest is. */
function cardBody(text: string): string {
  if (Buffer.byteLength(text) <= CARD_BYTES) return text;
  const [reporting] = /^## How to report\n(?:.+\n?)+/m.exec(text) ?? [""];
  return `This card is cut short here. Call kanban_show, and read all of \`task.body\` before you begin.\n\n${reporting}\n${text}`;
}

function eventOf(payload: Payload): shim.HookEvent {
  const { hook_event_name: event, tool_name: name, extra } = payload;
  const tool = { name, input: anchoredInput(payload), id: extra?.tool_call_id };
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
    cwd: startingFolder(payload),
  };
}

function encode(outcome: shim.Outcome, payload: Payload, { root }: shim.PayloadSource): shim.CommandAnswer {
  const { hook_event_name: event, tool_name: tool, tool_input: input } = payload;
  if (outcome.kind === "refuse") {
    const message = shim.wordRefusal(outcome.refusal);
    return { output: { action: "block", message }, error: message };
  }
  if (outcome.kind === "tell" && event === "pre_llm_call") return { output: { context: outcome.text } };
  if (outcome.kind !== "pass" || event !== "pre_tool_call") return {};
  if (tool !== NEW_CARD) {
    const args = anchoredInput(payload);
    return shim.digest(args) === shim.digest(input ?? {}) ? {} : { output: { action: "modify", args } };
  }
  // A worker's default workspace is a scratch folder, which is deleted with all its work.
  const args = {
    ...input,
    body: cardBody(String(outcome.prompt ?? input?.body ?? "")),
    workspace_kind: "dir",
    workspace_path: realpathSync(root),
  };
  return { output: { action: "modify", args } };
}

export const adapter: shim.CommandAdapter<Payload> = { host: "hermes", tools, decode, encode };
