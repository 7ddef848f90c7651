/** Claude Code's own tools for each of a pack's. */
export const NATIVE_TOOLS: Record<string, string[]> = {
  read: ["Read", "Grep", "Glob"],
  write: ["Write", "Edit", "NotebookEdit"],
  shell: ["Bash"],
  web: ["WebFetch", "WebSearch"],
};

/** Every role has these, since they touch nothing but the conversation. */
export const BOOKKEEPING = ["Skill", "TodoWrite"];

/** On Windows without Git Bash, `PowerShell` stands in for `Bash`, so what is said of the one holds for the other. */
export function withPowerShell(tools: string[]): string[] {
  return [...new Set(tools.flatMap((tool) => (tool === "Bash" ? [tool, "PowerShell"] : tool)))];
}

export function nativeTools(tool: string): string[] {
  return withPowerShell(NATIVE_TOOLS[tool] ?? [tool.replace(/^mcp:/, "mcp__").replace("/", "__").replaceAll(".", "_")]);
}

export function isClaudeModel(model: string): boolean {
  return /^(?:haiku|sonnet|opus|fable|inherit)(?:\[\w+\])?$|claude|^arn:aws/.test(model);
}
