/** Whether a payload that reached Claude Code's hook came from Copilot. The variable alone could be an inherited one. */
export function sentByCopilot(payload: { timestamp?: unknown }): boolean {
  return !!process.env.COPILOT_PROJECT_DIR && payload.timestamp !== undefined;
}
