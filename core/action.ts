/** A host's tool call in host-neutral terms. */
export type Action =
  | { kind: "read" }
  /** `content` is whatever makes this write differ from another to the same path. It is hashed, never stored. */
  | { kind: "write"; paths: string[]; content?: unknown }
  /**
   * `foreign` marks a shell other than a POSIX one, whose commands can be read only roughly.
   * `unwatchedInput` marks a host in which no hook sees what the agent later types into the command.
   */
  | { kind: "shell"; command: string; cwd?: string; foreign?: boolean; unwatchedInput?: boolean }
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
  if (action.kind !== "mcp") return entry === action.kind;
  const [, server, tool] = /^mcp:([^/]+)(?:\/(.+))?$/.exec(entry) ?? [];
  const same = (a: string, b: string): boolean => foldToolName(a) === foldToolName(b);
  return server !== undefined && same(server, action.server ?? server) && same(tool ?? action.tool, action.tool);
}
