/** Splits a command pattern of a pack into its words. A phrase in quotes is one word. */
export function wordsOfPattern(pattern: string): string[] {
  return (pattern.match(/"[^"]*"|'[^']*'|\S+/g) ?? []).map((word) => word.replace(/^(["'])(.*)\1$/s, "$2"));
}
