/** Recognises generated text after a formatter has been over it. */
import { parse as parseToml } from "smol-toml";
import { digest, sha256 } from "../../core/hash.ts";
import { tryParseJson } from "../../core/json.ts";
import { contentHash } from "./content.ts";

/** Formatters change spacing, quotes, bullets, escapes and the numbers of a list. They leave the words alone. */
export function wordsOf(text: string): string {
  return text
    .replace(/<!--.*?(-->|$)/gm, (comment, end) => (end ? "" : comment))
    .replace(/^[ \t>]*\d+[.)](?=\s)/gm, "")
    .replace(/[\0-/:-@[-`{-\x7f]/g, "");
}

export function wordsFingerprint(words: string): string {
  return `${words.length}:${sha256(words).slice(0, 16)}`;
}

/** Equal for two texts that differ only in layout. `text` is Latin-1. */
export function fingerprintOf(path: string, text: string): string | undefined {
  if (!path.endsWith(".toml")) return wordsFingerprint(wordsOf(text));
  try {
    return digest(parseToml(Buffer.from(text, "latin1").toString())).slice(0, 16);
  } catch {
    // Text that does not parse equals nothing that a build wrote.
    return undefined;
  }
}

/** The hash that a JSON file would have in the usual layout of a build. Any other file is hashed as it is. */
export function hashIgnoringLayout(path: string, bytes: Buffer, indent = 2): string {
  const value = path.endsWith(".json") ? tryParseJson(bytes.toString()) : undefined;
  return contentHash(value === undefined ? bytes : `${JSON.stringify(value, null, indent)}\n`);
}

/** Whether a Markdown or TOML file says what `wanted` says, in another layout. */
export function isReformatted(path: string, bytes: Buffer, wanted: Buffer): boolean {
  const [present, expected] = [bytes, wanted].map((each) => fingerprintOf(path, each.toString("latin1")));
  return /\.(?:mdc?|toml)$/.test(path) && present !== undefined && present === expected;
}
