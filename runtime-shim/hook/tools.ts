/** The pieces from which an adapter makes its table of tools. */

import { type Action, foldToolName } from "../../core/action.ts";
import { rulesOf } from "../../core/gates.ts";
import { itemsOf } from "../../core/items.ts";
import { own } from "../../core/json.ts";
import { SERVER_NAME } from "../../core/names.ts";
import type { Policy } from "../../core/policy.ts";
import { refuse } from "../../core/refusal.ts";
import { roleAskedFor } from "./agents.ts";
import type { ToolCall, ToolInput, ToolReader, ToolTable } from "./events.ts";

/** The hosts' names for the file or folder that a reading tool is given, and for a search's filter. */
const PATH_FIELDS = ["file_path", "filePath", "path", "paths", "dir_path", "notebook_path", "target_file"];
const GLOB_FIELDS = ["glob", "include", "include_pattern", "file_glob"];

export function actionOf({ known, other }: ToolTable, call: ToolCall, policy: Policy): Action {
  const name = textField(call, "name");
  const input = call.input ?? {};
  if (call.mcp) return mcpAction(call.mcp.server, call.mcp.tool, input);
  return (own(known, name) ?? other)(input, name, policy);
}

/** The first of these fields that holds text. A call without one cannot be judged. */
export function textField(input: unknown, ...names: string[]): string {
  const found = names
    .map((name) => (input as Record<string, unknown> | undefined)?.[name])
    .find((value) => typeof value === "string");
  return found ?? refuse("cannot-decide", `The call has no \`${names[0]}\`.`, "make the call again with it.");
}

/** Rows of a table for tools that are read alike. White space separates their names. */
export function each(names: string, reader: ToolReader): Record<string, ToolReader> {
  return Object.fromEntries(itemsOf(names).map((name) => [name, reader]));
}

function textsAt(input: ToolInput, fields: string[]): string[] {
  return fields
    .flatMap((field) => input[field] ?? [])
    .filter((value) => typeof value === "string" && value !== "") as string[];
}

/** Describes a tool that shows a file. */
export const read: ToolReader = (input) => ({ kind: "read", paths: textsAt(input, PATH_FIELDS) });
/** Describes a tool that shows a resource of an MCP server, which may be a file. */
export const resource: ToolReader = (input) => ({
  kind: "read",
  paths: textsAt(input, ["uri"]).flatMap((uri) => /^file:\/\/(.+)/.exec(uri)?.[1] ?? []),
});
/** Describes a tool that shows only names. */
export const list: ToolReader = () => ({ kind: "read" });

/** Describes a tool that searches a folder as ripgrep does. `defaultMode` is its `output_mode` if the call gives none. */
export function search(defaultMode = "content"): ToolReader {
  return (input) => {
    const [paths, patterns] = [textsAt(input, PATH_FIELDS), textsAt(input, ["pattern"])];
    const globs = textsAt(input, GLOB_FIELDS).flatMap((text) => text.split(/[\s,]+(?![^{]*\})/));
    return {
      kind: "read",
      paths: paths.length > 0 ? paths : ["."],
      search: {
        patterns: patterns.length > 0 && !input.fixed_strings ? patterns : undefined,
        globs,
        // A glob overrides the ignore files.
        skipsIgnored: globs.length === 0 && !input.no_ignore,
        namesOnly: (input.output_mode ?? defaultMode) !== "content",
      },
    };
  };
}

export const inert: ToolReader = () => ({ kind: "inert" });
export const web: ToolReader = (input, tool) => ({ kind: "web", tool, input });
export const unknown: ToolReader = (input, tool) => ({ kind: "other", tool, input });

/** Describes a tool that starts or restarts an agent without saying which. */
export const blindDelegate: ToolReader = () => ({ kind: "delegate", prompt: "" });

/** The path is in the first of `fields` that holds text. */
export function write(...fields: string[]): ToolReader {
  return (input, tool) => ({ kind: "write", paths: [textField(input, ...fields)], content: [tool, input] });
}

/** `folderFields` may name the folder that the command runs in. */
export function shell(
  folderFields: string[] = [],
  traits: { foreign?: boolean; powershell?: boolean; unwatchedInput?: boolean } = {},
): ToolReader {
  return (input) => {
    const folder = folderFields.find((field) => input[field]);
    return { kind: "shell", command: textField(input, "command"), cwd: folder && textField(input, folder), ...traits };
  };
}

/** `unnamed` is the agent that the host starts if the call names none. */
export function delegate(agentField: string, promptField?: string, unnamed?: string): ToolReader {
  return (input, _tool, policy) => ({
    kind: "delegate",
    role: roleAskedFor(policy, textField({ [agentField]: input[agentField] ?? unnamed }, agentField)),
    prompt: String((promptField && input[promptField]) ?? ""),
  });
}

/** The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes. */
export function patchAction(patch: string): Action & { kind: "write" } {
  const headers = patch.matchAll(/^[^\S\n]*\*\*\* *((?:Add|Update|Delete|Move) File|Move to): *(.+)/gm);
  const named = [...headers]
    .flatMap(([, verb, paths = ""]) => (verb === "Move File" ? paths.split("->") : paths))
    .map((path) => path.trim());
  return { kind: "write", paths: named, content: patch };
}

/** What is typed into a running program may be a command for a shell. */
export function typingAction(...parts: unknown[]): Action {
  const command = parts.filter(Boolean).join("\n");
  return command ? { kind: "shell", command, foreign: true } : { kind: "inert" };
}

export function mcpAction(server: string, tool: string, input: unknown): Action {
  return server === SERVER_NAME ? { kind: "operation", name: tool, args: input } : { kind: "mcp", server, tool, input };
}

/** Describes a tool whose name has the form `mcp__SERVER__TOOL`. */
export function prefixedMcpAction(name: string, input: unknown): Action | undefined {
  const [, server, tool = ""] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server === undefined ? undefined : mcpAction(server, tool, input);
}

/** Describes a tool whose name joins server and tool with a character that both may hold. The longest known server wins. */
export function joinedMcpAction(name: string, servers: string[], input: unknown): Action | undefined {
  const fitting = servers.filter((server) => foldToolName(name).startsWith(`${foldToolName(server)}_`));
  const [server] = fitting.sort((a, b) => b.length - a.length);
  return server === undefined ? undefined : mcpAction(server, name.slice(server.length + 1), input);
}

export function serversNamedIn({ roles, gates, readOnlyTools }: Policy): string[] {
  const entries = [
    ...readOnlyTools,
    ...[...Object.values(roles), ...rulesOf(gates)].flatMap(({ tools = [] }) => tools),
  ];
  return [...new Set([SERVER_NAME, ...entries.flatMap((entry) => /^!?mcp:([^/*]+)(?:\/|$)/.exec(entry)?.[1] ?? [])])];
}
