/**
 * Most front matter is a few lines of plain words, and the YAML library takes most of a large build's time on them.
 * These shortcuts take only what cannot be read in two ways. A property test holds them to the library's results.
 */
import { tryParseJson } from "../core/json.ts";

const WORDS = /^[A-Za-z](?:[\w ,./()'-]*[\w.)])?$/;
const NOT_TEXT = /^(?:true|false|null|yes|no|on|off|y|n|e-?\d+)$|--/i;
const ENTRY = /\n*([A-Za-z]\w*):(?: (\S.*)|((?:\n {2}- .+)+))\n+/y;

/** Whether every version of YAML reads this text as itself when it has no quotes. */
export function isPlainText(value: unknown): value is string {
  return typeof value === "string" && WORDS.test(value) && !NOT_TEXT.test(value);
}

function flatValue(inline: string | undefined, block = ""): string | string[] | undefined {
  if (inline?.startsWith('"')) return inline.endsWith('"') ? tryParseJson<string>(inline) : undefined;
  if (isPlainText(inline)) return inline;
  const items = inline === undefined ? block.split("\n  - ").slice(1) : /^\[(.+)\]$/.exec(inline)?.[1]?.split(/, ?/);
  return items?.every(isPlainText) ? items : undefined;
}

/** Returns undefined unless every entry is a simple `key: value`, or a list of plain words. */
export function readFlat(yaml: string): object | undefined {
  const fields: Record<string, unknown> = {};
  for (ENTRY.lastIndex = 0; ENTRY.lastIndex < yaml.length; ) {
    const [, key, inline, block] = ENTRY.exec(yaml) ?? [];
    if (!isPlainText(key) || key in fields) return undefined;
    fields[key] = flatValue(inline, block);
    if (fields[key] === undefined) return undefined;
  }
  return fields;
}
