/** Whether a payload that reached Claude Code's hook came from Cursor. */
export function sentByCursor(payload: { cursor_version?: unknown }): boolean {
  return payload.cursor_version !== undefined;
}
