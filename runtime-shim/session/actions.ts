/** Tool calls that several hosts spell alike. */
import { type Action, foldToolName } from "../../core/action.ts";
import type { Policy } from "../../core/policy.ts";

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
  return server === "rolepack" ? { kind: "operation", name: tool, args: input } : { kind: "mcp", server, tool, input };
}

/** For `mcp__SERVER__TOOL`. */
export function prefixedMcpAction(name: string, input: unknown): Action | undefined {
  const [, server, tool = ""] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server === undefined ? undefined : mcpAction(server, tool, input);
}

/** For a name that joins server and tool with a character that both may hold. The longest known server wins. */
export function joinedMcpAction(name: string, servers: string[], input: unknown): Action | undefined {
  const fitting = servers.filter((server) => foldToolName(name).startsWith(`${foldToolName(server)}_`));
  const [server] = fitting.sort((a, b) => b.length - a.length);
  return server === undefined ? undefined : mcpAction(server, name.slice(server.length + 1), input);
}

export function serversNamedIn({ roles, gates }: Policy): string[] {
  const entries = [...Object.values(roles), ...Object.values(gates)].flatMap(({ tools = [] }) => tools);
  return [...new Set(entries.flatMap((entry) => /^mcp:([^/]+)/.exec(entry)?.[1] ?? []))];
}

/** All the text in a result whose fields the host does not document. It may be JSON inside a string. */
export function printedIn(result: unknown): string {
  if (result !== null && typeof result === "object")
    return Object.values(result).map(printedIn).filter(Boolean).join("\n");
  if (typeof result !== "string") return "";
  try {
    return result.startsWith("{") ? printedIn(JSON.parse(result)) : result;
  } catch {
    return result;
  }
}
