/** Claude Code's own tools for each of a pack's. */
export const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["Read", "Grep", "Glob"],
  write: ["Write", "Edit", "NotebookEdit"],
  shell: ["Bash"],
  web: ["WebFetch", "WebSearch"],
};

/** Every role has these, since they touch nothing but the conversation. */
export const BOOKKEEPING = ["Skill", "TodoWrite"];

export function nativeTools(tool: string): string[] {
  return NATIVE_TOOLS[tool] ?? [tool.replace(/^mcp:/, "mcp__").replace("/", "__").replaceAll(".", "_")];
}

export function isClaudeModel(model: string): boolean {
  return /^(?:haiku|sonnet|opus|fable|inherit)(?:\[\w+\])?$|claude|^arn:aws/.test(model);
}
