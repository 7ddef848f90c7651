/** Claude Code's own tools for each of a pack's. A read-only role gets no Bash, which the host cannot narrow. */
export const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["Read", "Grep", "Glob"],
  write: ["Write", "Edit", "NotebookEdit"],
  shell: ["Bash"],
  web: ["WebFetch", "WebSearch"],
};

export function nativeTools(tool: string): string[] {
  return NATIVE_TOOLS[tool] ?? [tool.replace(/^mcp:/, "mcp__").replace("/", "__").replaceAll(".", "_")];
}

export function isClaudeModel(model: string): boolean {
  return /^(?:haiku|sonnet|opus|fable|inherit)(?:\[\w+\])?$|claude|^arn:aws/.test(model);
}
