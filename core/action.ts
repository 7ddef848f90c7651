import { matchesWildcard } from "./wildcards.ts";

/** A search of a folder shows only the lines that match, and only from the files that it looks at. */
export interface Search {
  /** Regular expressions. Absent if any line may be shown. */
  patterns?: string[];
  /** Globs for the files that it looks at, with `!` for those that it skips. */
  globs?: string[];
  /** It tells upper case from lower. */
  matchesCase?: boolean;
  skipsHidden?: boolean;
  skipsIgnored?: boolean;
  /** It shows names or counts, and no lines. */
  namesOnly?: boolean;
}

/** A host's tool call in host-neutral terms. */
export type Action =
  /** `paths` are the files that it shows, or with `search` the folders that it searches. A listing has none. */
  | { kind: "read"; paths?: string[]; search?: Search }
  /** `content` is whatever makes this write differ from another to the same path. It is hashed, never stored. */
  | { kind: "write"; paths: string[]; content?: unknown }
  /**
   * `powershell` marks a command for PowerShell. Any other is read as bash.
   * `foreign` marks text that is typed into a running program, which may be no shell at all.
   * `unwatchedInput` marks a host in which no hook sees what the agent later types into the command.
   * `isMasked` marks a command from whose output credentials are taken out before a model sees it.
   */
  | {
      kind: "shell";
      command: string;
      cwd?: string;
      powershell?: boolean;
      foreign?: boolean;
      unwatchedInput?: boolean;
      isMasked?: boolean;
    }
  /** `role` is a role of the pack or an outsider's name. It is absent if the call does not say whom it starts. */
  | { kind: "delegate"; role?: string; prompt: string }
  | { kind: "operation"; name: string; args: unknown }
  | { kind: "web"; tool: string; input?: unknown }
  | { kind: "mcp"; server?: string; tool: string; input?: unknown }
  /** Touches nothing outside the conversation, such as a to-do list. */
  | { kind: "inert" }
  /** Has the host send text later as if the user had typed it. */
  | { kind: "schedule"; tool: string; prompt: string }
  /** Loads a skill, which on some hosts can start an agent. */
  | { kind: "skill"; name: string }
  | { kind: "other"; tool: string; input?: unknown };

export function describeTool(action: Action): string {
  if (action.kind === "mcp") return `mcp:${action.server ?? "?"}/${action.tool}`;
  if (action.kind === "skill") return `the skill ${action.name}`;
  return "tool" in action ? action.tool : action.kind;
}

/** Hosts rewrite the characters that a tool's name may not hold. */
export function foldToolName(name: string): string {
  return name.replace(/\W/g, "_");
}

/** Whether an entry of a `tools` list names this action. A host that hides the server matches any server. */
export function namesAction(entry: string, action: Action): boolean {
  if (action.kind !== "mcp" || entry === "*") return entry === action.kind || entry === "*";
  const [, server, tool = "*"] = /^mcp:([^/]+)(?:\/(.+))?$/.exec(entry) ?? [];
  const fits = (pattern: string, name: string): boolean =>
    matchesWildcard(pattern.split("*").map(foldToolName).join("*"), foldToolName(name));
  return (
    server !== undefined && (action.server === undefined || fits(server, action.server)) && fits(tool, action.tool)
  );
}
