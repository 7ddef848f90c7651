/** Gemini CLI and Qwen Code take `${name}` in an agent's prompt for a placeholder, and fail the agent if they cannot fill one. */
const ESCAPE_NOTE = "Read each `$\\{` below without its backslash.\n\n";

/** Neither host has an escape of its own. */
export function withoutPlaceholders(prompt: string[]): string[] {
  const escaped = prompt.map((piece) => piece.replace(/\$(?=\{\w+\})/g, "$\\"));
  return escaped.every((piece, index) => piece === prompt[index]) ? prompt : [ESCAPE_NOTE, ...escaped];
}

/** Undoes `withoutPlaceholders`. */
export function withPlaceholders(prompt: string): string {
  return prompt.startsWith(ESCAPE_NOTE) ? prompt.slice(ESCAPE_NOTE.length).replace(/\$\\(?=\{\w+\})/g, "$") : prompt;
}
