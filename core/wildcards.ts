/** The small pattern language of command words: `*` is any text, and `{a,b}` is a choice. */

export function expandChoices(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(pattern) ?? [];
  if (choices === undefined) return [pattern];
  return choices.split(",").flatMap((choice) => expandChoices(`${before}${choice}${after}`));
}

/** Takes time in proportion to the text, which a regular expression with several stars would not. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...parts] = pattern.split("*");
  const last = parts.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of parts) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export function isExclusion(entry: string): boolean {
  return entry.startsWith("!");
}

/** Whether some entry matches, and no entry that starts with `!` does. */
export function matchesList(entries: string[], matches: (entry: string) => boolean): boolean {
  return (
    entries.some((entry) => !isExclusion(entry) && matches(entry)) &&
    !entries.some((entry) => isExclusion(entry) && matches(entry.slice(1)))
  );
}
