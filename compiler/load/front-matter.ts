/** Front matter as people type it. Only YAML is ever read: a fence such as `---js` opens nothing. */

import matter from "gray-matter";
import { parseDocument } from "yaml";
import { nearest, type Position, type Report } from "../diagnostics/report.ts";
import { LIMITS } from "../limits.ts";
import { type Located, parseYaml, positionIn, type SourceFile } from "./source.ts";

const YAML_FENCES = ["", "yaml", "yml"];
const CLOSING_FENCE = /^\n---[ \t]*(?:\n|$)/;
const KEY_LINE = /^([\w-]+)[ \t]*:(?:[ \t]+(.*))?$/;
/** Keys whose value is prose, so that a colon or a `#` in it is meant as text. */
const PROSE_KEYS = ["description", "doNotUseWhen", "title", "name", "vibe", "argument-hint"];
const GLOB_KEYS = ["globs", "writes", "tools", "paths", "applyTo"];
/** What starts a line of an example dialogue, and looks like a key without being one. */
const SPEAKER = /^(?:user|assistant|context|examples?\d*|commentary|note)$/i;

/** A line that might be a limit is never taken for prose, however it is mistyped. */
function continuesProse(line: string, isInExample: boolean, keys: string[]): boolean {
  if (keys.includes(KEY_LINE.exec(line)?.[1] ?? "")) return false;
  const [, word = "", colon] = /^\s*["']?([\w-]+)["']?[ \t]*([:：=[])?/.exec(line) ?? [];
  const isBareKey = keys.includes(word) && /^\s*\S+\s+(?:[\w*/-]+,|\S+\s*$)/.test(line);
  if (SPEAKER.test(word) && colon) return true;
  if (isBareKey || (colon && nearest(word, keys) !== undefined)) return false;
  if (isInExample) return true;
  return !KEY_LINE.test(line) && !/^(["']).*\1[ \t]*:(?: |$)/.test(line) && !line.startsWith("#");
}

function isValidYaml(text: string): boolean {
  const { errors, warnings } = parseDocument(text, { logLevel: "silent" });
  return errors.length + warnings.length === 0;
}

/** Quotes prose and bare globs that YAML would reject or cut short. Every line keeps its number. */
function quoteProse(yaml: string, keys: string[]): string {
  const lines = yaml.split("\n");
  for (let index = 0; index < lines.length; index++) {
    const [, key = "", first = ""] = KEY_LINE.exec(lines[index] as string) ?? [];
    if (GLOB_KEYS.includes(key) && /^[*!{]/.test(first) && !/^\{.*:/.test(first))
      lines[index] = `${key}: ${JSON.stringify(first.trim())}`;
    if (!PROSE_KEYS.includes(key) || /^(?:[|>][-+\d]*\s*(?:#.*)?)?$/.test(first)) continue;
    let text = first;
    let end = index + 1;
    const isLong = key === "description" || key === "doNotUseWhen";
    let isInExample = false;
    for (let line = first; end < lines.length; end++) {
      if (/<\/?example>/.test(line)) isInExample = line.lastIndexOf("<example>") > line.lastIndexOf("</example>");
      line = lines[end] as string;
      if (!(isLong || /^\s/.test(line)) || !continuesProse(line, isInExample, keys)) break;
      text += `\n${line}`;
    }
    if (/^[\w-]+$/.test(text) && !isLong) continue;
    const isQuoted = /^["']/.test(first) && (isValidYaml(`${key}: ${text}`) || !/["'].*["']/.test(first));
    if (isQuoted || (!isLong && isValidYaml(`${key}: ${text}`) && !/^[[{]/.test(first))) continue;
    // The look-behinds keep a long run of spaces from being tried again at each of them.
    const folded = text
      .trim()
      .replace(/(?:(?<![ \t])[ \t]+)?\n[ \t]+/g, " ")
      .replace(/(?<![ \t])[ \t]+$/gm, "");
    lines.fill("", index, end)[index] = `${key}: ${JSON.stringify(folded)}`;
    index = end - 1;
  }
  return lines.join("\n");
}

export function hasFrontMatter(text: string): boolean {
  return /^\s*---/.test(text);
}

/** gray-matter takes quadratic time on a run of blank lines, so the limits are checked before it sees the text. */
function exceededLimit(head: string): string | undefined {
  if (head.length > LIMITS.yamlChars) return `${LIMITS.yamlChars} characters`;
  const isTooBlank = head.match(/\s{2,}/g)?.some((run) => run.split("\n").length > LIMITS.frontMatterBlankLines + 2);
  return isTooBlank ? `${LIMITS.frontMatterBlankLines} blank lines in a row` : undefined;
}

/** `keys` are those that the front matter may have. The body is everything after the closing fence, untouched. */
export function readFrontMatter(
  file: SourceFile,
  keys: string[],
  report: Report,
): (Located<unknown> & { body: string }) | undefined {
  const start = { position: (): Position => positionIn(file, 1, 1) };
  const text = file.text.trimStart();
  const blank = file.text.slice(0, file.text.length - text.length);
  const isOpened = matter.test(text) && YAML_FENCES.includes(matter.language(text).name);
  if (!isOpened || /[^\n]/.test(blank.slice(-1))) return void report.add("front-matter-missing", start, {});
  // gray-matter copies and hashes all that it is given, which slows a large build, so it is not given the body.
  const head = text.slice(0, text.indexOf("\n---") + "\n---".length);
  const limit = exceededLimit(head);
  if (limit) return void report.add("limit-exceeded", start, { what: "The YAML", limit });

  // The engine leaves every line at its number in the file, and holds back its errors until the fence is known to close.
  const parse = (yaml: string) => (): Located<unknown> | undefined =>
    parseYaml(file, report, blank.replace(/[^\n]/g, "") + quoteProse(`${yaml}\n`, keys));
  const split = matter(head, { engines: { yaml: (yaml) => ({ read: parse(yaml) }) } });
  const rest = text.slice(text.indexOf("\n") + split.matter.replace(/^[ \t]+/, "").length);
  const [fence] = CLOSING_FENCE.exec(rest) ?? [];
  if (fence === undefined) return void report.add("front-matter-missing", start, {});
  // gray-matter calls no engine for front matter that is empty or holds only comments.
  const { read = parse("") } = split.data as { read?: ReturnType<typeof parse> };
  const parsed = read();
  return parsed && { ...parsed, body: rest.slice(fence.length) };
}
