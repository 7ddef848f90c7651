/** A YAML document that remembers where each of its values stands. */

import { type Document, isMap, isNode, isScalar, isSeq, parseDocument } from "yaml";
import { memoizeFor } from "../../core/memoize.ts";
import { redact } from "../../core/redact.ts";
import { messageOf } from "../../core/refusal.ts";
import type { Position, Report } from "../diagnostics/report.ts";
import { readFlat } from "../flat-yaml.ts";
import { LIMITS } from "../limits.ts";
import { lastAtOrBefore, lineStartsOf } from "./lines.ts";
import { checkNodes, checkText, expanded, TooLarge } from "./yaml-bounds.ts";

const FRAME_WIDTH = 140;

export interface SourceFile {
  name: string;
  text: string;
}

interface LineIndex {
  starts: number[];
  /** The lines that have been shown, without their secrets. */
  shown: Map<number, string>;
}

/** A text may have thousands of findings, all on one line even, so it is read once for all of them. */
const indexOf = memoizeFor(({ text }: SourceFile): LineIndex => ({ starts: lineStartsOf(text), shown: new Map() }));

function shownLine(file: SourceFile, number: number): string {
  const { starts, shown } = indexOf(file);
  const [start = file.text.length, next = file.text.length + 1] = starts.slice(number - 1, number + 1);
  if (!shown.has(number)) shown.set(number, redact(file.text.slice(start, next - 1)));
  return shown.get(number) as string;
}

export function positionIn(file: SourceFile, line: number, column: number): Position {
  const from = Math.max(0, column - FRAME_WIDTH + 20);
  const row = (number: number): string =>
    `${String(number).padStart(5)} | ${shownLine(file, number).slice(from, from + FRAME_WIDTH)}`.trimEnd();
  const frame = [
    ...(line > 1 ? [row(line - 1)] : []),
    row(line),
    `      | ${" ".repeat(Math.max(0, column - 1 - from))}^`,
  ];
  return { file: file.name, line, column, frame: frame.join("\n") };
}

interface Parsed {
  file: SourceFile;
  /** The YAML that was parsed. Its lines are the file's, though lenient reading may have rewritten some. */
  yaml: SourceFile;
  document(): Document;
}

/** The offset is in `read`, which has the file's lines, though it may be the rewritten YAML and not the file's own text. */
export function positionAt(file: SourceFile, offset: number, read = file): Position {
  const { starts } = indexOf(read);
  const line = lastAtOrBefore(starts, offset);
  return positionIn(file, line + 1, Math.min(offset, read.text.length) - (starts[line] as number) + 1);
}

/** Points at a value in a document. If its path does not exist there, it points at the deepest part that does. */
export class SourceRef {
  private readonly parsed: Parsed;
  private readonly path: (string | number)[];
  private readonly focus: "key" | "value" | { text: string };

  constructor(parsed: Parsed, path: (string | number)[] = [], focus: SourceRef["focus"] = "value") {
    this.parsed = parsed;
    this.path = path;
    this.focus = focus;
  }

  get file(): string {
    return this.parsed.file.name;
  }

  get source(): SourceFile {
    return this.parsed.file;
  }

  at(...path: (string | number)[]): SourceRef {
    return new SourceRef(this.parsed, [...this.path, ...path]);
  }

  key(...path: (string | number)[]): SourceRef {
    return new SourceRef(this.parsed, [...this.path, ...path], "key");
  }

  has(key: string): boolean {
    return this.parsed.document().hasIn([...this.path, key]);
  }

  /** Points at some text inside the value. */
  find(text: string): SourceRef {
    return new SourceRef(this.parsed, this.path, { text });
  }

  position(): Position {
    let node: unknown = this.parsed.document().contents;
    let key: unknown;
    let isFound = true;
    for (const step of this.path) {
      const pair = isMap(node)
        ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === String(step))
        : undefined;
      const next = pair ?? (isSeq(node) ? { key: undefined, value: node.items[Number(step)] } : undefined);
      if (!next) isFound = isScalar(node);
      if (!next) break;
      ({ key, value: node } = next);
    }
    const pointsAtKey = isNode(key) && (this.focus === "key" || !isFound || !isNode(node) || isMap(node));
    const [start = 0, end] = (pointsAtKey ? (key as { range?: number[] }) : isNode(node) ? node : {}).range ?? [];
    const inside =
      typeof this.focus === "object" ? this.parsed.yaml.text.slice(start, end).indexOf(this.focus.text) : 0;
    return positionAt(this.parsed.file, start + Math.max(0, inside), this.parsed.yaml);
  }
}

export interface Located<Value> {
  value: Value;
  ref: SourceRef;
}

/** Names a mistake that comes from pasting, of which the parser would report only the effect. */
function pastedCause(yaml: string): string | undefined {
  if (/^\s*```/.test(yaml)) return "it is wrapped in a Markdown code fence";
  return /^ *(?:[\w-]+:|-)?\u00a0/m.test(yaml)
    ? "a no-break space (U+00A0) stands where a plain space belongs"
    : undefined;
}

function documentOf(yaml: string): Document {
  return parseDocument(yaml, { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "silent" });
}

/** For a value that is already known. Its text is parsed only if a position is asked for. */
export function locatedIn(file: SourceFile, value: unknown, yaml = file): Located<unknown> {
  let parsed: Document | undefined;
  return { value, ref: new SourceRef({ file, yaml, document: () => (parsed ??= documentOf(yaml.text)) }) };
}

export function parseYaml(file: SourceFile, report: Report, yaml = file.text): Located<unknown> | undefined {
  const read = { name: file.name, text: yaml };
  try {
    checkText(yaml);
    const flat = readFlat(yaml);
    if (flat) return locatedIn(file, flat, read);
    const document = documentOf(yaml);
    checkNodes(document);
    // An unknown tag such as `!secrets/**` is only a warning to YAML, but it would drop the user's text.
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) throw problem;
    return {
      value: expanded(document.toJS({ maxAliasCount: 10 * LIMITS.yamlAliases }) ?? {}),
      ref: new SourceRef({ file, yaml: read, document: () => document }),
    };
  } catch (error) {
    const where = { position: (): Position => positionAt(file, (error as { pos?: number[] }).pos?.[0] ?? 0, read) };
    if (error instanceof TooLarge) report.add("limit-exceeded", where, { what: error.message, limit: error.limit });
    else
      report.add("syntax-invalid", where, { reason: pastedCause(yaml) ?? (messageOf(error).split("\n")[0] as string) });
    return undefined;
  }
}
