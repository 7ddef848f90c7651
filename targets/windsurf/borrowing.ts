/** Whether a payload that reached Claude Code's hook came from Devin. The variable alone could be an inherited one. */
export function sentByWindsurf(payload: { transcript_path?: string }): boolean {
  return !!process.env.DEVIN_PROJECT_DIR && !payload.transcript_path?.endsWith(".jsonl");
}
