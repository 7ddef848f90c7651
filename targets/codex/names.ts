const NAMESPACE = /^(?:collaboration|multi_agent_v\d+|clock|goals|message_user)_*/;

/** Codex's own tools come with their namespace stuck to the front. */
export function withoutNamespace(tool: string): string {
  return tool.replace(NAMESPACE, "");
}
