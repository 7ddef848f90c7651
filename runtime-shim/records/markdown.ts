/** Keeps an agent's or a user's words as text on one line: no markup, link, image or HTML comes alive. */
export function plainMarkdown(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|#~&]/g, "\\$&");
}

export function markdownList(heading: string, items: string[]): string[] {
  return items.length > 0
    ? [`## ${plainMarkdown(heading)}\n\n${items.map((item) => `- ${plainMarkdown(item)}`).join("\n")}`]
    : [];
}
